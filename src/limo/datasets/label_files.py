"""Labels that are in a file of their own, joined to the rows of a file of features."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from limo._arrays import Bools, Matrix
from limo.datasets.dataset import Dataset
from limo.datasets.label_table import LabelTable, is_default_index, label_table, matching_rows
from limo.datasets.options import NO_LABELS, Options
from limo.datasets.readers import archives, limits
from limo.datasets.readers.arff_syntax import parse_arff
from limo.datasets.readers.arrays import aligned, named_labels
from limo.datasets.readers.cells import Column
from limo.datasets.readers.header import label_file_has_header
from limo.datasets.readers.identifiers import counts_rows, names_identifier
from limo.datasets.readers.matrix_names import lone_matrix
from limo.datasets.readers.registry import FORMATS, MATRIX_FORMATS, TABLE_FORMATS, format_by_suffix
from limo.datasets.readers.selection import as_patterns, folded, repeated
from limo.datasets.readers.table import Table, read_table, stacked_columns, without_totals
from limo.datasets.readers.tags import parse_any_labels
from limo.datasets.readers.text import Notice

#: The options that may be meant for the label file, whatever the format of the features.
LABEL_FILE_OPTIONS = ("encoding", "tag_separator", "header", "orientation")


def _read_table(path: Path, options: Options, notes: list[str]) -> LabelTable:
    own = Options(encoding=options.encoding)
    table = read_table(path, own, notes, partial(label_file_has_header, header=options.header))
    if not table.has_header:
        table = replace(table, columns=[replace(c, name=f"y{c.name}") for c in table.columns])
    return label_table(without_totals(table, notes), own, notes)


def _arff_columns(path: Path, wanted: str, options: Options) -> list[Column]:
    """The attributes that may identify the rows of an ARFF file."""
    file = parse_arff(path, options.encoding, [])
    return [
        Column(name, file.cells(at), file.places)
        for at, name in enumerate(file.names)
        if folded(name) == folded(wanted) or names_identifier(name)
    ]


def _feature_ids(path: Path, theirs: Column | None, options: Options) -> Column | None:
    """The column of the features' file that matches `theirs`, the labels' identifier."""
    if theirs is None or options.format not in (*TABLE_FORMATS, "arff"):
        return None
    if options.format == "arff":
        columns, index = _arff_columns(path, theirs.name, options), None
    else:
        features = read_table(path, options, [], lambda _: True)
        features = without_totals(features, [])
        columns, index = features.columns, features.unnamed_index
    known = set(theirs.cells)

    def fits(column: Column) -> bool:
        return set(column.cells) <= known and not repeated(column.cells)

    unique = [c for c in columns if names_identifier(c.name) and not repeated(c.cells)]
    if theirs.is_unnamed:
        return index or next(filter(fits, unique), None)
    same_name = [column for column in columns if folded(column.name) == folded(theirs.name)]
    best_first = [*same_name, *filter(fits, unique + columns[:1]), index, *unique]
    return next(filter(None, best_first), None)


def _rows_by_identifier(ids: Column, table: LabelTable, notes: list[str]) -> list[int] | None:
    """For each row of features, its row in the label file; None if only position can tell."""
    theirs, name = table.ids, table.path.name
    if theirs is None or list(ids.cells) == list(theirs.cells):
        return None
    unknown = set(ids.cells) - set(theirs.cells)
    counted = is_default_index(ids) or is_default_index(theirs)
    if counted and (unknown or len(ids.cells) != len(theirs.cells)):
        notes.append(f"the rows of {name} are matched by position, as one index only counts rows")
        return None
    rows = matching_rows(ids, theirs)
    note = f"the rows of {name} were reordered by {theirs.name!r}"
    notes.append(Notice(f"{note}; remove the index to match by position") if counted else note)
    if spare := len(theirs.cells) - len(rows):
        notes.append(Notice(f"rows of {name} that have no features and are left out: {spare:,}"))
    return rows


def _check_count(path: Path, n_labelled: int, data: Path, n_rows: int) -> None:
    if n_labelled != n_rows:
        is_near = abs(n_labelled - n_rows) == 1
        hint = "; does one of them lack a header (`header`), or is a row all empty?" * is_near
        raise ValueError(
            f"{path} has labels for {n_labelled:,} rows, but {data} has {n_rows:,} rows{hint}"
        )


def _reordered(table: LabelTable, rows: list[int] | None) -> Table:
    if rows is None:
        return Table(table.path, table.columns)
    places = [table.columns[0].places[row] for row in rows]
    cells_of = {c: np.array(list(c.cells), dtype=object)[rows].tolist() for c in table.columns}
    return Table(table.path, [replace(c, cells=own, places=places) for c, own in cells_of.items()])


def _read_matrix(
    path: Path, data: Path, n_rows: int, options: Options, notes: list[str]
) -> tuple[list[str], Bools]:
    format = format_by_suffix(path)
    arrays = archives.read_arrays(path, format)
    name = lone_matrix(path, arrays, "labels", None)
    Y: Matrix = archives.numeric_matrix(path, name, arrays[name])
    if options.orientation is None and format == "mat" and 1 < n_rows == Y.shape[0] == Y.shape[1]:
        raise ValueError(f'{path}: the labels are square; give `orientation`, "rows" or "columns"')
    by_column = options.orientation is None and Y.shape[0] != n_rows == Y.shape[1]
    if by_column or options.orientation == "columns":
        Y = Y.T
        notes.append(f"{path.name} holds labels × rows")
    _check_count(path, Y.shape[0], data, n_rows)
    return named_labels(path, arrays, name, Y, options, notes)


def _read_features(
    paths: list[Path], options: Options, identifiers: list[str]
) -> tuple[Dataset, list[int]]:
    ignore = as_patterns(options.ignore) + identifiers
    # The tags are in the label file.
    own = replace(options, ignore=ignore, tag_separator=None)
    dataset, sizes = FORMATS[str(options.format)].read(paths, NO_LABELS, own)
    if len(sizes) != len(paths):
        raise ValueError(f"{paths[0]}: it holds two parts, so its labels cannot be in one file")
    return dataset, sizes


def read_with_label_files(
    paths: list[Path], files: list[Path], options: Options
) -> tuple[Dataset, list[int]]:
    """Stack files of features, each with the labels in the file at the same place in `files`."""
    if len(files) != len(paths):
        raise ValueError(f"{files[0]}: give one label file for each of the {len(paths)} data files")
    for path, file in zip(paths, files, strict=True):
        if file.samefile(path):
            raise ValueError(f"{path}: it cannot be both the features and the label file")
    kinds = {format_by_suffix(file) in MATRIX_FORMATS for file in files}
    if len(kinds) > 1:
        raise ValueError(f"{files[0]}: the label files must all be tables, or all be matrices")
    notes = [f"the labels are in {' and '.join(file.name for file in files)}"]
    if True in kinds:
        dataset, sizes = _read_features(paths, options, [])
        read = partial(_read_matrix, options=options, notes=notes)
        all_names, blocks = zip(*map(read, files, paths, sizes), strict=True)
        names = all_names[0]
        Y = np.vstack(list(map(partial(aligned, files[0], names), files, all_names, blocks)))
    else:
        tables = [_read_table(file, options, notes) for file in files]
        found = [_feature_ids(path, t.ids, options) for path, t in zip(paths, tables, strict=True)]
        matched = [ids for ids in found if ids and not ids.is_unnamed]
        identifiers = list(dict.fromkeys(ids.name for ids in matched))
        notes += [f"{name!r} identifies the rows, and is no feature" for name in identifiers]
        dataset, sizes = _read_features(paths, options, identifiers)
        if len(matched) == len(paths):
            cells = [str(cell) for ids in matched for cell in ids.cells]
            dataset = replace(dataset, identifiers=dataset.identifiers | {identifiers[0]: cells})
        ordered = []
        for path, size, table, ids in zip(paths, sizes, tables, found, strict=True):
            rows = _rows_by_identifier(ids, table, notes) if ids else None
            if table.ids and not ids and not counts_rows(table.ids.cells):
                notes.append(Notice(f"{path.name} has no identifier; rows are matched by position"))
            ordered.append(_reordered(table, rows))
            _check_count(table.path, len(ordered[-1]), path, size)
        limits.check_shape(files[0], sum(sizes), 0, len(tables[0].columns))
        names, Y = parse_any_labels(stacked_columns(ordered), options, notes)
    return replace(dataset, Y=Y, label_names=names, notes=(*dataset.notes, *notes)), sizes
