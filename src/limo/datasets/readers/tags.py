"""A table's labels: a column for each, a column of tags, or several columns with one tag each."""

import ast
import json
import re
import warnings
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path

import numpy as np

from limo._arrays import Bools, Matrix
from limo.datasets.dataset import UNKNOWN
from limo.datasets.options import Options
from limo.datasets.readers import limits
from limo.datasets.readers.cells import (
    MISSING_WORDS,
    Column,
    is_missing_number,
    is_value,
    parse_labels,
)
from limo.datasets.readers.nominal import LABEL_VALUES, label_code
from limo.datasets.readers.selection import repeated, usual_spellings
from limo.datasets.readers.text import Notice, listed
from limo.datasets.readers.typed import NumberCells, StoredList, as_cell, holds_plain_values

# Each separator, with its forms in Chinese, Japanese and Arabic.
_SEPARATORS = {"|": "[|｜]", ";": "[;；]", ",": "[,，、،]", "\t": "\t", "\n": "\n"}
# The # that ends a tag such as c# separates nothing.
_HASH = r"#(?=\w)|\s#\s"
# These may as well be part of a tag, as in "hip hop" or "r&b".
_DOUBTFUL_SEPARATORS = {"#": _HASH, "/": "/", "+": r"\+(?=\s*\w)", "&": "&", ":": ":", " ": " "}
_IN_ANGLES = re.compile(r"(<[^<>]+>\s*)+")
_BRACKETS = ("[]", "()", "{}")
_CODE = re.compile(r"""[\[({]\s*[\[({'"]|\[.*\w\(|[\w.]+\(\s*[\[{'"]|\[[^\]]*$|set\(\)""", re.S)
_QUOTED = r"""(?:'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+")"""


def parsed_cell(cell: str) -> object:
    """A cell as JSON or as Python, or None if it is neither."""
    with suppress(ValueError, RecursionError):
        return json.loads(cell)
    # NumPy prints ['a' 'b'], which Python would read as ['ab'].
    with_commas = re.sub(rf"({_QUOTED})(\s+(?=['\"]))?", lambda m: m[1] + "," * bool(m[2]), cell)
    with (
        suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError),
        warnings.catch_warnings(action="ignore"),
    ):
        return ast.literal_eval(with_commas)
    return None


def _list_items(column: Column, cell: str) -> list[str]:
    """The items of a list, as Python, NumPy or JSON write it."""
    inside = cell[1:-1]
    if isinstance(cell, StoredList):
        items = cell.items
    elif cell[:1] + cell[-1:] in _BRACKETS and not re.search(r"""['"()\[\]{}]""", inside):
        # Without quotes, as in [0 1 0] or {rock,pop}. A number keeps its spelling.
        if "," not in inside and all(map(is_value, inside.split())):
            return inside.split()
        return inside.split(",")
    else:
        found = parsed_cell(cell)
        if isinstance(found, dict) and list(found) == ["choices"]:
            found = found["choices"]
        if not isinstance(found, list | tuple | set) or not holds_plain_values(list(found)):
            cause = "which looks like code, but is no plain list of tags in JSON or Python"
            raise column.fault(cell, f"{cause}; write it as ['a', 'b'], as tolist() does")
        items = [as_cell(item) for item in found]
    present = [item for item in items if not is_missing_number(item)]
    if len(items) > 1 and all(label_code(item) is not None for item in present):
        # Among 0s and 1s, a gap is an unknown label.
        return [item if item in present else _UnknownTag() for item in items]
    if "" in items:
        raise column.fault(cell, "but a label may not be missing or empty")
    return items


class _UnknownTag(str):
    """The key of an object whose value stands for an unknown label, or a gap in a list."""


def _object_keys(
    column: Column, cells: list[str], unknown: int | str | None, notes: list[str]
) -> dict[str, list[str]] | None:
    """Each cell's tags, if all are objects such as {'a': 1, 'b': 0} or {'a': 87.5}."""
    codes: dict[str, dict[str, int | None]] = {}
    for cell in cells:
        found = parsed_cell(cell) if cell[0] == "{" else None
        if not isinstance(found, dict) or not holds_plain_values(list(found.values())):
            return None
        codes[cell] = {as_cell(key): label_code(as_cell(value)) for key, value in found.items()}
    values = {code for own in codes.values() for code in own.values()}
    if None not in values:
        if {0, -1} <= values and unknown not in (0, -1):
            raise column.fault(cells[0], "and the values hold 0 and -1; say which is `unknown`")
        kinds = {1: str, unknown: _UnknownTag}
        return {
            cell: [kinds[code](key) for key, code in own.items() if code in kinds]
            for cell, own in codes.items()
        }
    if len({frozenset(own) for own in codes.values()}) == 1:
        cause = f"and all rows have these keys; make each value {LABEL_VALUES}"
        raise column.fault(cells[0], cause)
    note = f"each key in {column.name!r} is a tag, whatever its value"
    notes.append(note if values <= {None, 1} else Notice(f"{note}, even if that is 0"))
    return {cell: list(own) for cell, own in codes.items()}


def _lists(column: Column, cells: list[str], separator: str | None) -> dict[str, list[str]] | None:
    """Each cell's items, if the column holds lists. Among them, a plain cell is one tag."""
    lists: set[str] = {cell for cell in cells if isinstance(cell, StoredList)}
    if lists and "" in column.cells:
        raise column.fault("", "but other rows hold lists; an empty list means no tag")
    if not lists and separator is None:
        bracketed = {cell for cell in cells if cell[:1] + cell[-1:] in _BRACKETS}
        lists = {cell for cell in cells if _CODE.match(cell)}
        has_clear_list = any("," in cell or cell == "[]" for cell in bracketed)
        if lists or has_clear_list or len(bracketed) == len(cells):
            lists |= bracketed
    if not lists:
        return None
    for cell in cells:
        if cell not in lists and any(re.search(form, cell) for form in _SEPARATORS.values()):
            raise column.fault(cell, "but other rows hold lists; make it a list too")
    return {cell: _list_items(column, cell) if cell in lists else [cell] for cell in cells}


def _split(cell: str, pattern: str) -> list[str]:
    return [piece.strip() for piece in re.split(pattern, cell) if piece.strip()]


def _separator(column: Column, cells: list[str]) -> str | None:
    found = {
        mark: next(filter(re.compile(form).search, cells), "") for mark, form in _SEPARATORS.items()
    }
    used = [mark for mark, cell in found.items() if cell]
    if len(used) > 1:
        marks = listed(re.findall(_SEPARATORS[mark], found[mark])[0] for mark in used)
        cause = f"and tags may be split by {marks}; give `tag_separator` if only one does so"
        raise column.fault(found[used[1]], cause)
    if used:
        return used[0]
    alone = {*cells, *(cell.removeprefix("#") for cell in cells)}
    joined = {
        mark: {cell: set(tags) for cell in cells if len(tags := _split(cell, form)) > 1}
        for mark, form in _DOUBTFUL_SEPARATORS.items()
    }
    # "rock pop" is two tags if each also occurs alone; "hip hop" may well be one.
    for mark in " #":
        if any(tags <= alone for tags in joined[mark].values()):
            return mark
    for mark, own in joined.items():
        if own and (mark in " #" or any(tags & alone for tags in own.values())):
            cause = f"which may be one tag or several; set `tag_separator` to {mark!r}"
            raise column.fault(next(iter(own)), f"{cause}, or to '|' to keep it whole")
    return None


def _are_indicators(column: Column, items: dict[str, list[str]]) -> bool:
    """Whether each list has a 0 or a 1 for every label, rather than naming tags."""
    values = {item.strip() for own in items.values() for item in own}
    codes = {label_code(value) for value in values if not is_missing_number(value)}
    width = len(next(iter(items.values()), []))
    uneven = [cell for cell in column.cells if len(items.get(cell, ())) != width]
    repeats = any(own.count(code) > 1 for own in items.values() for code in ("0", "1", "-1"))
    if None in codes or not codes:
        # Among 0s and 1s, any other value is a fault, and makes no tags of them.
        return repeats and not uneven
    if uneven and any(len(own) > len(set(own)) for own in items.values()):
        raise column.fault(uneven[0], f"but the first list has a 0 or a 1 for {width} labels")
    return not uneven and width > 1


def _pieces(column: Column, options: Options, notes: list[str]) -> tuple[dict[str, list[str]], str]:
    """The pieces of each cell that is not empty, and in words what they are."""
    cells, separator = [cell for cell in column.distinct if cell], options.tag_separator
    for cell in cells:
        if cell.lower() in MISSING_WORDS:
            raise column.fault(cell, "but labels may not be missing; an empty cell means no tag")
    if all(map(_IN_ANGLES.fullmatch, cells)):
        return {cell: re.findall("<(.*?)>", cell) for cell in cells}, "lists of tags"
    objects = _object_keys(column, cells, options.unknown, notes)
    if lists := objects or _lists(column, cells, separator):
        return lists, "lists of tags"
    if mark := separator or _separator(column, cells):
        form = re.escape(mark) if separator else _SEPARATORS.get(mark, mark)
        if mark == "#" and not all(cell.endswith("#") for cell in cells):
            form = _HASH
        return {cell: _split(cell, form) for cell in cells}, f"tags separated by {mark!r}"
    if len(set(map(len, cells))) == 1 and not "".join(cells).strip("01"):
        return {cell: list(cell) for cell in cells}, "single tags"
    return {cell: [cell] for cell in cells}, "single tags"


def sorted_tags(tags: Iterable[str]) -> list[str]:
    """Each tag once, in alphabetical order, or by size if all are whole numbers."""
    names = sorted(set(tags))
    return sorted(names, key=len) if all(map(str.isdecimal, names)) else names


def tag_matrix(
    path: Path, rows: Sequence[Sequence[str]], notes: list[str]
) -> tuple[list[str], Bools]:
    """The sorted tags, and rows × tags."""
    spelling = usual_spellings("tags", Counter(chain.from_iterable(rows)), notes)
    names = sorted_tags(spelling.values())
    limits.check_shape(path, len(rows), 0, len(names))
    position = {name: at for at, name in enumerate(names)}
    Y = np.zeros((len(rows), len(names)), dtype=bool)
    tagged = np.repeat(np.arange(len(rows)), list(map(len, rows)))
    Y[tagged, [position[spelling[tag]] for tags in rows for tag in tags]] = True
    return names, Y


def _parse_tags(column: Column, options: Options, notes: list[str]) -> tuple[list[str], Matrix]:
    (pieces, how), separator = _pieces(column, options, notes), options.tag_separator
    if _are_indicators(column, pieces):
        notes.append(f"the column {column.name!r} holds lists with a 0 or a 1 for each label")
        by_label = zip(*(map(str.strip, pieces[cell]) for cell in column.cells), strict=True)
        columns = (Column(column.name, cells, column.places) for cells in by_label)
        Y = parse_labels(columns, options.unknown)
        return [str(at) for at in range(Y.shape[1])], Y
    tags_of = {cell: [tag.strip() for tag in own if tag.strip()] for cell, own in pieces.items()}
    path = column.places[0][0]
    if not any(tags_of.values()):
        raise ValueError(f"{path}: the column {column.name!r} holds no tag")
    if not separator and how != "lists of tags" and all(len(tags) < 2 for tags in tags_of.values()):
        notes.append(Notice(f"no row of {column.name!r} has two tags (`tag_separator`)"))
    notes.append(f"the column {column.name!r} holds {how}")
    rows = [tags_of.get(cell, []) for cell in column.cells]
    gaps = {cell: [t for t in own if isinstance(t, _UnknownTag)] for cell, own in pieces.items()}
    # "NA" may be a tag among words, but not among numbers.
    tags = set(chain(*tags_of.values()))
    words = {tag for tag in tags if not tag.isdecimal()}
    blanks = words if words < tags and all(map(is_missing_number, words)) else set()
    for cell, own in tags_of.items():
        if blanks.intersection(own) or "" in gaps[cell]:
            raise column.fault(cell, "but a label may not be missing or empty")
    if not any(gaps.values()):
        return tag_matrix(path, rows, notes)
    names, Y = tag_matrix(path, [*rows, *(gaps.get(cell, []) for cell in column.cells)], notes)
    return names, np.where(Y[len(rows) :], UNKNOWN, Y[: len(rows)]).astype(np.int8)


def _slots(columns: list[Column]) -> list[list[str]] | None:
    """Each row's tags, if it fills the columns from the left, each with another word."""
    if any(isinstance(column.cells, NumberCells) or column.is_binary for column in columns[:1]):
        return None
    words = {cell for column in columns for cell in column.distinct if cell}
    is_odd = (is_value(w) or is_missing_number(w) or _CODE.match(w) or "|" in w for w in words)
    if len(words) < 3 or any(is_odd):
        return None
    rows = []
    for cells in zip(*(column.cells for column in columns), strict=True):
        rows.append([cell for cell in cells if cell])
        if repeated(rows[-1]) or not all(cells[: len(rows[-1])]):
            return None
    return rows


def holds_indicators(column: Column, options: Options) -> bool:
    """Whether a column of tags has a 0 or a 1 for every label, and so names none."""
    return _are_indicators(column, _pieces(column, options, [])[0])


def _holds_tags(column: Column) -> bool:
    # "1,0" is a list of two tags here, not a number with a decimal comma.
    cells = (cell for cell in column.distinct if not is_missing_number(cell))
    return any("," in cell or label_code(cell) is None for cell in cells)


def parse_any_labels(
    columns: list[Column], options: Options, notes: list[str]
) -> tuple[list[str], Bools]:
    """The labels' names, and rows × labels. An empty cell of tags is a row with no label."""
    first, path = columns[0], columns[0].places[0][0]
    for column in columns:
        if column.nested_cell:
            cause = "which is nested; labels must be a list of names"
            raise column.fault(column.nested_cell, cause)
    if len(columns) == 1 and (options.tag_separator or _holds_tags(first)):
        cells = [cell for cell in first.distinct if cell]
        if not options.tag_separator and all(re.fullmatch(r"-?[01]\.\d+", cell) for cell in cells):
            raise first.fault(max(cells, key=len), "not a label; for tags, give `tag_separator`")
        return _parse_tags(first, options, notes)
    if options.tag_separator:
        raise ValueError(f"{path}: with `tag_separator`, `labels` is the name of one column")
    if (rows := _slots(columns)) is not None:
        notes.append(f"each cell of {listed(column.name for column in columns)} is one tag")
        return tag_matrix(path, rows, notes)
    return [column.name for column in columns], parse_labels(columns, options.unknown)
