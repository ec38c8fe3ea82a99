"""A table that holds only labels or scores, beside the columns that name its rows."""

import re
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from limo.datasets.options import Options
from limo.datasets.readers.cells import Column, is_missing_number, is_value, plain_numbers
from limo.datasets.readers.identifiers import counts_rows, names_identifier
from limo.datasets.readers.nominal import label_code
from limo.datasets.readers.selection import ColumnFinder, folded, repeated
from limo.datasets.readers.table import Table
from limo.datasets.readers.text import listed

_WORD = re.compile(r"\w+(?:\.\d+)?")
_PREDICTED = re.compile(r"(?<![a-z])pred(s?(?![a-z])|ict)", re.I)


class LabelTable(NamedTuple):
    path: Path
    columns: list[Column]
    ids: Column | None


def is_default_index(ids: Column) -> bool:
    """Whether this is a data frame's default index, which only counts the lines of its file."""
    return ids.is_unnamed and counts_rows(ids.cells)


def matching_rows(wanted: Column, given: Column) -> list[int]:
    """For each identifier in `wanted`, the row of `given` that has it."""
    for column in (wanted, given):
        if twice := repeated(column.cells):
            raise column.fault(twice[0], "which names more than one row")
    position = {cell: at for at, cell in enumerate(given.cells)}
    if unknown := [cell for cell in wanted.cells if cell not in position]:
        raise wanted.fault(unknown[0], f"which names no row of {given.places[0][0]}")
    return [position[cell] for cell in wanted.cells]


def _holds_words(column: Column) -> bool:
    if plain_numbers(column, ".") is not None:
        return False
    counts = Counter(column.cells)
    present = [cell for cell in counts if not is_missing_number(cell)]
    words = [cell for cell in present if not is_value(cell) and label_code(cell) is None]
    return 2 * sum(map(counts.__getitem__, words)) > sum(map(counts.__getitem__, present))


def _holds_fractions(column: Column) -> bool:
    return any(is_value(cell) and re.search(r"[.,]\d*[1-9]", cell) for cell in column.cells)


def _starts_with_names(table: Table, of_scores: bool) -> bool:
    """Whether the first column names the rows, whatever it is called."""
    first = table.columns[0]
    if of_scores:
        return table.has_header and _holds_words(first)
    return not (first.is_binary or repeated(first.cells) or _holds_fractions(first))


def _has_identifiers_name(column: Column) -> bool:
    """A label may be called "index" or "paid_id", but then holds 0 and 1, or fractions."""
    if not names_identifier(column.name):
        return False
    if column.is_binary:
        return len(column.cells) <= 2 and not repeated(column.cells)
    return not _holds_fractions(column)


def _predicted_tags(path: Path, tags: Column, columns: list[Column]) -> Column:
    """The column with a model's output. The one named `tags` may hold the truth beside it."""
    known, rivals = set(_WORD.findall(" ".join(tags.distinct))), []
    for column in (column for column in columns if column is not tags):
        words = _WORD.findall(" ".join(column.distinct))
        n_fitting = sum(word in known or ("." in word and is_value(word)) for word in words)
        if _PREDICTED.search(column.name) or 2 * n_fitting > len(words):
            rivals.append(column)
    if len(rivals) > 1 or (rivals and not _PREDICTED.search(rivals[0].name)):
        names = listed(column.name for column in (tags, *rivals))
        raise ValueError(f"{path}: {names} may each hold the model's output; keep only that one")
    return rivals[0] if rivals else tags


def label_table(
    table: Table, options: Options, notes: list[str], *, id_name: str = "", role: str = "truth"
) -> LabelTable:
    """The columns of labels or scores, and what names the rows: `id_name`, if a column has it."""
    of_scores = role == "scores"
    finder = ColumnFinder(table.path, [column.name for column in table.columns])
    skipped = {*finder.select(options.ignore, "ignore"), *finder.select(options.text, "text")}
    ids = [c for c in table.columns if c.name in table.index_names or _has_identifiers_name(c)]
    if not ids and _starts_with_names(table, of_scores):
        ids = table.columns[:1]
    columns = [c for at, c in enumerate(table.columns) if at not in skipped and c not in ids]
    if not columns:
        return LabelTable(table.path, table.columns, table.unnamed_index)
    if table.has_header and (of_scores or any(column.is_binary for column in columns)):
        texts = [column for column in columns if _holds_words(column)]
        if texts and len(texts) < len(columns):
            notes += [f"the column {c.name!r} holds text, and is no label" for c in texts]
            columns = [column for column in columns if column not in texts]
    tags = [column for column in columns if re.fullmatch("tags?|labels?", folded(column.name))]
    is_no_label = _holds_words if of_scores else lambda column: not column.is_binary
    if len(tags) == 1 and all(map(is_no_label, columns)):
        own = tags[0] if role == "truth" else _predicted_tags(table.path, tags[0], columns)
        notes += [f"the column {c.name!r} is no label" for c in columns if c is not own]
        columns = [own]
    if not ids:
        return LabelTable(table.path, columns, table.unnamed_index)
    chosen = next((column for column in ids if folded(column.name) == folded(id_name)), ids[0])
    # A missing value turns a data frame's whole numbers into floats.
    cells = tuple(re.sub(r"^(\d+)\.0$", r"\1", cell) for cell in chosen.cells)
    notes.append(f"the column {chosen.name!r} names the rows, and is no label")
    return LabelTable(table.path, columns, replace(chosen, cells=cells))
