"""A text column's cells as numbers or as labels."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from limo._arrays import Floats, Matrix
from limo.datasets.dataset import UNKNOWN
from limo.datasets.readers.nominal import LABEL_VALUES, label_code
from limo.datasets.readers.text import Places, bad_line, shown
from limo.datasets.readers.typed import NumberCells, StoredNumber, TextCells, as_arrow

MISSING_WORDS = frozenset(("", "?", "na", "n/a", "#n/a", "<na>", "nan", "null"))
_MISSING_NUMBERS = MISSING_WORDS | {"none", "-nan"}
_ANY_NUMBER = re.compile(r"[-+−]?(?:[.,]?\d[\d.,]*+(?:e[-+]?\d+)?|inf|infinity)", re.I)
_SPACERS = " \u00a0\u202f'’"
_OTHER_MARK = {".": ",", ",": "."}


def _number_pattern(mark: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:[{_OTHER_MARK[mark]}{_SPACERS}]\d{{3}})+"
    return re.compile(
        rf"[-+−]?(?:(?:\d+|{grouped})(?:[{mark}]\d*)?|[{mark}]\d+)(?:e[-+−]?\d+)?", re.I | re.A
    )


_NUMBER = {mark: _number_pattern(mark) for mark in ".,"}
_PLAIN_FORM = {
    mark: str.maketrans({mark: ".", "−": "-"} | dict.fromkeys(other + _SPACERS, ""))
    for mark, other in _OTHER_MARK.items()
}


@dataclass(frozen=True, eq=False)
class Column:
    """A named column, with the file and line of each cell."""

    name: str
    cells: Sequence[str]
    places: Places
    #: Whether the file tells numbers from texts, so that a text is never read as a number.
    is_stored: bool = False
    #: Whether the file itself declares that the column holds categories.
    is_categorical: bool = False
    #: Whether it is a data frame's index without a name, which may only count the rows.
    is_unnamed: bool = False
    #: A cell with a nested or binary value, if there is one. Such a column is no feature or label.
    nested_cell: str = ""

    @property
    def distinct(self) -> list[str]:
        """Each different cell once."""
        if isinstance(self.cells, NumberCells) and self.cells.values.ndim == 1:
            return list(NumberCells(np.unique(self.cells.values)))
        if isinstance(self.cells, TextCells):
            return self.cells.array.unique().to_pylist()
        return list(dict.fromkeys(self.cells))

    @property
    def is_binary(self) -> bool:
        return all(label_code(cell) is not None for cell in self.distinct)

    def rows(self, chosen: slice) -> "Column":
        if len(range(len(self.cells))[chosen]) == len(self.cells):
            return self
        return replace(self, cells=self.cells[chosen], places=self.places[chosen])

    def fault(self, cell: str, cause: str) -> ValueError:
        """The error for the first occurrence of `cell`."""
        path, line = self.places[self.cells.index(cell)]
        value = shown(cell) if cell else "empty"
        return bad_line(path, line, f"{shown(self.name)} is {value}, {cause}")


def is_number(cell: str) -> bool:
    """Whether a cell is a number with either decimal mark."""
    return any(pattern.fullmatch(cell) for pattern in (_ANY_NUMBER, *_NUMBER.values()))


def is_value(cell: str) -> bool:
    """Whether a cell is a number or a truth value, and so unlikely to be a name."""
    return is_number(cell) or cell.lower() in ("true", "false", "yes", "no")


def proves(cell: str, mark: str) -> bool:
    """Whether a cell is a number only if `mark` is the decimal mark."""
    return bool(_NUMBER[mark].fullmatch(cell)) and not _NUMBER[_OTHER_MARK[mark]].fullmatch(cell)


def _first_with(columns: list[Column], mark: str, proof: bool) -> tuple[Column, str] | None:
    for column in columns:
        if isinstance(column.cells, NumberCells):
            continue
        if pc.any(pc.match_substring(as_arrow(column.cells), mark)).as_py():
            for cell in column.cells:
                is_written = mark in cell and not isinstance(cell, StoredNumber)
                if is_written and (proves(cell, mark) if proof else is_number(cell)):
                    return column, cell
    return None


def _unclear(column: Column, cell: str) -> ValueError:
    return column.fault(cell, 'which may have decimals or thousands; set `decimal` to "." or ","')


def decimal_mark(columns: list[Column], delimiter: str, notes: list[str]) -> str:
    """The decimal mark of one file's numeric columns. A cell such as 1,234 is never guessed."""
    point, comma = _first_with(columns, ".", True), _first_with(columns, ",", True)
    if point and comma:
        cause = f"with a decimal comma, but {shown(point[0].name)} has {shown(point[1])}"
        raise comma[0].fault(comma[1], f"{cause}; use one decimal mark")
    mark = "," if comma else "."
    # A semicolon is the delimiter of the countries where 1.234 is above a thousand.
    if not point and not comma and delimiter == ";" and (found := _first_with(columns, ".", False)):
        raise _unclear(*found)
    for column in columns:
        found = _first_with([column], _OTHER_MARK[mark], False)
        doubtful = found and _NUMBER[mark].fullmatch(found[1])
        if found and doubtful and not any(proves(cell, mark) for cell in column.cells):
            raise _unclear(*found)
    if comma:
        notes.append("numbers have decimal commas")
    return mark


def is_missing_number(cell: str) -> bool:
    """Whether a cell of a numeric column stands for no value."""
    return cell.lower() in _MISSING_NUMBERS


def plain_numbers(column: Column, mark: str) -> Floats | None:
    """The column's numbers, if none needs a closer look, as grouped thousands do."""
    if isinstance(column.cells, NumberCells):
        return column.cells.values.astype(np.float64, copy=False)
    texts = as_arrow(column.cells)
    if mark == ",":
        # A point is then no decimal mark, and must make the cast fail.
        texts = pc.replace_substring(pc.replace_substring(texts, ".", "_"), ",", ".")
    with suppress(pa.ArrowInvalid):
        return texts.cast(pa.float64()).to_numpy()
    with suppress(pa.ArrowInvalid):
        is_missing = pc.is_in(pc.utf8_lower(texts), pa.array(_MISSING_NUMBERS))
        return pc.if_else(is_missing, None, texts).cast(pa.float64()).to_numpy()
    return None


def parse_numbers(column: Column, mark: str, advice: str = "", *, lowest: bool = False) -> Floats:
    """A column's finite numbers, with NaN for the missing ones. `lowest` allows minus infinity."""
    if (values := plain_numbers(column, mark)) is None:
        values = np.full(len(column.cells), np.nan)
        for row, cell in enumerate(column.cells):
            if isinstance(cell, StoredNumber) or cell.lower() in ("-inf", "-infinity"):
                values[row] = float(cell)
            elif _NUMBER[mark].fullmatch(cell):
                values[row] = float(cell.translate(_PLAIN_FORM[mark]))
            elif not is_missing_number(cell):
                raise column.fault(cell, f"not a finite number{advice}")
    if (infinite := (np.isposinf if lowest else np.isinf)(values)).any():
        raise column.fault(column.cells[int(infinite.nonzero()[0][0])], "not a finite number")
    return values


def parse_labels(columns: Iterable[Column], unknown: int | str | None = None) -> Matrix:
    """Rows × labels from columns of 0/1, -1/1, true/false or yes/no.

    They are booleans, or with the option `unknown` 1, 0 and `UNKNOWN`.
    """
    labels, example = [], dict[int, tuple[Column, str]]()
    for column in columns:
        values = {}
        for cell in column.distinct:
            code = label_code(cell)
            is_missing = code is None and is_missing_number(cell)
            if is_missing and unknown is None:
                advice = "`unknown` allows it in true labels"
                raise column.fault(cell, f"but a label may not be missing ({advice})")
            if is_missing or (code is not None and code == unknown):
                values[cell] = UNKNOWN
            elif code is None:
                raise column.fault(cell, f"but a label must be {LABEL_VALUES}")
            else:
                values[cell] = int(code == 1)
                example.setdefault(code, (column, cell))
        if isinstance(column.cells, NumberCells) and UNKNOWN not in values.values():
            labels.append((column.cells.values == 1).view(np.int8))
        else:
            labels.append(np.fromiter(map(values.__getitem__, column.cells), dtype=np.int8))
    if 0 in example and -1 in example:
        column, cell = example[-1]
        advice = "use 0/1 or -1/1, or say which is `unknown`"
        raise column.fault(cell, f"but other labels are {shown(example[0][1])}; {advice}")
    Y = np.column_stack(labels)
    return Y.view(bool) if unknown is None else Y
