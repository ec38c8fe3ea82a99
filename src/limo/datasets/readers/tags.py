"""Labels given as one column of delimited tags."""

import re

import numpy as np

from limo._arrays import Bools
from limo.datasets.readers import limits
from limo.datasets.readers.cells import MISSING_WORDS, Column
from limo.datasets.readers.nominal import label_code
from limo.datasets.readers.selection import note_lookalikes
from limo.datasets.readers.text import Notice, listed
from limo.datasets.readers.typed import StoredList

_SEPARATORS = "|;,\t\n"
_QUOTED_TAG = re.compile(r"""'([^'\\]*)'|"([^"\\]*)\"""")
_BRACKETS = ("[]", "()", "{}")


def _is_list(cell: str) -> bool:
    return cell[:1] + cell[-1:] in _BRACKETS or cell == "set()"


def _list_items(column: Column, cell: str) -> list[str]:
    """The items of a list, as Python, NumPy or JSON write it."""
    if isinstance(cell, StoredList):
        if "" in cell.items:
            raise column.fault(cell, "but a label may not be missing or empty")
        return cell.items
    inside = "" if cell == "set()" else cell[1:-1]
    if "'" not in inside and '"' not in inside:
        numbers = re.fullmatch(r"[\d\s]*|(\s*+[01]\.0*+)+\s*", inside)
        return inside.split() if numbers else inside.split(",")
    if _QUOTED_TAG.sub("", inside).strip(", \n"):
        raise column.fault(cell, "which is not a plain list of quoted tags")
    return [single or double for single, double in _QUOTED_TAG.findall(inside)]


def _separator(column: Column, cells: list[str]) -> str | None:
    used = [mark for mark in _SEPARATORS if any(mark in cell for cell in cells)]
    if len(used) > 1:
        cell = next(cell for cell in cells if used[1] in cell)
        raise column.fault(cell, f"and tags may be split by {listed(used)}; give `tag_separator`")
    if used:
        return used[0]
    alone = set(cells)
    for mark in " /+&:":
        joined = [cell for cell in cells if mark in cell]
        # "rock pop" is two tags if each also occurs elsewhere; "hip hop" may well be one.
        pieces = [{piece for piece in cell.split(mark) if piece} for cell in joined]
        if mark == " " and any(words <= alone for words in pieces):
            return mark
        if joined and (mark == " " or any(words & alone for words in pieces)):
            cause = f"which may be one tag or several; set `tag_separator` to {mark!r}"
            raise column.fault(joined[0], f"{cause}, or to '|' to keep it whole")
    return None


def _indicators(column: Column, items: dict[str, list[str]]) -> Bools | None:
    """Rows × labels, if each list has a 0 or a 1 for every label rather than naming tags."""
    codes = {cell: [label_code(item.strip()) for item in own] for cell, own in items.items()}
    values = {code for own in codes.values() for code in own}
    if not (values <= {0, 1} or values <= {-1, 1}):
        return None
    width = len(next(iter(codes.values()), []))
    uneven = [cell for cell in column.cells if len(codes.get(cell, ())) != width]
    if uneven and any(len(own) > len(set(own)) for own in codes.values()):
        raise column.fault(uneven[0], f"but the first list has a 0 or a 1 for {width} labels")
    if uneven or width < 2:
        return None
    return np.array([codes[cell] for cell in column.cells]) == 1


def _check_cells(column: Column, cells: list[str], are_stored: bool) -> None:
    for cell in column.cells if are_stored else ():
        if not isinstance(cell, StoredList):
            raise column.fault(cell, "but other rows hold lists; an empty list means no tag")
    for cell in cells:
        if cell.lower() in MISSING_WORDS:
            raise column.fault(cell, "but labels may not be missing; an empty cell means no tag")


def parse_tags(column: Column, separator: str | None, notes: list[str]) -> tuple[list[str], Bools]:
    """The sorted tags, and rows × tags. An empty cell is a row with no label."""
    cells = [cell for cell in dict.fromkeys(column.cells) if cell]
    are_stored = any(isinstance(cell, StoredList) for cell in cells)
    _check_cells(column, cells, are_stored)
    if are_stored or (separator is None and all(map(_is_list, cells))):
        pieces, how = {cell: _list_items(column, cell) for cell in cells}, "lists of tags"
        if (relevant := _indicators(column, pieces)) is not None:
            notes.append(f"the column {column.name!r} holds lists with a 0 or a 1 for each label")
            return [str(at) for at in range(relevant.shape[1])], relevant
    elif separator := separator or _separator(column, cells):
        pieces = {cell: cell.split(separator) for cell in cells}
        how = f"tags separated by {separator!r}"
    else:
        pieces, how = {cell: [cell] for cell in cells}, "single tags"
        notes.append(Notice(f"no row of {column.name!r} has two tags (`tag_separator`)"))
    tags_of = {cell: set(map(str.strip, tags)) - {""} for cell, tags in pieces.items()}
    names = sorted(set().union(*tags_of.values()))
    path = column.places[0][0]
    if not names:
        raise ValueError(f"{path}: the column {column.name!r} holds no tag")
    if all(name.isdecimal() for name in names):
        names.sort(key=lambda name: (len(name), name))
    notes.append(f"the column {column.name!r} holds {how}")
    note_lookalikes("tags", names, notes)
    limits.check_shape(path, len(column.cells), 0, len(names))
    position = {name: at for at, name in enumerate(names)}
    Y = np.zeros((len(column.cells), len(names)), dtype=bool)
    for row, cell in enumerate(column.cells):
        Y[row, [position[tag] for tag in tags_of.get(cell, ())]] = True
    return names, Y
