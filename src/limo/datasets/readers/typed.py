"""A column's cells, kept as their file stores them, so that no type is guessed again."""

import json
import math
import unicodedata
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

_CELLS_AT_ONCE = 2**12


class StoredNumber(str):
    """A number in Python's spelling, which gives it back exactly."""

    __slots__ = ()


class StoredList(str):
    """A list, spelled as in JSON."""

    items: list[str]


def as_cell(value: object) -> str:
    """A stored value as a table's cell. A missing value is an empty cell."""
    if isinstance(value, str):
        return unicodedata.normalize("NFC", value).strip()
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, int | float | Decimal):
        return StoredNumber(str(value).removesuffix(".0"))
    if isinstance(value, list):
        cell = StoredList(json.dumps(value, ensure_ascii=False, default=str))
        cell.items = [as_cell(item) for item in value]
        return cell
    return str(value)


def holds_plain_values(value: object) -> bool:
    """Whether a value is no binary data, and no list of lists or of objects."""
    items = value if isinstance(value, list) else [value]
    return not any(isinstance(item, list | tuple | dict | bytes) for item in items)


class NumberCells(Sequence[str]):
    """A column of numbers, or of lists of numbers, whose cells are spelled only on demand."""

    def __init__(self, values: NDArray[Any]):
        self.values = values

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, at: Any) -> Any:
        if isinstance(at, slice):
            return NumberCells(self.values[at])
        return as_cell(self.values[at].tolist())

    def __iter__(self) -> Iterator[str]:
        if self.values.ndim > 1:
            return map(as_cell, self.values.tolist())
        distinct, positions = np.unique(self.values, return_inverse=True)
        return map([as_cell(value) for value in distinct.tolist()].__getitem__, positions.tolist())


class TextCells(Sequence[str]):
    """A column of texts that stay in Arrow's memory, as most of them only become numbers."""

    def __init__(self, array: pa.ChunkedArray):
        self.array = array

    def __len__(self) -> int:
        return len(self.array)

    def __getitem__(self, at: Any) -> Any:
        return TextCells(self.array[at]) if isinstance(at, slice) else self.array[at].as_py()

    def __iter__(self) -> Iterator[str]:
        for start in range(0, len(self), _CELLS_AT_ONCE):
            yield from self.array[start : start + _CELLS_AT_ONCE].to_numpy().tolist()


def as_arrow(cells: Sequence[str]) -> pa.ChunkedArray:
    if isinstance(cells, TextCells):
        return cells.array
    return pa.chunked_array([cells], pa.large_string())


def joined(parts: list[Sequence[str]]) -> Sequence[str]:
    """The cells of one column in several files, end to end."""
    if len(parts) == 1:
        return parts[0]
    arrays = [part.values for part in parts if isinstance(part, NumberCells)]
    if len(arrays) == len(parts) and len({array.shape[1:] for array in arrays}) == 1:
        return NumberCells(np.concatenate(arrays))
    if all(isinstance(part, TextCells) for part in parts):
        return TextCells(pa.chunked_array([c for part in parts for c in as_arrow(part).chunks]))
    return tuple(cell for part in parts for cell in part)
