"""A column whose values say which rows belong together, such as a patient's number."""

from dataclasses import replace
from itertools import compress
from pathlib import Path

import numpy as np

from limo._arrays import Indices
from limo._names import unknown_name
from limo.datasets.copies import count_copies, distinct_numbers, joined_groups
from limo.datasets.dataset import Dataset, with_texts
from limo.datasets.loading import format_of
from limo.datasets.options import Options
from limo.datasets.readers.cells import MISSING_WORDS
from limo.datasets.readers.registry import TABLE_FORMATS
from limo.datasets.readers.selection import matches, plain_spelling

# One to hold out, and one for each inner fold.
_FEWEST_GROUPS = 5


def option_for_groups(path: Path, options: Options) -> str:
    """The reader's option that keeps a column whole. As text, its values stay as they are."""
    return "text" if format_of(path, True, options) in TABLE_FORMATS else "keep"


def without_groups(dataset: Dataset, column: str, path: Path) -> tuple[Dataset, Indices]:
    """The dataset without `column`, and each row's group."""
    if own := [name for name in dataset.texts if matches(name, column)]:
        texts = {name: cells for name, cells in dataset.texts.items() if name not in own}
        cells = [list(map(plain_spelling, dataset.texts[name])) for name in own]
        if any("" in values for values in cells):
            raise ValueError(f"{path}: a row has no value in {own[0]!r}, which gives its group")
        identifiers = dataset.identifiers | {name: dataset.texts[name] for name in own}
        groups = distinct_numbers(with_texts(dataset.X[:, :0], cells))
        return replace(dataset, texts=texts, identifiers=identifiers), groups
    is_own = np.array([matches(name.partition("=")[0], column) for name in dataset.feature_names])
    if not is_own.any():
        cause = unknown_name("column", column, dataset.feature_names)
        raise ValueError(f"{path}: `groups` names an {cause}")
    names = list(compress(dataset.feature_names, ~is_own))
    groups = distinct_numbers(dataset.X[:, is_own])
    return replace(dataset, X=dataset.X[:, ~is_own], feature_names=names), groups


def identifier_groups(dataset: Dataset) -> tuple[Indices | None, list[str]]:
    """The groups of the rows that share an identifier, with a note on each such column."""
    groups, notes = None, []
    # Small groups come first: a patient's rows are more alike than a doctor's.
    for name, cells in sorted(dataset.identifiers.items(), key=lambda own: -len(set(own[1]))):
        # A row without a value is alone.
        values = [
            f" {row}" if cell.lower() in MISSING_WORDS else plain_spelling(cell)
            for row, cell in enumerate(cells)
        ]
        own = distinct_numbers(with_texts(dataset.X[:, :0], [values]))
        if not count_copies(own):
            continue
        joined = own if groups is None else joined_groups(groups, own)
        if np.bincount(joined).max() > len(joined) / 2 or joined.max() + 1 < _FEWEST_GROUPS:
            notes.append(f"too few groups are left to keep each {name!r} together (`groups`)")
        else:
            groups = joined
            notes.append(f"rows with the same {name!r} stay on one side of a new split (`ignore`)")
    return groups, notes
