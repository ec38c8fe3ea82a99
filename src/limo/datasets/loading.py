"""`load`: one entry to the readers of every format."""

import re
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from limo._arrays import Matrix
from limo.datasets.catalog import CATALOG
from limo.datasets.companions import holds_labels, label_file
from limo.datasets.copies import distinct_numbers
from limo.datasets.dataset import LABEL_TYPE, UNKNOWN, Dataset, with_texts
from limo.datasets.leaks import refuse_leaks
from limo.datasets.options import NO_LABELS, Labels, Options
from limo.datasets.readers.registry import FORMATS, format_by_suffix
from limo.datasets.readers.text import Notice, listed, read_text

_SNIFFED_CHARACTERS = 2**16


def format_of(path: Path, has_labels: bool, options: Options) -> str:
    """The format that is given, or that the name or else the content shows."""
    if known := options.format or format_by_suffix(path):
        return known
    start = read_text(path, options.encoding, [])[:_SNIFFED_CHARACTERS]
    if re.search(r"^[ \t]*@attribute\b", start, re.I | re.M):
        return "arff"
    if re.match(r'\s*(\[\s*)?\{\s*"', start):
        return "json"
    # A table, too, may hold such words, but not in its header.
    if "__label__" in (start.lstrip().partition("\n")[0] if has_labels else start).lower():
        return "fasttext"
    if has_labels:
        return "csv"
    if re.search(r"^[\d, \t]*:[ \t]*[-+.\d]", start, re.M):
        return "libsvm"
    raise ValueError(
        f"{path}: cannot tell its format; give `labels` if it is a table, "
        f"or `format` ({', '.join(FORMATS)})"
    )


def _canonical(X: Matrix) -> Matrix:
    if not sparse.issparse(X):
        return np.ascontiguousarray(X)
    X = sparse.csr_array(X)
    X.sum_duplicates()
    X.eliminate_zeros()
    # liblinear and LIBSVM refuse 64-bit indices.
    if max(X.nnz, *X.shape) < 2**31:
        X.indices, X.indptr = X.indices.astype(np.int32), X.indptr.astype(np.int32)
    return X


def _note_missing(X: Matrix, names: Sequence[str], notes: list[str]) -> None:
    missing = np.isnan(X.data if sparse.issparse(X) else X)
    if missing.any():
        columns = X.indices[missing] if sparse.issparse(X) else missing.nonzero()[1]
        where = f"{len(columns):,}, in {listed(names[at] for at in np.unique(columns))}"
        remedy = "They are NaN in X, and a study imputes them from each split's training rows"
        notes.append(Notice(f"missing feature values: {where}. {remedy}"))


def _checked_labels(path: Path, labels: Any) -> Any:
    if labels is None or labels is NO_LABELS or isinstance(labels, str | Path):
        return labels
    if isinstance(labels, bytes) or not isinstance(labels, Iterable):
        raise ValueError(
            f"{path}: `labels` must be column names, a glob or a label file, not {labels!r}"
        )
    return list(labels)


def _read(
    files: list[Path], labels: Labels | Sequence[Path], options: Options
) -> tuple[Dataset, list[int]]:
    format, named = str(options.format), _checked_labels(files[0], labels)
    if isinstance(named, list) and named and all(isinstance(item, Path) for item in named):
        label_files = [label_file(files[0], item) or item for item in named]
        named = label_files[0]
    else:
        found = label_file(files[0], named)
        label_files = [found] if found else []
    if label_files and holds_labels(label_files[0]):
        from limo.datasets.label_files import LABEL_FILE_OPTIONS, read_with_label_files

        options.check_apply_to(format, files[0], LABEL_FILE_OPTIONS)
        return read_with_label_files(files, label_files, options)
    options.check_apply_to(format, files[0])
    return FORMATS[format].read(files, named, options)


def with_test_rows(dataset: Dataset, n_train: int) -> Dataset:
    """The dataset, with the rows after the first `n_train` marked as its test part."""
    return replace(dataset, test_rows=np.arange(len(dataset.Y)) >= n_train)


def checked_split(dataset: Dataset, n_train: int, test_path: Path) -> Dataset:
    """Mark the test rows, warn of those that are training rows too, and refuse two equal parts."""
    features = distinct_numbers(with_texts(dataset.X, list(dataset.texts.values())))
    rows = list(zip(features.tolist(), distinct_numbers(dataset.Y).tolist(), strict=True))
    train, test = rows[:n_train], rows[n_train:]
    if sorted(train) == sorted(test):
        raise ValueError(
            f"{test_path}: the test part has the same rows as the training part, "
            "so a model would be tested on its training rows"
        )
    if shared := sum(map(set(train).__contains__, test)):
        count = f"{shared:,} of {len(test):,} (the same features and labels)"
        note = f"test rows that are also training rows: {count}"
        warnings.warn(f"{test_path}: {note}", stacklevel=4)
        dataset = replace(dataset, notes=(*dataset.notes, note))
    return with_test_rows(dataset, n_train)


def load_parts(
    paths: Sequence[str | Path],
    labels: Labels | Sequence[Path] = None,
    *,
    is_pair: bool = True,
    **options: Any,
) -> tuple[Dataset, list[int]]:
    """Stack files of one format, and count the rows of each part.

    Columns are matched by name. Categories, tags and LIBSVM widths are decided over all files.
    Two parts, from one file or two, are a training and a test part unless `is_pair` is false.
    `labels` may also be a list of paths, with one label file for each part.
    """
    files, given = [Path(path).expanduser() for path in paths], Options(**options)
    format, *others = (format_of(path, labels is not None, given) for path in files)
    for path, other in zip(files[1:], others, strict=True):
        if other != format:
            raise ValueError(f"{path} is {other} but {files[0]} is {format}; use one format")
    dataset, sizes = _read(files, labels, replace(given, format=format))
    X, notes = _canonical(dataset.X), list(dict.fromkeys(dataset.notes))
    _note_missing(X, dataset.feature_names, notes)
    if given.unknown is not None and (unknown := dataset.Y == UNKNOWN).any():
        dataset = replace(dataset, Y=dataset.Y == 1, unknown=unknown)
        notes.append(f"label cells that are unknown: {unknown.sum():,} ({unknown.mean():.0%})")
    for note in notes:
        if isinstance(note, Notice):
            warnings.warn(f"{files[0]}: {note}", stacklevel=3)
    Y = np.ascontiguousarray(dataset.Y, dtype=LABEL_TYPE)
    dataset = replace(dataset, X=X, Y=Y, notes=tuple(map(str, notes)))
    refuse_leaks(files[0], dataset, labels if isinstance(labels, str) else None, given)
    if is_pair and len(sizes) == 2:
        dataset = checked_split(dataset, sizes[0], files[-1])
    return dataset, sizes


def load(
    path: str | Path,
    labels: Labels = None,
    *,
    format: str | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
    tag_separator: str | None = None,
    ignore: str | Sequence[str] | None = None,
    categorical: str | Sequence[str] | None = None,
    features: str | None = None,
    orientation: str | None = None,
    text: str | Sequence[str] | None = None,
    header: bool | None = None,
    sheet: str | None = None,
    keep: str | Sequence[str] | None = None,
    unknown: int | str | None = None,
) -> Dataset:
    r"""Read a data file, or a dataset of the catalog.

    What you do not give is inferred, and listed in the result's `notes`. A damaged or ambiguous
    file raises a ValueError that names the line, the cause and the option that settles it. Below, a
    table is a CSV, JSON, Parquet or Excel file.

    Parameters
    ----------
    path : str or Path
        An ARFF, CSV, JSON, Parquet, Excel, LIBSVM, fastText, MATLAB, NumPy or mldr file, which may
        be compressed. If there is no such file, it is a name in the catalog, such as "emotions".
    labels : str, Path, list of str or None, default=None
        Where the labels are: a list of column names, a glob, the name of a column of tags, a Mulan
        XML file, or a file that holds the labels. For .mat and .npz, it is the name of the label
        matrix. For ARFF, the default is the XML file beside it, or else MEKA's `-C n`.
    format : str or None, default=None
        One of "arff", "csv", "json", "parquet", "excel", "libsvm", "fasttext", "mat", "npz", "npy"
        and "mldr", if the file's name does not say.
    encoding : str or None, default=None
        The encoding of a text file that is not UTF-8, UTF-16 or Windows-1252, such as "shift_jis".
    decimal : {".", ",", None}, default=None
        The decimal mark in a CSV or Excel file. The other mark may then group thousands.
    tag_separator : str or None, default=None
        What stands between the tags in a table's column of tags.
    ignore : str, list of str or None, default=None
        Names or globs of columns to leave out of a table, an ARFF file or an mldr file. ARFF
        strings and dates must be here or in `text`.
    categorical : str, list of str or None, default=None
        Names or globs of a table's columns that hold categories, such as postcodes. In them, only
        an empty cell or `?` is missing.
    features : str or None, default=None
        The name of the feature matrix in a .mat or .npz file.
    orientation : {"rows", "columns", None}, default=None
        Whether the examples are the rows or the columns of the label matrix in a .mat or .npz file.
    text : str, list of str or None, default=None
        Names or globs of columns of free text, in a table or an ARFF file. They go to the result's
        `texts`, and not to `X`.
    header : bool or None, default=None
        For a CSV or Excel file, False says that the first row is data. The columns are then named
        "0", "1" and so on. True says that it has names, although they look like data.
    sheet : str or None, default=None
        The name of the sheet to read in a workbook.
    keep : str, list of str or None, default=None
        Names or globs of features to keep, although they look like an identifier or repeat a label.
    unknown : {"missing", 0, -1, None}, default=None
        Allows unknown labels, in any format but LIBSVM and fastText. "missing" takes empty cells,
        `?` and NaN as unknown, and 0 or -1 also takes that code.

    Returns
    -------
    Dataset
        The features, the labels and their names.

    Examples
    --------
    >>> from pathlib import Path
    >>> from limo.datasets import load
    >>> _ = Path("songs.csv").write_text("tempo,moods\n60,calm\n90,calm;glad\n140,glad\n")
    >>> songs = load("songs.csv", labels="moods", tag_separator=";")
    >>> songs.label_names, songs.Y.tolist()
    (['calm', 'glad'], [[1, 0], [1, 1], [0, 1]])
    """
    options = {name: value for name, value in locals().items() if name not in ("path", "labels")}
    if str(path) in CATALOG and not Path(path).is_file():
        from limo.datasets.catalog_loading import fetch_and_load

        for name, value in {"labels": labels, **options}.items():
            if value is not None and (name, value) != ("unknown", "missing"):
                raise ValueError(f"{path}: `{name}` does not apply to a dataset of the catalog")
        return fetch_and_load(str(path))
    return load_parts([path], labels, **options)[0]
