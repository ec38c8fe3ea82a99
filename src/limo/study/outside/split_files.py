"""Someone else's splits: a folder that `limo splits` wrote, or one file of test rows."""

from pathlib import Path
from typing import Any

import numpy as np

from limo._arrays import Bools, Indices, check_labels
from limo.datasets.alignment import row_numbers
from limo.datasets.options import Options
from limo.datasets.outputs import read_truth
from limo.datasets.readers import archives
from limo.datasets.readers.registry import format_by_suffix
from limo.datasets.readers.selection import column_order, folded
from limo.datasets.readers.table import read_table
from limo.datasets.weak import DROPPED

_SUFFIXES = (".csv", ".npz", ".mat")


def _label_file(folder: Path, part: str) -> Path:
    for suffix in _SUFFIXES:
        if (path := folder / f"{part}_labels{suffix}").is_file():
            return path
    raise ValueError(f"splits: {folder} has no {part}_labels.csv, .npz or .mat")


def _listed_rows(path: Path) -> list[list[int]]:
    """For each split in a table with the columns `split` and `row`, its test rows."""
    table = read_table(path, Options(), [], lambda _: True)
    columns = {folded(column.name): column for column in table.columns}
    if set(columns) != {"split", "row"}:
        raise ValueError(f"{path}: it must have just the columns `split` and `row`, for test rows")
    for column in columns.values():
        for cell in column.cells:
            if not (cell.isascii() and cell.isdecimal()):
                raise column.fault(cell, "but must be a whole number from 0")
    splits: dict[int, list[int]] = {}
    for split, row in zip(columns["split"].cells, columns["row"].cells, strict=True):
        splits.setdefault(int(split), []).append(int(row))
    return [splits[split] for split in sorted(splits)]


def _stored_masks(path: Path) -> Bools:
    arrays = archives.read_arrays(path, format_by_suffix(path))
    name = archives.find_array(path, arrays, ("test",), "one must be `test`, of splits × rows")
    return check_labels(archives.numeric_matrix(path, name, arrays[name]), f"{path}: {name!r}")


def _is_array_file(path: Path) -> bool:
    return path.suffix.lower() in (".npz", ".mat")


def find_split_files(path: Path, dataset: str) -> tuple[tuple[Path, ...], int]:
    """The files that hold the splits of `dataset`, and how many splits there are."""
    if path.is_file():
        return (path,), len(_stored_masks(path) if _is_array_file(path) else _listed_rows(path))
    if not path.is_dir():
        raise ValueError(f"splits: {path} does not exist")
    home = path / dataset if (path / dataset).is_dir() else path
    folders = sorted(
        (at for at in home.iterdir() if at.name.isdecimal()), key=lambda at: int(at.name)
    )
    if not folders:
        raise ValueError(f"splits: {path / dataset / '0'} does not exist")
    files = tuple(_label_file(folder, part) for folder in folders for part in ("train", "test"))
    return files, len(folders)


def _mask(path: Path, rows: list[int], n_rows: int) -> Bools:
    if max(rows) >= n_rows:
        raise ValueError(f"{path} names row {max(rows)}, but the dataset's are 0 to {n_rows - 1}")
    counts = np.bincount(rows, minlength=n_rows)
    if counts.max() > 1:
        raise ValueError(f"{path} names row {counts.argmax()} twice in one split")
    return counts > 0


def _labels_in(path: Path, shape: tuple[int, ...], label_names: list[str], unknown: Any) -> Indices:
    """The labels of a file on the dataset's rows. A row that the file lacks is `DROPPED`."""
    part = read_truth(path, Options(unknown=unknown), [])
    rows = row_numbers(part)
    if rows is None:
        raise ValueError(f"{path}: its first column must be `row`, the numbers of the rows")
    _mask(path, rows, shape[0])
    labels, values = np.full(shape, DROPPED, np.int8), part.values
    if part.names and set(part.names) == set(label_names):
        values = values[:, column_order(Path("the dataset"), label_names, path, part.names)]
    if values.shape[1] != shape[1]:
        raise ValueError(f"{path}: it has {values.shape[1]} labels, and the dataset {shape[1]}")
    labels[rows] = values
    return labels


def read_training_labels(
    files: list[Path], Y: Bools, label_names: list[str], unknown: int | str
) -> list[Indices]:
    """The weak labels in a folder of splits: for each split, those of all the dataset's rows."""
    return [_labels_in(path, Y.shape, label_names, unknown) for path in files[::2]]


def _rows_in(path: Path, Y: Bools, label_names: list[str]) -> Bools:
    """The rows of a file of labels, which must have the dataset's labels on them."""
    labels = _labels_in(path, Y.shape, label_names, "missing")
    mask = labels[:, 0] != DROPPED
    if not np.array_equal(labels[mask], Y[mask]):
        advice = "; for weak ones, set `training_labels: {from_splits: true}`"
        is_training = path.stem.startswith("train")
        raise ValueError(
            f"{path}: the dataset has other labels on these rows{advice * is_training}"
        )
    return mask


def read_split_files(
    files: list[Path], Y: Bools, label_names: list[str], weak: list[Indices] | None = None
) -> Bools:
    """Splits × rows, true for a test row. `weak` are the labels of the training files, if weak."""
    if len(files) > 1:
        tests = np.array([_rows_in(path, Y, label_names) for path in files[1::2]])
        for number, (path, test) in enumerate(zip(files[::2], tests, strict=True)):
            train = weak[number][:, 0] != DROPPED if weak else _rows_in(path, Y, label_names)
            if (wrong := train & test if weak else train == test).any():
                where = "both parts" if test[wrong.argmax()] else "neither part"
                raise ValueError(f"{path.parent}: row {wrong.argmax()} is in {where}")
        return tests
    (path,) = files
    if _is_array_file(path):
        masks = _stored_masks(path)
    else:
        masks = np.array([_mask(path, rows, len(Y)) for rows in _listed_rows(path)])
    if masks.shape[1] != len(Y):
        raise ValueError(f"{path} is for {masks.shape[1]} rows, but the dataset has {len(Y)}")
    if masks.all(axis=1).any() or not masks.any(axis=1).all():
        raise ValueError(f"{path}: each split needs both training rows and test rows")
    return masks
