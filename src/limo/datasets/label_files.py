"""Labels that are in a file of their own, joined to the rows of a file of features."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from limo._arrays import Bools, Matrix, check_labels
from limo.datasets.dataset import Dataset
from limo.datasets.options import NO_LABELS, Options
from limo.datasets.readers import archives, limits
from limo.datasets.readers.arff_syntax import parse_arff
from limo.datasets.readers.cells import Column, is_missing_number, is_number, parse_labels
from limo.datasets.readers.delimited import Grid, read_columns
from limo.datasets.readers.matrix_names import lone_matrix
from limo.datasets.readers.nominal import label_code
from limo.datasets.readers.registry import FORMATS, MATRIX_FORMATS, TABLE_FORMATS, format_by_suffix
from limo.datasets.readers.selection import column_order, folded, repeated
from limo.datasets.readers.sheets import read_any_grid
from limo.datasets.readers.tags import parse_tags
from limo.datasets.readers.text import Notice, shown

#: The options that may be meant for the label file, whatever the format of the features.
LABEL_FILE_OPTIONS = ("encoding", "tag_separator", "header", "orientation")
_IDENTIFIER_NAME = re.compile(r"(?i:id|index|row|.*[ _.-]id)|.*[a-z]I[dD]")


@dataclass(frozen=True)
class _LabelTable:
    path: Path
    columns: list[Column]
    ids: Column | None
    #: Whether `ids` is a named column, rather than a data frame's index.
    ids_named: bool


def _is_binary(column: Column) -> bool:
    return all(label_code(cell) is not None for cell in set(column.cells))


def _counts_rows(ids: Column) -> bool:
    return any(
        list(ids.cells) == [str(at + base) for at in range(len(ids.cells))] for base in (0, 1)
    )


def _has_header(grid: Grid, header: bool | None) -> bool:
    first, *others = (
        [label_code(cell) is not None for cell in row.cells[: row.extent]]
        for row in grid.records[:2]
    )
    if header is False:
        # The option may be meant for the features alone: names above 0/1 rows are a header.
        return not any(first) and bool(others) and all(others[0])
    # Without a header, only the first cell can be other than a label: an identifier.
    start = grid.records[0].cells[0]
    may_be_identifier = bool(start) and not _IDENTIFIER_NAME.fullmatch(start) and len(first) > 1
    is_data = all(first[1:] if may_be_identifier else first)
    return bool(header) or not is_data


def _read_table(path: Path, options: Options, notes: list[str]) -> _LabelTable:
    own = Options(format=format_by_suffix(path) or "csv", encoding=options.encoding)
    grid = read_any_grid(path, own, notes)
    has_header = grid.has_header or _has_header(grid, options.header)
    columns, index = read_columns(grid, has_header)
    if not has_header:
        columns = [replace(column, name=f"y{at}") for at, column in enumerate(columns)]
    named = [column for column in columns if _IDENTIFIER_NAME.fullmatch(column.name)]
    # A label may be called "index", but then it is binary.
    named = [column for column in named if not _is_binary(column) or not repeated(column.cells)]
    first = columns[0]
    if not named and not _is_binary(first) and not repeated(first.cells):
        named = [first]
    if not named or len(columns) == 1:
        return _LabelTable(path, columns, index, False)
    return _LabelTable(path, [c for c in columns if c is not named[0]], named[0], True)


def _arff_columns(path: Path, wanted: str, options: Options) -> list[Column]:
    """The attributes that may identify the rows of an ARFF file."""
    file, columns = parse_arff(path, options.encoding, []), []
    places = [(path, int(line)) for line in file.row_lines]
    for at, attribute in enumerate(file.attributes):
        if folded(attribute.name) == folded(wanted) or _IDENTIFIER_NAME.fullmatch(attribute.name):
            if attribute.name in file.strings:
                columns.append(Column(attribute.name, file.strings[attribute.name], places))
                continue
            codes, words = file.codes[:, [at]].toarray().ravel(), attribute.categories
            if np.isnan(codes).any() or not (words or attribute.kind == "numeric"):
                raise ValueError(f"{path}: {shown(attribute.name)} does not identify every row")
            cells = [words[int(code)] if words else f"{code:.17g}" for code in codes]
            columns.append(Column(attribute.name, cells, places))
    return columns


def _feature_ids(path: Path, table: _LabelTable, options: Options) -> tuple[Column | None, bool]:
    """The column of the features' file that matches the labels' identifier, and if it is named."""
    if table.ids is None or options.format not in (*TABLE_FORMATS, "arff"):
        return None, False
    if options.format == "arff":
        columns, index = _arff_columns(path, table.ids.name, options), None
    else:
        columns, index = read_columns(read_any_grid(path, options, []), options.header is not False)
    if options.header is False:
        columns = [replace(column, name=str(at)) for at, column in enumerate(columns)]
    for column in columns:
        if table.ids_named and folded(column.name) == folded(table.ids.name):
            return column, True
    if index and not table.ids_named:
        return index, False
    known = set(table.ids.cells)
    id_named = [column for column in columns if _IDENTIFIER_NAME.fullmatch(column.name)]
    for column in id_named + columns[:1] if table.ids_named else id_named:
        if set(column.cells) <= known and not repeated(column.cells):
            return column, True
    if index:
        return index, False
    unique = [column for column in id_named if not repeated(column.cells)]
    return (unique[0], True) if unique and table.ids_named else (None, False)


def _rows_by_identifier(
    ids: Column, ids_named: bool, table: _LabelTable, notes: list[str]
) -> list[int] | None:
    """For each row of features, its row in the label file; None if only position can tell."""
    theirs, name = table.ids, table.path.name
    if theirs is None or list(ids.cells) == list(theirs.cells):
        return None
    position = {cell: at for at, cell in enumerate(theirs.cells)}
    unknown = [cell for cell in ids.cells if cell not in position]
    # A data frame's default index may only count the lines.
    counted = (not ids_named and _counts_rows(ids)) or (
        not table.ids_named and _counts_rows(theirs)
    )
    if counted and (unknown or len(ids.cells) != len(theirs.cells)):
        notes.append(f"the rows of {name} are matched by position, as one index only counts rows")
        return None
    for column in (ids, theirs):
        if twice := repeated(column.cells):
            raise column.fault(twice[0], "which names more than one row")
    if unknown:
        raise ids.fault(unknown[0], f"which names no row of {table.path}")
    note = f"the rows of {name} were reordered by {theirs.name!r}"
    notes.append(Notice(f"{note}; remove the index to match by position") if counted else note)
    if spare := len(position) - len(ids.cells):
        notes.append(Notice(f"rows of {name} that have no features and are left out: {spare:,}"))
    return [position[cell] for cell in ids.cells]


def _check_count(path: Path, n_labelled: int, data: Path, n_rows: int) -> None:
    if n_labelled != n_rows:
        hint = (
            "; does one of them lack a header (`header`)?" if abs(n_labelled - n_rows) == 1 else ""
        )
        raise ValueError(
            f"{path} has labels for {n_labelled:,} rows, but {data} has {n_rows:,} rows{hint}"
        )


def _stacked(tables: list[_LabelTable], orders: list[list[int]]) -> list[Column]:
    names = [column.name for column in tables[0].columns]
    cells: list[list[str]] = [[] for _ in names]
    places = []
    for table, rows in zip(tables, orders, strict=True):
        order = column_order(tables[0].path, names, table.path, [c.name for c in table.columns])
        places += [table.columns[0].places[row] for row in rows]
        for joined, at in zip(cells, order, strict=True):
            joined += [table.columns[at].cells[row] for row in rows]
    return [Column(name, own, places) for name, own in zip(names, cells, strict=True)]


def _parse(columns: list[Column], options: Options, notes: list[str]) -> tuple[list[str], Bools]:
    cells = {cell for cell in columns[0].cells if not is_missing_number(cell)}
    # "1,0" is a list of two tags here, not a number with a decimal comma.
    has_tags = any("," in cell or label_code(cell) is None for cell in cells)
    if len(columns) == 1 and (options.tag_separator or has_tags):
        fractions = [cell for cell in cells if is_number(cell) and "." in cell]
        if fractions and len(fractions) == len(cells) and not options.tag_separator:
            raise columns[0].fault(min(fractions), "not a label; for tags, give `tag_separator`")
        return parse_tags(columns[0], options.tag_separator, notes)
    return [column.name for column in columns], parse_labels(columns)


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
    limits.check_shape(path, n_rows, 0, Y.shape[1])
    names = archives.column_names(path, arrays, name, "label_names", Y.shape[1], notes)
    return names, check_labels(Y, f"{path}: {name!r}")


def _matrix_labels(
    paths: list[Path], files: list[Path], sizes: list[int], options: Options, notes: list[str]
) -> tuple[list[str], Bools]:
    parts = [
        _read_matrix(file, path, size, options, notes)
        for file, path, size in zip(files, paths, sizes, strict=True)
    ]
    names = parts[0][0]
    blocks = [
        Y[:, column_order(files[0], names, file, own_names)]
        for file, (own_names, Y) in zip(files, parts, strict=True)
    ]
    return names, np.vstack(blocks)


def _read_features(
    paths: list[Path], options: Options, identifiers: list[str]
) -> tuple[Dataset, list[int]]:
    format = FORMATS[str(options.format)]
    ignore = [options.ignore] if isinstance(options.ignore, str) else list(options.ignore or ())
    # The tags are in the label file.
    own = replace(options, ignore=ignore + identifiers or None, tag_separator=None)
    dataset, sizes = format.read(paths, NO_LABELS, own)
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
        names, Y = _matrix_labels(paths, files, sizes, options, notes)
    else:
        tables = [_read_table(file, options, notes) for file in files]
        found = [_feature_ids(path, t, options) for path, t in zip(paths, tables, strict=True)]
        identifiers = list(dict.fromkeys(ids.name for ids, named in found if ids and named))
        notes += [f"{name!r} identifies the rows, and is no feature" for name in identifiers]
        dataset, sizes = _read_features(paths, options, identifiers)
        orders = []
        for path, size, table, (ids, named) in zip(paths, sizes, tables, found, strict=True):
            rows = _rows_by_identifier(ids, named, table, notes) if ids else None
            if table.ids and not ids and not _counts_rows(table.ids):
                notes.append(Notice(f"{path.name} has no identifier; rows are matched by position"))
            orders.append(rows or list(range(len(table.columns[0].cells))))
            _check_count(table.path, len(orders[-1]), path, size)
        limits.check_shape(files[0], sum(sizes), 0, len(tables[0].columns))
        names, Y = _parse(_stacked(tables, orders), options, notes)
    labelled = replace(dataset, Y=Y.view(np.int8), label_names=names)
    return replace(labelled, notes=(*dataset.notes, *notes)), sizes
