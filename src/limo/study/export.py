"""A study's splits as files, for a method that runs elsewhere."""

import re
from collections.abc import Callable
from pathlib import Path

import numpy as np
from scipy import sparse

from limo._arrays import Indices, Matrix
from limo._files import atomic_folder
from limo.study.archive import Reader
from limo.study.preview import data_and_splits
from limo.study.stored import read_data, read_splits
from limo.study.study import Study
from limo.study.texts import WithTexts

Texts = dict[str, Matrix]
#: Writes some rows of a matrix to a path without its suffix.
RowWriter = Callable[[Path, Indices], None]


def _cell(value: float) -> str:
    return "" if np.isnan(value) else repr(value).removesuffix(".0")


def _csv_line(matrix: Matrix, row: int) -> str:
    if not sparse.issparse(matrix):
        return ",".join([str(row), *map(_cell, matrix[row].tolist())])
    cells, entries = ["0"] * matrix.shape[1], slice(matrix.indptr[row], matrix.indptr[row + 1])
    for column, value in zip(matrix.indices[entries], matrix.data[entries].tolist(), strict=True):
        cells[column] = _cell(value)
    return ",".join([str(row), *cells])


def _quoted(text: str) -> str:
    # An apostrophe keeps a spreadsheet from running a text as a formula.
    text = f"'{text}" if text.startswith(("=", "+", "-", "@", "\t", "\r")) else text
    return '"{}"'.format(text.replace('"', '""')) if re.search(r'[,"\r\n]', text) else text


def _csv_writer(matrix: Matrix, names: list[str], texts: Texts) -> RowWriter:
    header = ",".join(map(_quoted, ["row", *names, *texts])) + "\n"
    lines = [
        ",".join([_csv_line(matrix, row), *(_quoted(column[row]) for column in texts.values())])
        + "\n"
        for row in range(matrix.shape[0])
    ]

    def write(stem: Path, rows: Indices) -> None:
        with stem.with_suffix(".csv").open("w", encoding="utf-8", newline="") as file:
            file.write(header)
            file.writelines(lines[row] for row in rows)

    return write


def _array_writer(
    matrix: Matrix, names: list[str], texts: Texts, keys: tuple[str, str], format: str
) -> RowWriter:
    def write(stem: Path, rows: Indices) -> None:
        # MATLAB gets cell arrays of text. NumPy would pickle these, so it gets fixed-width text.
        part, text_type = matrix[rows], object if format == "mat" else str
        arrays: dict[str, Matrix] = {keys[1]: np.array(names, dtype=text_type)}
        if texts:
            arrays["text_names"] = np.array(list(texts), dtype=text_type)
            arrays["texts"] = np.column_stack([column[rows] for column in texts.values()]).astype(
                text_type
            )
        if format == "mat":
            from scipy.io import savemat

            arrays |= {"row": rows[:, None] * 1.0, keys[0]: part.astype(float)}
            savemat(stem.with_suffix(".mat"), arrays, do_compression=True)
        else:
            arrays |= {"row": rows, keys[0]: part.toarray() if sparse.issparse(part) else part}
            np.savez_compressed(stem.with_suffix(".npz"), **arrays)

    return write


def _check_replaceable(folder: Path) -> None:
    """Refuse to replace a folder that holds anything but exported splits."""
    ours = {f"{part}_{kind}" for part in ("train", "test") for kind in ("features", "labels")}
    for path in folder.rglob("*"):
        if path.is_file() and not (path.stem in ours and path.parent.name.isdecimal()):
            raise ValueError(
                f"{folder} would be replaced, but holds {path}; choose another --output"
            )


def export_splits(study: Study, dataset: str, output: Path, format: str) -> int:
    """Write `output/<dataset>/<split>/{train,test}_{features,labels}`, and count the splits."""
    _check_replaceable(output / dataset)
    with data_and_splits(study, dataset) as (data, splits):
        (X, Y), tests, meta = read_data(data), read_splits(splits), Reader(data, "data").meta
    texts, writers = {}, {}
    if isinstance(X, WithTexts):
        X, texts = X.numbers, dict(zip(meta["text_names"], X.texts.T, strict=True))
    for kind, matrix, own_texts, keys in (
        ("features", X, texts, ("X", "feature_names")),
        ("labels", Y.astype(np.int8), {}, ("Y", "label_names")),
    ):
        if format == "csv":
            writers[kind] = _csv_writer(matrix, meta[keys[1]], own_texts)
        else:
            writers[kind] = _array_writer(matrix, meta[keys[1]], own_texts, keys, format)
    with atomic_folder(output / dataset) as target:
        for number, test in enumerate(tests):
            (target / str(number)).mkdir()
            for part, rows in (("train", ~test), ("test", test)):
                for kind, write in writers.items():
                    write(target / str(number) / f"{part}_{kind}", np.flatnonzero(rows))
    return len(tests)
