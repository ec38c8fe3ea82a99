"""Scores and predictions, lined up with the true labels cell for cell."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from limo._arrays import Matrix
from limo.datasets.label_table import is_default_index, matching_rows
from limo.datasets.options import Labels, Options
from limo.datasets.outputs import Output, read_truth
from limo.datasets.readers.identifiers import counts_from_zero, counts_rows
from limo.datasets.readers.selection import ColumnFinder, column_order, folded
from limo.datasets.readers.tags import sorted_tags
from limo.datasets.readers.text import Notice, listed


def _numbered_labels(partial: Output, other: Output) -> list[str]:
    """Names for the columns of `other`, if the tags of `partial` are some of their positions."""
    tags, width = set(partial.names or ()), other.values.shape[1]
    counts = ([str(at + base) for at in range(width)] for base in (0, 1))
    fitting = [names for names in counts if tags < set(names)]
    if len(fitting) > 1:
        raise ValueError(
            f"{partial.path}: its labels may count the {width} columns of {other.path} from 0 or "
            "from 1. Name those columns, in a header or in the `label_names` of an .npz file"
        )
    return fitting[0] if fitting else []


def with_labels_of(partial: Output, other: Output) -> Output:
    """`partial` with a column for each label that only `other` has: never true, or ranked last."""
    if not (partial.is_partial and partial.names):
        return partial
    finder = ColumnFinder(partial.path, partial.names)
    theirs = other.names or _numbered_labels(partial, other)
    added = [name for name in theirs if finder.find(name) is None]
    if len(added) in (0, len(theirs)):
        return partial
    absent = -np.inf if partial.values.dtype.kind == "f" else False
    values = np.hstack([partial.values, np.full((len(partial.values), len(added)), absent)])
    # A further file with no names has its columns in the order of sorted tags.
    names = sorted_tags(partial.names + added)
    order = column_order(partial.path, names, partial.path, partial.names + added)
    return replace(partial, values=values[:, order], names=names)


def _column_order(truth: Output, output: Output, notes: list[str]) -> list[int] | slice:
    if truth.names and output.names:
        # `limo splits` guards a name that a spreadsheet would run as a formula.
        names = [n[1:] if n[:1] == "'" and n not in truth.names else n for n in output.names]
        # The names 0, 1, 2 are a data frame's default, and say nothing beside real names.
        defaults = counts_from_zero(truth.names) or counts_from_zero(names)
        if all(name.isdecimal() for name in truth.names + names) or not defaults:
            order = column_order(truth.path, truth.names, output.path, names)
            if order != sorted(order):
                notes.append(f"the columns of {output.path.name} were reordered by name")
            return order
    if truth.names or output.names:
        note = f"the columns of {output.path.name} are matched by position, not by name"
        # The order of tags is limo's own, which the truth need not share.
        is_guess = output.is_partial and not all(map(str.isdecimal, output.names or ()))
        order_note = f"{note}, in the order {listed(output.names or ())}; name those of the truth"
        notes.append(Notice(order_note) if is_guess else note)
    return slice(None)


def row_numbers(output: Output) -> list[int] | None:
    """The whole numbers that a file gives its rows, if it names them."""
    if not output.ids:
        return None
    for cell in output.ids.cells:
        if not re.fullmatch(r"\d+(\.\d*)?(e[-+]?\d\d?)?", cell, re.I | re.A) or float(cell) % 1:
            raise output.ids.fault(cell, "but must be the number of a row, as `limo splits` gives")
    return [int(float(cell)) for cell in output.ids.cells]


def _order_by_number(truth: Output, output: Output) -> list[int] | slice:
    wanted, given = row_numbers(truth) or [], row_numbers(output)
    if given is None or output.ids is None:
        return slice(None)
    # A data frame's default index only counts its lines.
    if counts_rows(list(map(str, given))) and folded(output.ids.name) != "row":
        return slice(None)
    if strangers := set(given) - set(wanted):
        cell = output.ids.cells[given.index(min(strangers))]
        cause = f"which is not in {truth.path}. Is the file for another split?"
        raise output.ids.fault(cell, cause)
    if len(set(given)) < len(given):
        raise ValueError(f"{output.path}: a row's number stands twice")
    position = {number: at for at, number in enumerate(given)}
    return [position[number] for number in wanted]


def _is_shuffled_count(cells: Sequence[str]) -> bool:
    """Whether these are the numbers of all the rows, from 0 or 1, in another order."""
    return not counts_rows(cells) and counts_rows(sorted(cells, key=lambda c: (len(c), c)))


def _check_lone_index(truth: Output, output: Output, notes: list[str]) -> None:
    """Rows must be matched by position, as only one file names them. Its names may deny that."""
    if output.ids and _is_shuffled_count(output.ids.cells):
        raise ValueError(
            f"{output.path}: its index ({', '.join(output.ids.cells[:3])}, ...) shows rows in "
            f"another order, and {truth.path} has no index to match them by. Sort the rows by "
            "the index, give both files a column 'id', or remove the index to match by position"
        )
    for named, other in ((truth, output), (output, truth)):
        if named.ids and not counts_rows(named.ids.cells):
            note = f"{other.path.name} has no index, so rows are matched by position"
            notes.append(Notice(note) if _is_shuffled_count(named.ids.cells) else note)


def _row_order(truth: Output, output: Output, notes: list[str]) -> list[int] | slice:
    if truth.numbered:
        return _order_by_number(truth, output)
    if not truth.ids or not output.ids:
        _check_lone_index(truth, output, notes)
        return slice(None)
    wanted, given = list(truth.ids.cells), list(output.ids.cells)
    if wanted == given:
        return slice(None)
    if not is_default_index(truth.ids) and not is_default_index(output.ids):
        matching_rows(output.ids, truth.ids)  # Refuses a row that the truth lacks.
        notes.append(f"the rows of {output.path.name} were reordered by {output.ids.name!r}")
        return matching_rows(truth.ids, output.ids)
    if sorted(wanted) == sorted(given) or _is_shuffled_count(given):
        raise ValueError(
            f"{output.path}: its index is that of {truth.path} in another order. Name the column "
            "'id' in both files to match rows by it, or remove it to match them by position"
        )
    notes.append(f"the index of {output.path.name} differs, so rows are matched by position")
    return slice(None)


def lined_up(truth: Output, output: Output, notes: list[str]) -> Matrix:
    """The values of `output`, with the rows and columns in the order of `truth`."""
    output, path = with_labels_of(output, truth), output.path
    values = output.values[:, _column_order(truth, output, notes)]
    if values.shape != truth.values.shape:
        given, wanted = ("{} rows × {} labels".format(*own.shape) for own in (values, truth.values))
        hint = "; is it transposed?" if values.shape == truth.values.shape[::-1] else ""
        raise ValueError(f"{path} has {given}, but {truth.path} has {wanted}{hint}")
    return values[_row_order(truth, output, notes)]


def read_same_labels(
    truth: Output, path: Path, labels: Labels, options: Options, notes: list[str]
) -> Matrix:
    """The labels of other rows, such as the training rows, in the columns of `truth`."""
    other = with_labels_of(read_truth(path, options, notes, labels), truth)
    wider = with_labels_of(truth, other)
    values = other.values[:, _column_order(wider, other, notes)]
    if wider is truth:
        return values
    position = {name: at for at, name in enumerate(wider.names or ())}
    return values[:, [position[name] for name in truth.names or ()]]
