"""A study's splits as files, for a method that runs elsewhere."""

import re
import shutil
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from limo._arrays import Indices, Matrix, to_judge_by, with_gaps
from limo.datasets.dataset import WithTexts
from limo.store.data import Part, SplitData
from limo.store.written import (
    LISTS,
    check_replaceable,
    remove_part,
    replacing,
    set_aside,
    written_files,
)
from limo.study.outside.preview import data_and_splits
from limo.study.study import Study

_PART = "split"
Texts = dict[str, Matrix]


def _cell(value: float) -> str:
    return "" if np.isnan(value) else repr(value).removesuffix(".0")


def _cells(matrix: Matrix, row: int) -> list[str]:
    if not sparse.issparse(matrix):
        return list(map(_cell, matrix[row].tolist()))
    cells, entries = ["0"] * matrix.shape[1], slice(matrix.indptr[row], matrix.indptr[row + 1])
    for column, value in zip(matrix.indices[entries], matrix.data[entries].tolist(), strict=True):
        cells[column] = _cell(value)
    return cells


def _quoted(text: str) -> str:
    # An apostrophe keeps a spreadsheet from running a text as a formula.
    text = f"'{text}" if text.startswith(("=", "+", "-", "@", "\t", "\r")) else text
    return '"{}"'.format(text.replace('"', '""')) if re.search(r'[,"\r\n]', text) else text


class _Table(NamedTuple):
    """The features or the labels of some rows."""

    rows: Indices
    matrix: Matrix
    names: list[str]
    texts: Texts
    #: What an array file calls the matrix and the names.
    keys: tuple[str, str]


def _write_csv(path: Path, table: _Table) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write(",".join(map(_quoted, ["row", *table.names, *table.texts])) + "\n")
        for place, row in enumerate(table.rows):
            texts = (_quoted(column[place]) for column in table.texts.values())
            file.write(",".join([str(row), *_cells(table.matrix, place), *texts]) + "\n")


def _write_arrays(path: Path, table: _Table) -> None:
    rows, matrix, names, texts, keys = table
    # MATLAB gets cell arrays of text. NumPy would pickle these, so it gets fixed-width text.
    text_type = object if path.suffix == ".mat" else str
    arrays: dict[str, Matrix] = {keys[1]: np.array(names, dtype=text_type)}
    if texts:
        arrays["text_names"] = np.array(list(texts), dtype=text_type)
        arrays["texts"] = np.column_stack(list(texts.values())).astype(text_type)
    if path.suffix == ".mat":
        from scipy.io import savemat

        arrays |= {"row": rows[:, None] * 1.0, keys[0]: matrix.astype(float)}
        savemat(path, arrays, do_compression=True)
    else:
        arrays |= {"row": rows, keys[0]: matrix.toarray() if sparse.issparse(matrix) else matrix}
        np.savez_compressed(path, **arrays)


def _tables(part: Part, meta: dict[str, Any]) -> dict[str, _Table]:
    Y = with_gaps(part.Y.astype(np.int8), part.unknown)
    X, texts = part.X, {}
    if isinstance(X, WithTexts):
        X, texts = X.numbers, dict(zip(meta["text_names"], X.texts.T, strict=True))
    tables = {
        "features": _Table(part.rows, X, meta["feature_names"], texts, ("X", "feature_names")),
        "labels": _Table(part.rows, Y, meta["label_names"], {}, ("Y", "label_names")),
    }
    if part.clean is not None:
        rows, clean = to_judge_by(part.Y, part.unknown, part.clean)
        tables["clean_labels"] = tables["labels"]._replace(rows=part.rows[rows], matrix=clean * 1)
    return tables


def _set_aside_unlisted(folder: Path) -> None:
    """Make room in a split's folder that an earlier release exported."""
    ours = {f"{part}_{kind}" for part in ("train", "test") for kind in ("features", "labels")}
    if not written_files(folder):
        set_aside(folder, [path.name for path in folder.glob("*") if path.stem in ours])


def export_splits(study: Study, dataset: str, output: Path, format: str) -> int:
    """Write `output/<dataset>/<split>/{train,test}_{features,labels}`, and count the splits."""
    with data_and_splits(study, dataset) as files:
        return _export(SplitData(*files), output / dataset, format)


def _export(data: SplitData, home: Path, format: str) -> int:
    write = _write_csv if format == "csv" else _write_arrays
    # Each split has its own list of files, as users' scripts loop over the folders above it.
    for folder in home.glob("[0-9]*"):
        check_replaceable(folder, _PART, [])
    for folder in home.glob("[0-9]*"):
        _set_aside_unlisted(folder)
        remove_part(folder, _PART)
        shutil.rmtree(folder / LISTS, ignore_errors=True)
        with suppress(OSError):
            folder.rmdir()
    for number in range(len(data)):
        with replacing(home / str(number), _PART) as target:
            for name, part in (("train", data.training(number)), ("test", data.test(number))):
                for kind, table in _tables(part, data.meta).items():
                    write(target / f"{name}_{kind}.{format}", table)
    return len(data)
