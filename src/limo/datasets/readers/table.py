"""CSV and TSV, with label columns or one column of tags."""

import re
from itertools import accumulate, chain, pairwise
from pathlib import Path

import numpy as np

from limo._arrays import Bools, Floats
from limo._memory import require_memory
from limo.datasets.dataset import Dataset
from limo.datasets.options import Labels, Options
from limo.datasets.readers import limits
from limo.datasets.readers.cells import (
    MISSING_WORDS,
    Column,
    decimal_mark,
    is_missing_number,
    is_number,
    parse_labels,
    parse_numbers,
)
from limo.datasets.readers.delimited import Grid, read_columns, read_grid
from limo.datasets.readers.nominal import encode_nominal, label_code, truth_values
from limo.datasets.readers.selection import (
    ColumnFinder,
    column_order,
    feature_columns,
    folded,
    label_columns,
    note_lookalikes,
    repeated,
)
from limo.datasets.readers.tags import parse_tags
from limo.datasets.readers.text import Notice, bad_line, listed

_ADVICE = "; correct it, or name the column in `categorical` or `ignore`"
_STARTS_AS_NUMBER = re.compile(r"\W{0,3}\d")
_FEW_CATEGORIES = 20


def _named_columns(grid: Grid, notes: list[str]) -> list[Column]:
    header = grid.records[0]
    if all(map(is_number, header.cells)) and repeated(header.cells):
        raise bad_line(grid.path, header.line, "expected a header of column names, not numbers")
    columns, index = read_columns(grid, has_header=True)
    if index:
        notes.append("the unnamed first column was taken as an index and left out")
    return columns


def _stacked(grids: list[Grid], notes: list[str]) -> list[Column]:
    first, *others = (_named_columns(grid, notes) for grid in grids)
    names, parts = [column.name for column in first], [first]
    for grid, part in zip(grids[1:], others, strict=True):
        order = column_order(grids[0].path, names, grid.path, [column.name for column in part])
        parts.append([part[at] for at in order])
    places = [place for part in parts for place in part[0].places]
    return [
        Column(name, tuple(chain.from_iterable(part[at].cells for part in parts)), places)
        for at, name in enumerate(names)
    ]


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


def _is_numeric(column: Column) -> bool:
    """Whether a column is meant to hold numbers, so that other text in it is a fault."""
    if is_number(column.cells[0]) and label_code(column.cells[0]) is None:
        return True
    present = [cell for cell in set(column.cells) if not is_missing_number(cell)]
    if any(map(is_number, present)):
        return all(map(is_number, present)) or truth_values(present) is None
    # Prices, percentages and dates would otherwise become categories unnoticed.
    return all(map(_STARTS_AS_NUMBER.match, present))


def _nominal_feature(column: Column, declared: bool, notes: list[str]) -> tuple[list[str], Floats]:
    missing = ("", "?") if declared else MISSING_WORDS
    categories = sorted(cell for cell in set(column.cells) if cell.lower() not in missing)
    n_rows, path = len(column.cells), column.places[0][0]
    most = min(limits.MAX_CATEGORIES, max(_FEW_CATEGORIES, n_rows // 2))
    if len(categories) > most and not declared:
        raise ValueError(
            f"{path}: the column {column.name!r} has {len(categories):,} different texts in "
            f"{n_rows:,} rows, like an identifier or free text; name it in `ignore`, "
            "or in `categorical` to one-hot encode it"
        )
    if not categories:
        return [column.name], np.full((n_rows, 1), np.nan)
    require_memory(16 * n_rows * len(categories), f"{path}: one-hot encoding {column.name!r}")
    position = {category: at for at, category in enumerate(categories)}
    codes = np.array([position.get(cell, np.nan) for cell in column.cells], dtype=np.float64)
    names, block = encode_nominal(column.name, categories, codes)
    if names != [column.name]:
        how = "is one-hot encoded" if len(names) > 1 else f"is 1 for {categories[-1]!r}"
        notes.append(f"{column.name!r} {how}; its categories are {listed(categories)}")
        note_lookalikes(f"categories of {column.name!r}", categories, notes)
    return names, block.toarray()


def _numeric_features(
    columns: list[Column], grids: list[Grid], decimal: str | None, notes: list[str]
) -> dict[str, Floats]:
    values: dict[str, list[Floats]] = {column.name: [] for column in columns}
    bounds = pairwise(accumulate((len(grid.records) - 1 for grid in grids), initial=0))
    # Each file has its own decimal mark.
    for grid, (start, stop) in zip(grids, bounds, strict=True):
        places = columns[0].places[start:stop] if columns else []
        own = [Column(column.name, column.cells[start:stop], places) for column in columns]
        mark = decimal or decimal_mark(own, grid.delimiter, notes)
        for column in own:
            values[column.name].append(parse_numbers(column, mark, _ADVICE))
    return {name: np.concatenate(parts) for name, parts in values.items()}


def _looks_like_identifier(name: str, values: Floats) -> bool:
    counts_rows = len(values) > _FEW_CATEGORIES and bool((np.diff(values) == 1).all())
    return counts_rows or folded(name) in ("id", "index")


def read(paths: list[Path], labels: Labels, options: Options) -> tuple[Dataset, list[int]]:
    """Stack delimited files that have the same columns."""
    notes: list[str] = []
    grids = [read_grid(path, options.encoding, notes) for path in paths]
    path, columns = paths[0], _stacked(grids, notes)
    names = [column.name for column in columns]
    finder = ColumnFinder(path, names)
    chosen = label_columns(path, names, finder, labels, notes)
    if chosen is None:
        raise _no_labels_given(path, columns)
    ignored = finder.select(options.ignore, "ignore")
    declared = {names[at] for at in finder.select(options.categorical, "categorical")}
    chosen = [at for at in chosen if at not in ignored]
    features = [columns[at] for at in feature_columns(path, len(names), chosen, ignored)]
    limits.check_shape(path, len(columns[0].cells), len(features), len(chosen))
    label_names, Y = _labels([columns[at] for at in chosen], labels, options, notes)

    numeric = [column for column in features if column.name not in declared and _is_numeric(column)]
    numbers = _numeric_features(numeric, grids, options.decimal, notes)
    feature_names, blocks = [], []
    for column in features:
        if column.name in numbers:
            own_names, block = [column.name], numbers[column.name]
            if _looks_like_identifier(column.name, block):
                notice = f"{column.name!r} looks like an identifier but is a feature (`ignore`)"
                notes.append(Notice(notice))
        else:
            own_names, block = _nominal_feature(column, column.name in declared, notes)
        feature_names += own_names
        blocks.append(block)
    dataset = Dataset(
        np.column_stack(blocks), Y.view(np.int8), feature_names, label_names, tuple(notes)
    )
    return dataset, [len(grid.records) - 1 for grid in grids]
