"""`limo describe`: a dataset's size and label statistics, and how its file was read."""

import argparse
import warnings
from collections.abc import Iterator
from typing import TYPE_CHECKING

from limo.cli.reading import add_data_arguments, load_data

if TYPE_CHECKING:
    from limo.datasets.dataset import Dataset

HELP = "print a dataset's size and label statistics, and how it was read"
DESCRIPTION = """\
Print a dataset's size, label cardinality, density and imbalance, and what was
inferred in reading it. Run this before a study, to check that the file is read
as you mean it. Reads ARFF, CSV, JSON, Parquet, Excel, LIBSVM, fastText, MATLAB,
NumPy and mldr files, plain or compressed, and the datasets of the catalog."""
EPILOG = """\
examples:
  limo describe emotions
  limo describe posts.jsonl --labels tags --text title body
  limo describe features.npy --labels labels.csv
  limo describe songs.csv --labels 'mood_*' --ignore title
  limo describe songs.csv --labels happy sad calm
  limo describe posts.tsv --labels tags --tag-separator ' '"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s DATA [--labels NAME [NAME ...]] [options]"
    parser.formatter_class = argparse.RawDescriptionHelpFormatter
    add_data_arguments(parser)


def _copies(dataset: "Dataset") -> str:
    from limo.datasets.copies import copy_groups, count_copies, distinct_numbers
    from limo.datasets.dataset import with_texts

    X = with_texts(dataset.X, list(dataset.texts.values()))
    numbers = distinct_numbers(X)
    if not (count := count_copies(numbers)):
        return "0"
    what = (
        "they are too common to count as copies"
        if copy_groups(X) is None
        else "a new split keeps them together"
    )
    return (
        f"{count} rows ({count / len(numbers):.0%}) repeat the features of an earlier one; {what}"
    )


def _statistics(dataset: "Dataset") -> Iterator[tuple[str, str]]:
    """The title and the text of each line."""
    import numpy as np
    from scipy import sparse

    from limo.datasets.readers.text import listed

    X, Y, features, labels = dataset.X, dataset.Y, dataset.feature_names, dataset.label_names
    yield "rows", f"{len(Y)}"
    if dataset.test_rows is not None:
        n_test = int(dataset.test_rows.sum())
        yield "split", f"{len(Y) - n_test} training rows, {n_test} test rows"
    yield "features", f"{len(features)}: {listed(features)}" if features else "0"
    if dataset.texts:
        yield "text columns", f"{len(dataset.texts)}: {listed(dataset.texts)}"
    yield "labels", f"{len(labels)}: {listed(labels)}"
    if X.shape[1]:
        non_zeros = X.nnz if sparse.issparse(X) else np.count_nonzero(X)
        kind = "sparse" if sparse.issparse(X) else "dense"
        yield "storage", f"{kind}, {non_zeros / (X.shape[0] * X.shape[1]):.2%} non-zero"

    positives = Y.sum(axis=0)
    yield "cardinality", f"{positives.sum() / len(Y):.3f} labels per row"
    yield "density", f"{positives.sum() / Y.size:.4g}"
    imbalance = "undefined, as no label has a positive row"
    if positives.any():
        ratios = positives.max() / positives[positives > 0]
        imbalance = f"mean {ratios.mean():.3f}, largest {ratios.max():.3f} (commonest / each label)"
    yield "imbalance", imbalance
    yield "label sets", f"{len({row.tobytes() for row in np.packbits(Y, axis=1)})} distinct"
    yield "copies", _copies(dataset)
    yield "unlabelled rows", f"{np.count_nonzero(~Y.any(axis=1))}"
    for extreme, at in (("commonest", positives.argmax()), ("rarest", positives.argmin())):
        yield f"{extreme} label", f"{labels[at]!r}, in {positives[at]} of {len(Y)} rows"
    if len(constant := np.flatnonzero((positives == 0) | (positives == len(Y)))):
        yield "constant labels", listed(labels[at] for at in constant)


def run(arguments: argparse.Namespace) -> int:
    """Print the description."""
    from limo.datasets.readers.text import printable

    # They are printed below, among the notes.
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        dataset = load_data(arguments)
    lines = [f"{title:<16} {value}" for title, value in _statistics(dataset)]
    if dataset.notes:
        lines += ["", "inferred:", *(f"- {note}" for note in dataset.notes)]
    print(printable("\n".join(lines)))
    return 0
