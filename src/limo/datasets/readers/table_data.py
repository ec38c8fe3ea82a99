"""A dataset from a table with label columns, or with a column of tags."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from limo.datasets.dataset import Dataset
from limo.datasets.options import Labels, Options
from limo.datasets.readers import limits
from limo.datasets.readers.cells import Column, parse_labels
from limo.datasets.readers.features import encode_features
from limo.datasets.readers.header import data_has_header
from limo.datasets.readers.identifiers import names_identifier
from limo.datasets.readers.selection import ColumnFinder, as_patterns, column_roles, label_columns
from limo.datasets.readers.table import read_table, stacked_columns, without_totals
from limo.datasets.readers.tags import parse_any_labels
from limo.datasets.readers.text import listed
from limo.datasets.readers.typed import StoredList


def texts_of(column: Column) -> list[str]:
    for cell in column.cells if column.is_stored else ():
        if isinstance(cell, StoredList):
            raise column.fault(cell, "which is a list, not a text")
    return list(map(str, column.cells))


def _no_labels_given(path: Path, columns: list[Column]) -> ValueError:
    binary = [column.name for column in columns if column.is_binary]
    hint = f"The binary columns are {listed(binary, 12)}" if binary else "No column is binary"
    return ValueError(
        f"{path}: which columns are the labels? Give `labels`: their names, a glob, "
        f"or the name of a column of tags. {hint}"
    )


def read(paths: list[Path], labels: Labels, options: Options) -> tuple[Dataset, list[int]]:
    """Stack tables that have the same columns, and count the rows of each."""
    notes: list[str] = []
    has_header = partial(data_has_header, labels=labels, options=options)
    tables = [read_table(path, options, notes, has_header, labels) for path in paths]
    tables = [without_totals(table, notes) for table in tables]
    if any(table.unnamed_index for table in tables):
        notes.append("the unnamed first column was taken as an index and left out")
    path, columns = tables[0].path, stacked_columns(tables)
    names, sizes = [c.name for c in columns], list(map(len, tables))
    finder = ColumnFinder(path, names)
    chosen = label_columns(finder, labels, notes)
    if chosen is None:
        raise _no_labels_given(path, columns)
    declared = finder.select(options.categorical, "categorical")
    wanted = {*declared, *finder.select(options.keep, "keep")}
    index = {at for at, name in enumerate(names) if name in tables[0].index_names} - wanted
    chosen, texts, features = column_roles(finder, chosen, options, index)
    index -= {*chosen, *texts, *finder.select(options.ignore, "ignore")}
    notes += [f"{names[at]!r} is the data frame's index, and was left out" for at in sorted(index)]
    for column in (columns[at] for at in (*texts, *features)):
        if column.nested_cell:
            raise column.fault(column.nested_cell, "which is nested or binary; name it in `ignore`")
    limits.check_shape(path, sum(sizes), len(features), len(chosen))

    label_names, Y = list[str](), np.zeros((sum(sizes), 0), dtype=bool)
    is_glob = all(finder.find(name) is None for name in as_patterns(labels))
    if is_glob and len(chosen) == 1 and not options.tag_separator:
        # A glob that matches one column still means label columns.
        label_names, Y = [names[chosen[0]]], parse_labels([columns[chosen[0]]], options.unknown)
    elif chosen:
        label_names, Y = parse_any_labels([columns[at] for at in chosen], options, notes)
    categorical = {names[at] for at in declared}
    dataset = encode_features([columns[at] for at in features], tables, categorical, options, notes)
    if chosen and not dataset.feature_names and not texts:
        raise ValueError(f"{path}: its only features look like identifiers; name them in `keep`")
    limits.check_shape(path, sum(sizes), dataset.X.shape[1], len(label_names))
    indexed = {names[at]: texts_of(columns[at]) for at in index if names_identifier(names[at])}
    return replace(
        dataset,
        Y=Y,
        label_names=label_names,
        notes=tuple(notes),
        texts={names[at]: texts_of(columns[at]) for at in texts},
        identifiers=dataset.identifiers | indexed,
    ), sizes
