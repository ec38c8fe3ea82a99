"""Reading files of true labels, scores and predictions."""

import re
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, Literal, TypeAlias

import numpy as np
from scipy import sparse

from limo._arrays import Floats, Matrix, check_scores
from limo._memory import require_memory
from limo._names import check_choice
from limo.datasets.dataset import UNKNOWN
from limo.datasets.label_table import label_table
from limo.datasets.loading import format_of, load_parts
from limo.datasets.named_scores import named_scores
from limo.datasets.options import Labels, Options
from limo.datasets.readers import archives
from limo.datasets.readers.cells import Column, decimal_mark, parse_numbers
from limo.datasets.readers.features import vectors_of
from limo.datasets.readers.header import output_has_header
from limo.datasets.readers.identifiers import names_identifier
from limo.datasets.readers.nominal import coded_labels
from limo.datasets.readers.registry import MATRIX_FORMATS, TABLE_FORMATS
from limo.datasets.readers.selection import ColumnFinder, IfPresent, as_patterns, label_columns
from limo.datasets.readers.table import Table, read_table, without_totals
from limo.datasets.readers.tags import holds_indicators, parse_any_labels
from limo.datasets.readers.typed import StoredList

Role: TypeAlias = Literal["truth", "scores", "predictions"]

_USUAL_ARRAYS = {
    "truth": ("y", "truth", "y_true", "y_test", "labels", "targets", "target", "test_target"),
    "scores": ("scores", "y_score", "y_scores", "probabilities", "outputs"),
    "predictions": ("predictions", "y_pred", "pre_labels"),
}
_SAMPLE_ROWS = 100
_DECIMAL = re.compile(r"\d*\.\d+")


@dataclass(frozen=True)
class Output:
    """A rows × labels matrix, with the names that its file gives to the columns and rows."""

    path: Path
    values: Matrix
    names: list[str] | None = None
    ids: Column | None = None
    #: For true labels: whether `ids` are the numbers of a study's rows.
    numbered: bool = False
    #: Whether the file names only the labels that occur in it, as tags and top-k scores do.
    is_partial: bool = False
    #: For true labels: whether predicted tags may come in place of scores.
    takes_tags: bool = False


def _as_ids(path: Path, numbers: Any) -> Column:
    cells = [f"{number:.15g}" for number in np.ravel(numbers)]
    return Column("row", cells, [(path, line) for line in range(1, len(cells) + 1)])


def _is_by_column(path: Path, Y: Matrix, arrays: dict[str, Any]) -> bool:
    """MATLAB's `test_target` is usually labels × rows, which only `test_data` can confirm."""
    shape: Any = getattr(arrays.get("test_data"), "shape", ())
    if Y.shape[0] == Y.shape[1] or not set(Y.shape) & set(shape[:1]):
        raise ValueError(
            f"{path}: 'test_target' has shape {Y.shape}. Is an instance one of its rows, or as "
            "usual in MATLAB one of its columns? Give --orientation rows or --orientation columns"
        )
    return Y.shape[1] == shape[0]


def _with_omitted_last(path: Path, scores: Matrix) -> Floats:
    """Dense scores, with minus infinity for those that a sparse matrix leaves out."""
    if sparse.issparse(scores):
        stored = sparse.coo_array(scores)
        stored.sum_duplicates()
        scores = np.full(stored.shape, -np.inf)
        scores[stored.row, stored.col] = stored.data
    scores = np.asarray(scores, dtype=np.float64)
    check_scores(np.where(np.isneginf(scores), 0, scores), f"{path}: the scores")
    return scores


def with_nan(Y: Matrix) -> Matrix:
    """Labels as the measures take them, with NaN for an unknown one."""
    return Y if Y.dtype == bool else np.where(Y == UNKNOWN, np.nan, Y)


def finite_scores(scores: Floats) -> Floats:
    """`scores` with minus infinity replaced by a number below all the others."""
    omitted = np.isneginf(scores)
    lowest = scores.min(where=~omitted, initial=1)
    return np.where(omitted, 0 if lowest > 0 else 2 * lowest - 1, scores)


def _from_arrays(
    path: Path, role: Role, truth: Output | None, labels: Labels, options: Options, notes: list[str]
) -> Output:
    arrays = archives.read_arrays(path, options.format)
    matrices = [name for name in arrays if name not in ("label_names", "row")]
    if isinstance(labels, str):
        check_choice(f"matrix in {path}", labels, matrices)
        name = labels
    elif len(matrices) == 1:
        name = matrices[0]
    else:
        advice = f"exactly one must be named {' or '.join(_USUAL_ARRAYS[role][:3])}"
        name = archives.find_array(path, arrays, _USUAL_ARRAYS[role], advice)
        notes.append(f"{role}: the array {name!r} of {path.name}")
    matrix = archives.numeric_matrix(path, name, arrays[name])
    if sparse.issparse(matrix):
        require_memory(8 * matrix.shape[0] * matrix.shape[1], f"{path}: making it dense")
        if role == "scores":
            notes.append(f"{path.name} is sparse: a label that it leaves out ranks last")
    ids = None
    if "row" in arrays:
        ids = _as_ids(path, archives.numeric_matrix(path, "row", np.atleast_2d(arrays["row"])))
    is_mat = options.format == "mat"
    if truth and matrix.shape[0] != matrix.shape[1]:
        # MATLAB code for multi-label learning usually holds labels × rows.
        by_column = (is_mat or options.orientation) and matrix.shape[1] == len(truth.values)
    elif options.orientation:
        by_column = options.orientation == "columns"
    else:
        by_column = is_mat and name.lower() == "test_target" and _is_by_column(path, matrix, arrays)
    if by_column:
        matrix = matrix.T
        notes.append(f"{path.name} holds labels × rows")
    if truth and truth.numbered and not ids and matrix.shape[1] == truth.values.shape[1] + 1:
        matrix = matrix.toarray() if sparse.issparse(matrix) else matrix
        ids, matrix = _as_ids(path, matrix[:, 0]), matrix[:, 1:]
    if ids and len(ids.cells) != matrix.shape[0]:
        raise ValueError(f"{path}: 'row' has {len(ids.cells)} numbers for {matrix.shape[0]} rows")
    names = archives.stored_names(path, arrays, "label_names", matrix.shape[1], notes)
    if role == "scores":
        values: Matrix = _with_omitted_last(path, matrix)
    else:
        values = coded_labels(matrix, options.unknown, f"{path}: the {role}")
    return Output(path, values, names, ids)


def _scores(table: Table, columns: list[Column], options: Options, notes: list[str]) -> Floats:
    mark, blocks = options.decimal or decimal_mark(columns, table.delimiter, notes), []
    for column in columns:
        is_list = isinstance(column.cells, tuple) and isinstance(column.cells[0], StoredList)
        block = vectors_of(column, "") if is_list else parse_numbers(column, mark, lowest=True)
        # A JSON object may leave a label out.
        may_omit = options.format == "json" and block.ndim == 1
        if (missing := np.isnan(block)).any() and not may_omit:
            cell = column.cells[int(missing.nonzero()[0][0])]
            raise column.fault(cell, "but no score may be missing")
        blocks.append(np.where(missing, -np.inf, block).T)
    return np.vstack(blocks).T


def _holds_predicted_tags(columns: list[Column], truth: Output) -> bool:
    """Whether a table has one column for several labels, and no scores in it."""
    width, first = truth.values.shape[1], columns[0].cells[:_SAMPLE_ROWS]
    if len(columns) > 1 or width == 1 or not truth.takes_tags:
        return False
    if all(isinstance(cell, StoredList) and len(cell.items) == width for cell in first):
        return False
    # A tag, too, may look like a fraction, as the code 786.2 does.
    scored = [cell for cell in first if set(_DECIMAL.findall(cell)) - set(truth.names or ())]
    return 2 * len(scored) < len(first)


def _has_whole_tags(column: Column, known: list[str]) -> bool:
    """Whether cells hold known tags between bars. Then "pop rock" is one tag, and not two."""
    tags = {tag for cell in column.distinct if cell for tag in cell.split("|")}
    return not tags.isdisjoint(known) and all(map(str.isalpha, tags.difference(known)))


def _from_label_columns(
    columns: list[Column], known: list[str], options: Options, notes: list[str]
) -> tuple[list[str], Matrix, bool]:
    """The labels' names and values, and whether only those that occur are named."""
    if len(columns) > 1:
        options = replace(options, tag_separator=None)
    elif not options.tag_separator and _has_whole_tags(columns[0], known):
        options = replace(options, tag_separator="|")
    names, values = parse_any_labels(columns, options, notes)
    if names == [column.name for column in columns]:
        return names, values, False
    return names, values, len(columns) > 1 or not holds_indicators(columns[0], options)


def _from_table(
    path: Path, role: Role, truth: Output | None, labels: Labels, options: Options, notes: list[str]
) -> Output:
    Y, true_names = (truth.values, truth.names or []) if truth else (None, [])
    has_header = partial(output_has_header, Y=Y, true_names=true_names, of_scores=role == "scores")
    table = without_totals(read_table(path, options, notes, has_header, labels), notes)
    id_name, named = truth.ids.name if truth and truth.ids else "", list[Column]()
    if truth:
        # The truth's other columns need not be here.
        ignore, text = IfPresent(as_patterns(options.ignore)), IfPresent(as_patterns(options.text))
        options = replace(options, ignore=ignore, text=text)
    if role == "scores" and (named := named_scores(table, true_names)):
        # Of the other columns, only one that names the rows matters.
        id_names = (id_name, *table.index_names)
        kept = [c for c in table.columns if names_identifier(c.name) or c.name in id_names]
        table = replace(table, columns=kept + named)
    _, columns, ids = label_table(table, options, notes, id_name=id_name, role=role)
    if named:
        values = _scores(table, named, options, notes)
        return Output(path, values, [c.name for c in named], ids, is_partial=True)
    if truth and truth.numbered and not ids and len(columns) == truth.values.shape[1] + 1:
        ids = columns.pop(0)
    if labels is not None:
        finder = ColumnFinder(path, [column.name for column in table.columns])
        columns = [table.columns[at] for at in label_columns(finder, labels, notes) or []]
        ids = None if ids in columns else ids
    if truth and role == "scores" and not _holds_predicted_tags(columns, truth):
        names, values = [c.name for c in columns], _scores(table, columns, options, notes)
        is_partial = options.format == "json" and bool(np.isneginf(values).any())
    else:
        names, values, is_partial = _from_label_columns(columns, true_names, options, notes)
    is_named = (table.has_header or is_partial) and len(names) == values.shape[1]
    return Output(path, values, names if is_named else None, ids, is_partial=is_partial)


def _read(
    path: Path, role: Role, truth: Output | None, labels: Labels, options: Options, notes: list[str]
) -> Output:
    format = format_of(path, True, options)
    options = replace(options, format=format)
    if format in MATRIX_FORMATS:
        return _from_arrays(path, role, truth, labels, options, notes)
    if format in TABLE_FORMATS:
        return _from_table(path, role, truth, labels, options, notes)
    if role == "scores":
        cause = f"a file of the {format} format holds no scores"
        raise ValueError(f"{path}: {cause}; save them as a table")
    dataset, _ = load_parts([path], labels, **vars(replace(options, keep="*")))
    is_partial = format in ("libsvm", "fasttext")
    Y = dataset.Y == 1 if dataset.unknown is None else np.where(dataset.unknown, UNKNOWN, dataset.Y)
    return Output(path, Y, dataset.label_names, is_partial=is_partial)


def read_truth(path: Path, options: Options, notes: list[str], labels: Labels = None) -> Output:
    """The true labels in a file of their own, or in a data file."""
    return _read(path, "truth", None, labels, options, notes)


def study_truth(place: str, Y: Matrix, rows: Matrix, label_names: list[str]) -> Output:
    """The labels `Y` of some of a study's `rows`, which messages call `place`."""
    return Output(Path(place), Y, label_names, _as_ids(Path(place), rows), numbered=True)


def read_output(
    truth: Output, path: Path, role: Role, options: Options, notes: list[str]
) -> Output:
    """Scores or predictions as their file has them. An omitted score is minus infinity."""
    return _read(path, role, truth, None, replace(options, format=None, unknown=None), notes)
