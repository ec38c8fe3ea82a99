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
from limo.datasets.readers.selection import (
    ColumnFinder,
    as_patterns,
    feature_columns,
    label_columns,
    text_columns,
    without_ignored,
)
from limo.datasets.readers.table import (
    Table,
    Unreadable,
    read_table,
    stacked_columns,
    without_totals,
)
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


def _as_dataset(
    tables: list[Table], labels: Labels, options: Options, notes: list[str]
) -> tuple[Dataset, list[int]]:
    if any(table.unnamed_index for table in tables):
        notes.append("the unnamed first column was taken as an index and left out")
    path, columns = tables[0].path, stacked_columns(tables)
    names, sizes = [c.name for c in columns], [len(table.columns[0].cells) for table in tables]
    finder = ColumnFinder(path, names)
    chosen = label_columns(path, names, finder, labels, notes)
    if chosen is None:
        raise _no_labels_given(path, columns)
    ignored = finder.select(options.ignore, "ignore")
    declared = finder.select(options.categorical, "categorical")
    kept = finder.select(options.keep, "keep")
    chosen = without_ignored(path, chosen, ignored)
    texts = text_columns(path, names, finder.select(options.text, "text"), chosen, ignored)
    for at, name in enumerate(names):
        if name in tables[0].index_names and at not in (
            *chosen,
            *ignored,
            *declared,
            *texts,
            *kept,
        ):
            notes.append(f"{name!r} is the data frame's index, and was left out")
            ignored.append(at)
    features = feature_columns(path, len(names), chosen, ignored, texts)
    for column in (columns[at] for at in (*texts, *features)):
        if isinstance(column, Unreadable):
            raise column.fault(column.example, "which is nested or binary; name it in `ignore`")
    limits.check_shape(path, sum(sizes), len(features), len(chosen))

    label_names, Y = list[str](), np.zeros((sum(sizes), 0), dtype=bool)
    if (
        len(chosen) == 1
        and not options.tag_separator
        and all(finder.find(name) is None for name in as_patterns(labels))
    ):
        # A glob that matches one column still means label columns.
        label_names, Y = [names[chosen[0]]], parse_labels([columns[chosen[0]]], options.unknown)
    elif chosen:
        label_names, Y = parse_any_labels([columns[at] for at in chosen], options, notes)
    feature_names, X, categories = encode_features(
        [columns[at] for at in features],
        {names[at] for at in declared},
        [(size, table.delimiter) for size, table in zip(sizes, tables, strict=True)],
        options,
        notes,
    )
    if chosen and not feature_names and not texts:
        raise ValueError(f"{path}: its only features look like identifiers; name them in `keep`")
    limits.check_shape(path, sum(sizes), len(feature_names), len(label_names))
    text_of = {names[at]: texts_of(columns[at]) for at in texts}
    dataset = Dataset(X, Y.view(np.int8), feature_names, label_names, tuple(notes), text_of)
    return replace(dataset, categories=categories), sizes


def read(paths: list[Path], labels: Labels, options: Options) -> tuple[Dataset, list[int]]:
    """Stack tables that have the same columns, and count the rows of each."""
    notes: list[str] = []
    has_header = partial(data_has_header, labels=labels, options=options)
    tables = [read_table(path, options, notes, has_header, labels) for path in paths]
    tables = [without_totals(table, notes) for table in tables]
    return _as_dataset(tables, labels, options, notes)
