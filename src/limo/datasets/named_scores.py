"""Scores that each row gives with the names of their labels, as Hugging Face's pipelines do."""

import math
import re
from itertools import chain, zip_longest
from typing import Any

import numpy as np

from limo._memory import require_memory
from limo.datasets.readers.cells import Column
from limo.datasets.readers.selection import repeated
from limo.datasets.readers.table import Table
from limo.datasets.readers.tags import parsed_cell, sorted_tags
from limo.datasets.readers.text import listed
from limo.datasets.readers.typed import NumberCells, as_cell


def _without_numpy(cell: str) -> str:
    """NumPy writes a list as [0.9 0.1], or as [np.float32(0.9), np.float32(0.1)]."""
    if re.fullmatch(r"\[[-+.\de\s]+\]", cell):
        return f"[{','.join(cell[1:-1].split())}]"
    return re.sub(r"np\.\w+\(([^()]*)\)", r"\1", cell)


def _lists(column: Column) -> list[list[Any]]:
    """Each row's list, if the column holds lists. An object is a list of its keys and values."""
    rows: list[Any] = []
    for cell in column.cells:
        value = parsed_cell(_without_numpy(cell)) if cell.startswith(("[", "{")) else None
        if isinstance(value, dict) and value.keys() == {"label", "score"}:
            value = [value]
        if cell and not isinstance(value, list | dict):
            return []
        rows.append(list(value.items()) if isinstance(value, dict) else value or [])
    return rows


def _as_pair(item: Any) -> Any:
    return (item.get("label"), item.get("score")) if isinstance(item, dict) else item


def _is_score(value: Any) -> bool:
    return isinstance(value, int | float) and value < math.inf  # NaN is not less.


def _are_names(rows: list[list[Any]], scores: list[list[Any]]) -> bool:
    """Whether lists name the labels of `scores`. The true tags of a row seldom fit as well."""
    items = [item for row in rows for item in row]
    if not all(isinstance(item, str | int) for item in items) or set(items) <= {-1, 0, 1}:
        return False
    return 2 * sum(len(a) == len(b) for a, b in zip(rows, scores, strict=True)) > len(rows)


def _pairs(table: Table) -> tuple[list[Column], list[list[Any]]]:
    """The columns that hold named scores, if any do, and each row's pairs of name and score."""
    lists = {column: rows for column in table.columns if any(rows := _lists(column))}
    found = []
    for column, rows in lists.items():
        pairs = [list(map(_as_pair, row)) for row in rows]
        if all(isinstance(pair, list | tuple) and len(pair) == 2 for row in pairs for pair in row):
            found.append(([column], pairs))
        elif any(isinstance(item, float) for row in rows for item in row):
            for other in (other for other in lists if _are_names(lists[other], rows)):
                pairs = [list(zip_longest(*both)) for both in zip(lists[other], rows, strict=True)]
                found.append(([column, other], pairs))
    if len(found) > 1 and all(len(row) <= 1 for _, pairs in found for row in pairs):
        # A data frame made of a pipeline's output has one pair in each cell.
        rows = [list(chain(*cells)) for cells in zip(*(pairs for _, pairs in found), strict=True)]
        return found[0][0], rows
    if len(found) > 1:
        names = listed(dict.fromkeys(column.name for used, _ in found for column in used))
        raise ValueError(f"{table.path}: {names} give scores in several ways; remove all but one")
    return found[0] if found else ([], [])


def named_scores(table: Table, true_names: list[str]) -> list[Column]:
    """A column for each label that a row names. It ranks last in the rows that do not."""
    used, rows = _pairs(table)
    for at, row in enumerate(rows):
        is_sound = all(name is not None and _is_score(score) for name, score in row)
        if not is_sound or repeated([as_cell(name) for name, _ in row]):
            cause = "but each label needs one name and one finite score"
            raise used[0].fault(used[0].cells[at], cause)
    # A model without names for its labels calls them LABEL_0, LABEL_1 and so on.
    prefix = "" if any(name.upper().startswith("LABEL_") for name in true_names) else "LABEL_"
    rows = [[(re.sub(rf"^{prefix}(?=\d+$)", "", as_cell(n)), s) for n, s in row] for row in rows]
    orders = {tuple(name for name, _ in row) for row in rows}
    names = sorted_tags(chain(*orders))
    if len(orders) == 1 < len(rows) and not all(map(str.isdecimal, names)):
        names = list(orders.pop())  # The model's own order, as in a header.
    require_memory(24 * len(rows) * len(names), f"{table.path}: scores of {len(names):,} labels")
    scores = {name: np.full(len(rows), -np.inf) for name in names}
    for at, row in enumerate(rows):
        for name, score in row:
            scores[name][at] = score
    return [Column(name, NumberCells(own), used[0].places) for name, own in scores.items()]
