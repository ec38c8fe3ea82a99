"""A table's columns as features: numbers, lists of numbers, and categories."""

import re
from collections import Counter

import numpy as np

from limo._arrays import Floats
from limo._memory import require_memory
from limo.datasets.dataset import Dataset
from limo.datasets.options import Options
from limo.datasets.readers import limits
from limo.datasets.readers.cells import (
    MISSING_WORDS,
    Column,
    decimal_mark,
    is_missing_number,
    is_number,
    parse_numbers,
)
from limo.datasets.readers.identifiers import (
    identifier_note,
    names_identifier,
    numbers_identify_rows,
)
from limo.datasets.readers.nominal import encode_nominal, label_code, truth_values
from limo.datasets.readers.selection import matches, usual_spellings
from limo.datasets.readers.table import Table
from limo.datasets.readers.text import listed
from limo.datasets.readers.typed import NumberCells, StoredList, StoredNumber

_ADVICE = "; correct it, or name the column in `categorical`, `text` or `ignore`"
_LIST_ADVICE = "; name it in `labels` or `ignore`"
_STARTS_AS_NUMBER = re.compile(r"\W{0,3}\d")
_FEW_CATEGORIES = 20


def _is_numeric(column: Column) -> bool:
    """Whether a column is meant to hold numbers, so that other text in it is a fault."""
    if isinstance(column.cells, NumberCells):
        return True
    if is_number(column.cells[0]) and label_code(column.cells[0]) is None:
        return True
    present = [cell for cell in column.distinct if not is_missing_number(cell)]
    if any(map(is_number, present)):
        return all(map(is_number, present)) or truth_values(present) is None
    # Prices, percentages and dates would otherwise become categories unnoticed.
    return all(map(_STARTS_AS_NUMBER.match, present))


def _categories(column: Column, declared: bool, notes: list[str]) -> dict[str, str]:
    """The category of each cell that is not missing."""
    missing = ("",) if column.is_stored else ("", "?") if declared else MISSING_WORDS
    counts = Counter({c: n for c, n in Counter(column.cells).items() if c.lower() not in missing})
    return usual_spellings(f"categories of {column.name!r}", counts, notes)


def _nominal_feature(
    column: Column, category_of: dict[str, str], declared: bool, notes: list[str]
) -> tuple[list[str], Floats]:
    categories = sorted(set(category_of.values()))
    n_rows, path = len(column.cells), column.places[0][0]
    most = min(limits.MAX_CATEGORIES, max(_FEW_CATEGORIES, n_rows // 2))
    if len(categories) > most and not declared:
        raise ValueError(
            f"{path}: the column {column.name!r} has {len(categories):,} different texts in "
            f"{n_rows:,} rows, like an identifier or free text; name it in `text` (--text) if it "
            "is text, in `ignore` to leave it out, or in `categorical` to one-hot encode it"
        )
    if not categories:
        return [column.name], np.full((n_rows, 1), np.nan)
    require_memory(16 * n_rows * len(categories), f"{path}: one-hot encoding {column.name!r}")
    position = {category: at for at, category in enumerate(categories)}
    code_of = {cell: position[category] for cell, category in category_of.items()}
    codes = np.array([code_of.get(cell, np.nan) for cell in column.cells], dtype=np.float64)
    names, block = encode_nominal(column.name, categories, codes)
    if names != [column.name]:
        how = "is one-hot encoded" if len(names) > 1 else f"is 1 for {categories[-1]!r}"
        notes.append(f"{column.name!r} {how}; its categories are {listed(categories)}")
    return names, block.toarray()


def _holds_lists(column: Column) -> bool:
    if isinstance(column.cells, NumberCells):
        return column.cells.values.ndim > 1
    return column.is_stored and StoredList in set(map(type, column.cells))


def vectors_of(column: Column, advice: str) -> Floats:
    """Rows × length from equally long lists of numbers. A missing list is NaN throughout."""
    if isinstance(column.cells, NumberCells):
        return parse_numbers(column, ".")
    width = next(len(cell.items) for cell in column.cells if isinstance(cell, StoredList))
    path = column.places[0][0]
    require_memory(8 * len(column.cells) * width, f"{path}: holding {column.name!r}")
    vectors = np.full((len(column.cells), width), np.nan)
    for row, cell in enumerate(column.cells):
        if not cell:
            continue
        if not isinstance(cell, StoredList) or any(
            item and not isinstance(item, StoredNumber) for item in cell.items
        ):
            raise column.fault(cell, f"not a list of numbers{advice}")
        if len(cell.items) != width:
            raise column.fault(cell, f"but its first list has {width} numbers")
        vectors[row] = [float(item or "nan") for item in cell.items]
        if np.isinf(vectors[row]).any():
            raise column.fault(cell, "but each number must be finite")
    return vectors


def _stored_numbers(column: Column, advice: str) -> Floats:
    if _holds_lists(column):
        return vectors_of(column, _LIST_ADVICE)
    if not isinstance(column.cells, NumberCells):
        for cell in column.cells:
            if not isinstance(cell, StoredNumber) and is_number(cell):
                raise column.fault(cell, f"which is stored as text, not as a number{advice}")
    return parse_numbers(column, ".", advice)


def parse_number_columns(
    columns: list[Column], tables: list[Table], decimal: str | None, advice: str, notes: list[str]
) -> dict[str, Floats]:
    """The numbers of each column, whose rows come from `tables`.

    `advice` ends the error about a cell that is no number.
    """
    written = {column: list[Floats]() for column in columns if not column.is_stored}
    start = 0
    # Each file has its own decimal mark.
    for table in tables:
        own = [column.rows(slice(start, start + len(table))) for column in written]
        mark = decimal or decimal_mark(own, table.delimiter, notes)
        for column, blocks in zip(own, written.values(), strict=True):
            blocks.append(parse_numbers(column, mark, advice))
        start += len(table)
    numbers = {c.name: np.concatenate(own) if own[1:] else own[0] for c, own in written.items()}
    return numbers | {c.name: _stored_numbers(c, advice) for c in columns if c.is_stored}


def _is_named_identifier(column: Column) -> bool:
    """Whether a column has an identifier's name and holds words, which may include numbers."""
    if not names_identifier(column.name) or isinstance(column.cells, NumberCells):
        return False
    cells = column.distinct
    return len(cells) > 2 and not all(is_number(c) or is_missing_number(c) for c in cells)


def encode_features(
    columns: list[Column],
    tables: list[Table],
    declared: set[str],
    options: Options,
    notes: list[str],
) -> Dataset:
    """A dataset with features and no labels. Identifiers are left out."""
    wanted = declared | {c.name for c in columns if options.keep and matches(c.name, options.keep)}
    named_ids = {c.name for c in columns if c.name not in wanted and _is_named_identifier(c)}
    nominal = declared | named_ids | {c.name for c in columns if c.is_categorical}
    numeric = [c for c in columns if _holds_lists(c) or (c.name not in nominal and _is_numeric(c))]
    numbers = parse_number_columns(numeric, tables, options.decimal, _ADVICE, notes)
    names: list[str] = []
    blocks, categories, identifiers = [np.empty((0, sum(map(len, tables))))], {}, {}
    for column in columns:
        name, block = column.name, numbers.get(column.name)
        may_identify = block is not None and block.ndim == 1 and name not in wanted
        if name in named_ids or (may_identify and numbers_identify_rows(name, numbers[name])):
            notes.append(identifier_note(name))
            identifiers[name] = list(map(str, column.cells))
            continue
        if block is None:
            category_of = _categories(column, name in declared, notes)
            own_names, block = _nominal_feature(column, category_of, name in wanted, notes)
            categories[name] = sorted(set(category_of.values()))
        elif block.ndim > 1:
            own_names = [f"{name}[{at}]" for at in range(block.shape[1])]
            notes.append(f"{name!r} holds lists of {block.shape[1]:,} numbers, each a feature")
        else:
            own_names = [name]
        names += own_names
        blocks.append(block.T)
    # Stacking rows and turning them round is much faster than stacking columns.
    X = np.vstack(blocks).T
    no_labels = np.zeros((len(X), 0), dtype=np.int8)
    return Dataset(X, no_labels, names, [], categories=categories, identifiers=identifiers)
