"""Tables with label columns or one column of tags: CSV and TSV, and what other formats share."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from limo._arrays import Bools, Floats
from limo.datasets.dataset import Dataset
from limo.datasets.options import Labels, Options
from limo.datasets.readers import limits
from limo.datasets.readers.cells import Column, Places, is_missing_number, parse_labels
from limo.datasets.readers.delimited import UNNAMED, Grid, read_columns, read_grid
from limo.datasets.readers.features import encode_features
from limo.datasets.readers.header import require_header
from limo.datasets.readers.nominal import label_code
from limo.datasets.readers.selection import (
    ColumnFinder,
    column_order,
    feature_columns,
    folded,
    label_columns,
    repeated,
    text_columns,
    without_ignored,
)
from limo.datasets.readers.tags import parse_tags
from limo.datasets.readers.text import Notice, listed, place, shown
from limo.datasets.readers.typed import StoredList, as_cells, holds_plain_values, joined

_PANDAS_INDEX = re.compile(r"__index_level_\d+__")
_TOTAL = re.compile(r"((grand |sub)?totals?|sum):?", re.I)


@dataclass(frozen=True)
class Table:
    """The named columns of one file."""

    path: Path
    columns: list[Column]
    delimiter: str = ""
    unnamed_index: Column | None = None
    #: The columns that are a data frame's index, and so no features.
    index_names: Sequence[str] = ()


@dataclass(frozen=True)
class _Unreadable(Column):
    """A column of nested or binary values, which can only be ignored."""

    example: str = ""


def grid_table(grid: Grid, labels: Labels, options: Options) -> Table:
    """The columns of a CSV file or a sheet. With no header, they are named 0, 1, 2 and so on."""
    require_header(grid, labels, options)
    columns, index = read_columns(grid, has_header=options.header is not False)
    if options.header is False:
        columns = [replace(column, name=str(at)) for at, column in enumerate(columns)]
    return Table(grid.path, columns, grid.delimiter, index)


def stored_column(name: str, values: list[Any], places: Places) -> Column:
    """A column of Python's values, from a format that stores their types."""
    cells = as_cells(values)
    if isinstance(cells, tuple):
        for value, cell in zip(values, cells, strict=True):
            if not holds_plain_values(value):
                return _Unreadable(name, cells, places, is_stored=True, example=cell)
    return Column(name, cells, places, is_stored=True)


def stored_table(path: Path, columns: list[Column], index_names: Sequence[str] = ()) -> Table:
    """A table from a format that stores the names of its columns."""
    unnamed = [c for c in columns if UNNAMED.fullmatch(c.name) or _PANDAS_INDEX.fullmatch(c.name)]
    left_out = {column.name for column in unnamed}
    named = [column for column in columns if column.name not in left_out]
    if not named or not named[0].places:
        raise ValueError(f"{path}: it holds no row, or no named column")
    if twice := repeated([column.name for column in named]):
        raise ValueError(f"{path}: two columns are named {shown(twice[0])}")
    return Table(path, named, "", unnamed[0] if unnamed else None, index_names)


def _stacked(tables: list[Table]) -> list[list[Column]]:
    """For each column of the first table, its parts in all the tables."""
    first, *others = tables
    names, parts = [column.name for column in first.columns], [first.columns]
    for table in others:
        order = column_order(first.path, names, table.path, [c.name for c in table.columns])
        parts.append([table.columns[at] for at in order])
    return [list(own) for own in zip(*parts, strict=True)]


def _check_readable(parts: list[Column]) -> None:
    for part in parts:
        if isinstance(part, _Unreadable):
            raise part.fault(part.example, "which is nested or binary; name it in `ignore`")


def _texts(column: Column) -> list[str]:
    for cell in column.cells:
        if isinstance(cell, StoredList):
            raise column.fault(cell, "which is a list, not a text")
    return list(map(str, column.cells))


def _is_binary(column: Column) -> bool:
    return all(label_code(cell) is not None for cell in set(column.cells))


def _no_labels_given(path: Path, columns: list[Column]) -> ValueError:
    binary = [column.name for column in columns if _is_binary(column)]
    hint = f"The binary columns are {listed(binary, 12)}" if binary else "No column is binary"
    return ValueError(
        f"{path}: which columns are the labels? Give `labels`: their names, a glob, "
        f"or the name of a column of tags. {hint}"
    )


def _labels(
    chosen: list[Column], labels: Labels, options: Options, notes: list[str]
) -> tuple[list[str], Bools]:
    named = [labels] if isinstance(labels, str | Path) else labels or []
    if len(chosen) == 1 and [folded(str(name)) for name in named] == [folded(chosen[0].name)]:
        cells = {cell for cell in chosen[0].cells if not is_missing_number(cell)}
        # "1,0" is a list of two tags here, not a number with a decimal comma.
        if options.tag_separator or any("," in c or label_code(c) is None for c in cells):
            return parse_tags(chosen[0], options.tag_separator, notes)
    elif options.tag_separator:
        path = chosen[0].places[0][0]
        raise ValueError(f"{path}: with `tag_separator`, `labels` is the name of one column")
    return [column.name for column in chosen], parse_labels(chosen)


def _note_totals(tables: list[Table], X: Floats, notes: list[str]) -> None:
    start = 0
    for table in tables:
        n_rows, line = len(table.columns[0].cells), table.columns[0].places[-1][1]
        rows, start = X[start : start + n_rows], start + n_rows
        if any(_TOTAL.fullmatch(column.cells[-1]) for column in table.columns):
            sums = np.nansum(rows[:-1], axis=0)
            if not len(sums) or (np.isclose(sums, rows[-1]) & (sums != 0)).any():
                where = f"{place(line)} of {table.path.name}"
                notes.append(Notice(f"{where} looks like a row of totals, but is read as data"))


def as_dataset(
    tables: list[Table], labels: Labels, options: Options, notes: list[str]
) -> tuple[Dataset, list[int]]:
    """Stack tables that have the same columns, and count the rows of each."""
    if any(table.unnamed_index for table in tables):
        notes.append("the unnamed first column was taken as an index and left out")
    path, stacked = tables[0].path, _stacked(tables)
    places = [place for part in stacked[0] for place in part.places]
    columns = [
        replace(parts[0], cells=joined([part.cells for part in parts]), places=places)
        for parts in stacked
    ]
    names = [column.name for column in columns]
    finder = ColumnFinder(path, names)
    chosen = label_columns(path, names, finder, labels, notes)
    if chosen is None:
        raise _no_labels_given(path, columns)
    ignored = finder.select(options.ignore, "ignore")
    declared = finder.select(options.categorical, "categorical")
    chosen = without_ignored(path, chosen, ignored)
    texts = text_columns(path, names, finder.select(options.text, "text"), chosen, ignored)
    for at, name in enumerate(names):
        if name in tables[0].index_names and at not in (*chosen, *ignored, *declared, *texts):
            notes.append(f"{name!r} is the data frame's index, and was left out")
            ignored.append(at)
    features = feature_columns(path, len(names), chosen, ignored, texts)
    for at in (*chosen, *texts, *features):
        _check_readable(stacked[at])
    limits.check_shape(path, len(places), len(features), len(chosen))

    label_names, Y = list[str](), np.zeros((len(places), 0), dtype=bool)
    if chosen:
        label_names, Y = _labels([columns[at] for at in chosen], labels, options, notes)
    sizes = [len(table.columns[0].cells) for table in tables]
    feature_names, X = encode_features(
        [columns[at] for at in features],
        {names[at] for at in declared},
        [(size, table.delimiter) for size, table in zip(sizes, tables, strict=True)],
        options.decimal,
        notes,
    )
    limits.check_shape(path, len(places), len(feature_names), len(label_names))
    _note_totals(tables, X, notes)
    text_of = {names[at]: _texts(columns[at]) for at in texts}
    return Dataset(X, Y.view(np.int8), feature_names, label_names, tuple(notes), text_of), sizes


def read(paths: list[Path], labels: Labels, options: Options) -> tuple[Dataset, list[int]]:
    """Stack delimited files that have the same columns."""
    notes: list[str] = []
    has_texts = bool(options.text)
    grids = [read_grid(path, options.encoding, notes, options.header, has_texts) for path in paths]
    return as_dataset([grid_table(grid, labels, options) for grid in grids], labels, options, notes)
