"""A table's columns as features: numbers, lists of numbers, and categories."""

import re
from dataclasses import replace

import numpy as np

from limo._arrays import Floats
from limo._memory import require_memory
from limo.datasets.readers import limits
from limo.datasets.readers.cells import (
    MISSING_WORDS,
    Column,
    decimal_mark,
    is_missing_number,
    is_number,
    parse_numbers,
)
from limo.datasets.readers.identifiers import identifier_notice, numbers_identify_rows
from limo.datasets.readers.nominal import encode_nominal, label_code, truth_values
from limo.datasets.readers.selection import folded, note_lookalikes
from limo.datasets.readers.text import listed
from limo.datasets.readers.typed import NumberCells, StoredList, StoredNumber

_ADVICE = "; correct it, or name the column in `categorical`, `text` or `ignore`"
_STARTS_AS_NUMBER = re.compile(r"\W{0,3}\d")
_FEW_CATEGORIES = 20


def _is_numeric(column: Column) -> bool:
    """Whether a column is meant to hold numbers, so that other text in it is a fault."""
    if isinstance(column.cells, NumberCells):
        return True
    if is_number(column.cells[0]) and label_code(column.cells[0]) is None:
        return True
    present = [cell for cell in set(column.cells) if not is_missing_number(cell)]
    if any(map(is_number, present)):
        return all(map(is_number, present)) or truth_values(present) is None
    # Prices, percentages and dates would otherwise become categories unnoticed.
    return all(map(_STARTS_AS_NUMBER.match, present))


def _nominal_feature(column: Column, declared: bool, notes: list[str]) -> tuple[list[str], Floats]:
    missing = ("",) if column.is_stored else ("", "?") if declared else MISSING_WORDS
    categories = sorted(cell for cell in set(column.cells) if cell.lower() not in missing)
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
    codes = np.array([position.get(cell, np.nan) for cell in column.cells], dtype=np.float64)
    names, block = encode_nominal(column.name, categories, codes)
    if names != [column.name]:
        how = "is one-hot encoded" if len(names) > 1 else f"is 1 for {categories[-1]!r}"
        notes.append(f"{column.name!r} {how}; its categories are {listed(categories)}")
        note_lookalikes(f"categories of {column.name!r}", categories, notes)
    return names, block.toarray()


def _holds_lists(column: Column) -> bool:
    if isinstance(column.cells, NumberCells):
        return column.cells.values.ndim > 1
    return column.is_stored and StoredList in set(map(type, column.cells))


def _vectors(column: Column) -> Floats:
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
            raise column.fault(cell, "not a list of numbers; name it in `labels` or `ignore`")
        if len(cell.items) != width:
            raise column.fault(cell, f"but its first list has {width} numbers")
        vectors[row] = [float(item or "nan") for item in cell.items]
        if np.isinf(vectors[row]).any():
            raise column.fault(cell, "but each number must be finite")
    return vectors


def _stored_numbers(column: Column) -> Floats:
    if not isinstance(column.cells, NumberCells):
        for cell in column.cells:
            if not isinstance(cell, StoredNumber) and is_number(cell):
                raise column.fault(cell, f"which is stored as text, not as a number{_ADVICE}")
    return parse_numbers(column, ".", _ADVICE)


def _written_numbers(
    columns: list[Column], parts: list[tuple[int, str]], decimal: str | None, notes: list[str]
) -> dict[str, Floats]:
    values: dict[str, list[Floats]] = {column.name: [] for column in columns}
    start = 0
    # Each file has its own decimal mark.
    for n_rows, delimiter in parts:
        rows = slice(start, start + n_rows)
        places = columns[0].places[rows] if columns else []
        own = [replace(column, cells=column.cells[rows], places=places) for column in columns]
        mark = decimal or decimal_mark(own, delimiter, notes)
        for column in own:
            values[column.name].append(parse_numbers(column, mark, _ADVICE))
        start += n_rows
    return {name: np.concatenate(blocks) for name, blocks in values.items()}


def encode_features(
    columns: list[Column],
    declared: set[str],
    parts: list[tuple[int, str]],
    decimal: str | None,
    notes: list[str],
) -> tuple[list[str], Floats]:
    """Feature names and X. `parts` gives each file's number of rows and its delimiter."""
    vectors = {column.name: _vectors(column) for column in columns if _holds_lists(column)}
    settled = declared | set(vectors) | {c.name for c in columns if c.is_categorical}
    numeric = [column for column in columns if column.name not in settled and _is_numeric(column)]
    numbers = _written_numbers([c for c in numeric if not c.is_stored], parts, decimal, notes)
    numbers |= {column.name: _stored_numbers(column) for column in numeric if column.is_stored}
    names: list[str] = []
    blocks = [np.empty((sum(n_rows for n_rows, _ in parts), 0))]
    for column in columns:
        name = column.name
        if name in vectors:
            block = vectors[name]
            own_names = [f"{name}[{at}]" for at in range(block.shape[1])]
            notes.append(f"{name!r} holds lists of {block.shape[1]:,} numbers, each a feature")
        elif name in numbers:
            own_names, block = [name], numbers[name]
            if folded(name) in ("id", "index") or numbers_identify_rows(name, block):
                notes.append(identifier_notice(name))
        else:
            own_names, block = _nominal_feature(column, name in declared, notes)
        names += own_names
        blocks.append(block)
    return names, np.column_stack(blocks)
