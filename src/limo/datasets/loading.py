"""`load`: one entry to the readers of every format."""

import re
import warnings
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from limo._arrays import Matrix
from limo.datasets.dataset import LABEL_TYPE, Dataset
from limo.datasets.options import Labels, Options
from limo.datasets.readers.registry import FORMATS, format_by_suffix
from limo.datasets.readers.text import Notice, listed, read_text

_SNIFFED_CHARACTERS = 2**16


def _format_of(path: Path, labels: Labels, options: Options) -> str:
    if known := options.format or format_by_suffix(path):
        return known
    start = read_text(path, options.encoding, [])[:_SNIFFED_CHARACTERS]
    if re.search(r"^[ \t]*@attribute\b", start, re.I | re.M):
        return "arff"
    if labels is not None:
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


def _missing_notice(X: Matrix, names: list[str]) -> Notice | None:
    columns = X.indices[np.isnan(X.data)] if sparse.issparse(X) else np.isnan(X).nonzero()[1]
    if not len(columns):
        return None
    return Notice(
        f"missing feature values: {len(columns):,}, in "
        f"{listed(names[at] for at in np.unique(columns))}. They are NaN in X, "
        "and a study imputes them from each split's training rows"
    )


def load_parts(
    paths: Sequence[str | Path], labels: Labels = None, **options: Any
) -> tuple[Dataset, list[int]]:
    """Stack files of one format, such as a train/test pair, and count the rows of each.

    Columns are matched by name. Categories, tags and LIBSVM widths are decided over all files.
    """
    files, given = [Path(path).expanduser() for path in paths], Options(**options)
    if not files:
        raise ValueError("no data file was given")
    format, *others = (_format_of(path, labels, given) for path in files)
    for path, other in zip(files[1:], others, strict=True):
        if other != format:
            raise ValueError(f"{path} is {other} but {files[0]} is {format}; use one format")
    given.check_apply_to(format, files[0])
    dataset, sizes = FORMATS[format].read(files, labels, replace(given, format=format))
    X, notes = _canonical(dataset.X), list(dict.fromkeys(dataset.notes))
    if notice := _missing_notice(X, dataset.feature_names):
        notes.append(notice)
    for note in notes:
        if isinstance(note, Notice):
            warnings.warn(f"{files[0]}: {note}", stacklevel=3)
    Y = np.ascontiguousarray(dataset.Y, dtype=LABEL_TYPE)
    return replace(dataset, X=X, Y=Y, notes=tuple(map(str, notes))), sizes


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
) -> Dataset:
    """Read ARFF, LIBSVM, CSV or TSV (each plain or gzipped), .mat or .npz.

    What is not given is inferred and listed in the result's `notes`. A damaged or ambiguous
    file raises a ValueError that names the line, the cause and the option that settles it.

    Parameters
    ----------
    labels
        A Mulan XML file, a list of column names, a glob, or the name of a column of tags.
        For .mat and .npz, the name of the label matrix. ARFF defaults to the XML file beside
        it, or else to MEKA's `-C n`.
    format
        "arff", "csv", "libsvm", "mat" or "npz", if the file's name does not say.
    encoding
        Of a text file that is not UTF-8, UTF-16 or Windows-1252.
    decimal
        "." or ",": the decimal mark in a CSV file. The other one may then group thousands.
    tag_separator
        What stands between the tags in a CSV file's column of tags.
    ignore
        Names or globs of CSV or ARFF columns to leave out, such as an identifier.
    categorical
        Names or globs of CSV columns that hold categories, whatever they look like.
    features
        The name of the feature matrix in a .mat or .npz file.
    orientation
        Whether instances are the "rows" or the "columns" of a .mat or .npz label matrix.
    """
    dataset, _ = load_parts(
        [path],
        labels,
        format=format,
        encoding=encoding,
        decimal=decimal,
        tag_separator=tag_separator,
        ignore=ignore,
        categorical=categorical,
        features=features,
        orientation=orientation,
    )
    return dataset
