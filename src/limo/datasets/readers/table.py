"""The one reader of tables: data, truth, scores, label files and new rows all come through it."""

import json
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from limo._deferred import Deferred
from limo.datasets.options import Labels, Options
from limo.datasets.readers.cells import Column, is_number, parse_numbers
from limo.datasets.readers.delimited import read_grid
from limo.datasets.readers.excel import read_sheet
from limo.datasets.readers.grid import UNNAMED, Grid, read_columns, without_title
from limo.datasets.readers.registry import format_by_suffix
from limo.datasets.readers.selection import as_patterns, column_order, folded, repeated
from limo.datasets.readers.text import Places, place, shown
from limo.datasets.readers.typed import NumberCells, as_cell, holds_plain_values, joined

_PANDAS_INDEX = re.compile(r"__index_level_\d+__")
_TOTAL = re.compile(
    r"((grand |sub)?totals?|sum|summe|gesamt|somme|totale|totaal|suma|合计|合計|итого"
    r"|(?P<mean>mean|average|avg)):?",
    re.I,
)
_FEWEST_SUMMED_ROWS = 10


@dataclass(frozen=True)
class Table:
    """The named columns of one file."""

    path: Path
    columns: list[Column]
    delimiter: str = ""
    unnamed_index: Column | None = None
    #: The columns that are a data frame's index, and so no features.
    index_names: Sequence[str] = ()
    has_header: bool = True

    def __len__(self) -> int:
        return len(self.columns[0].cells)


def stored_column(name: str, values: list[Any], places: Places) -> Column:
    """A column of Python's values, from a format that stores their types."""
    rows = values if set(map(type, values)) == {list} else [values]
    kinds = {type(item) for row in rows for item in row}
    if float in kinds and kinds <= {int, float} and len(set(map(len, rows))) == 1:
        numbers = np.array(values)
        if numbers.dtype == np.float64:
            return Column(name, NumberCells(numbers), places, is_stored=True)
    cells = tuple(map(as_cell, values))
    nested = (as_cell(value) for value in values if not holds_plain_values(value))
    return Column(name, cells, places, is_stored=True, nested_cell=next(nested, ""))


def stored_table(path: Path, columns: list[Column], index_names: Sequence[str] = ()) -> Table:
    """A table from a format that stores the names of its columns."""
    unnamed = [c for c in columns if UNNAMED.fullmatch(c.name) or _PANDAS_INDEX.fullmatch(c.name)]
    named = [column for column in columns if column not in unnamed]
    if not named or not named[0].places:
        raise ValueError(f"{path}: it holds no row, or no named column")
    if twice := repeated([column.name for column in named]):
        raise ValueError(f"{path}: two columns are named {shown(twice[0])}")
    index = replace(unnamed[0], is_unnamed=True) if unnamed else None
    return Table(path, named, "", index, index_names)


def _with_object_whole(table: Table, name: str) -> Table:
    """The columns `name.key` of a nested object as one column `name`, whose keys are tags."""
    inner = [column for column in table.columns if column.name.startswith(f"{name}.")]
    if not inner or any(column.name == name for column in table.columns):
        return table
    keys = [column.name.removeprefix(f"{name}.") for column in inner]
    rows = zip(*(column.cells for column in inner), strict=True)
    cells = [json.dumps({k: v for k, v in zip(keys, row, strict=True) if v}) for row in rows]
    others = [column for column in table.columns if column not in inner]
    return replace(table, columns=[*others, Column(name, cells, inner[0].places)])


def read_table(
    path: Path,
    options: Options,
    notes: list[str],
    has_header: Callable[[Grid], bool],
    labels: Labels = None,
) -> Table:
    """A CSV, JSON, Parquet or Excel table.

    `has_header` judges a CSV file's first row, unless the option `header` says what it is.
    A last column that `labels` names may hold tags that run on into further cells.
    """
    format = options.format or format_by_suffix(path)
    if format in ("json", "parquet"):
        module = "json_rows" if format == "json" else format
        table = Deferred(f"limo.datasets.readers.{module}:read_table")(path, options, notes)
        return _with_object_whole(table, labels) if isinstance(labels, str) else table
    grid = (read_sheet if format == "excel" else read_grid)(path, options, notes)
    if not grid.lines:
        raise ValueError(f"{path}: every cell is empty")
    tags = [folded(name) for name in as_patterns(labels)] if labels else ["tags", "labels"]
    if options.header is not False:
        grid = without_title(grid, tags, notes)
    is_named = has_header(grid) if options.header is None else options.header
    columns, index = read_columns(grid, is_named, tags, options, notes)
    return Table(path, columns, grid.delimiter, index, has_header=is_named)


def _sums_up(column: Column, of_mean: bool) -> bool | None:
    """Whether the last number is the sum or the mean of the others. None if it cannot tell."""
    for mark in ".,":
        with suppress(ValueError):
            values = parse_numbers(column, mark)
            if values.ndim > 1 or np.isnan(values[-1]) or not np.nansum(values[:-1]):
                return None
            expected = (np.nanmean if of_mean else np.nansum)(values[:-1])
            return bool(np.isclose(values[-1], expected, rtol=0.002))
    return None


def _ends_in_totals(table: Table) -> bool:
    columns = table.columns + ([table.unnamed_index] if table.unnamed_index else [])
    last, n_rows = [column.cells[-1] for column in columns], len(table)
    words = [word for word in map(_TOTAL.fullmatch, last) if word]
    numbers = (column for column, cell in zip(columns, last, strict=True) if is_number(cell))
    if words and n_rows > 1:
        # A row that has nothing but the word is no example either.
        verdicts = [_sums_up(column, bool(words[0]["mean"])) for column in numbers]
        return any(verdicts) or (len(columns) > 2 and sum(map(bool, last)) == 1)
    # Without the word, all its numbers must be sums.
    n_sums = 0
    for column in numbers if n_rows > _FEWEST_SUMMED_ROWS else ():
        if (verdict := _sums_up(column, of_mean=False)) is False:
            return False
        n_sums += bool(verdict)
    return n_sums > 1


def without_totals(table: Table, notes: list[str]) -> Table:
    """`table` without a last row of totals or of means."""
    if not _ends_in_totals(table):
        return table
    where = f"{place(table.columns[0].places[-1][1])} of {table.path.name}"
    notes.append(f"{where} is a row of totals, and was left out")
    index = table.unnamed_index and table.unnamed_index.rows(slice(-1))
    columns = [column.rows(slice(-1)) for column in table.columns]
    return without_totals(replace(table, columns=columns, unnamed_index=index), notes)


def stacked_columns(tables: list[Table]) -> list[Column]:
    """Each column of the first table, followed by its cells in the others."""
    first, *others = tables
    names, parts = [column.name for column in first.columns], [first.columns]
    for table in others:
        order = column_order(first.path, names, table.path, [c.name for c in table.columns])
        parts.append([table.columns[at] for at in order])
    places = [place for table in tables for place in table.columns[0].places]
    stacked = []
    for own in zip(*parts, strict=True):
        cells, nested = joined([part.cells for part in own]), max(part.nested_cell for part in own)
        stacked.append(replace(own[0], cells=cells, places=places, nested_cell=nested))
    return stacked
