"""Checks that turn users' label and score matrices into the arrays that the kernels take."""

import sys
import warnings
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from limo._memory import require_memory

Floats: TypeAlias = NDArray[np.float64]
Bools: TypeAlias = NDArray[np.bool_]
Indices: TypeAlias = NDArray[np.integer]
# An array, a SciPy sparse matrix, a data frame or nested lists.
Matrix: TypeAlias = Any


def _as_array(matrix: Matrix) -> NDArray[Any]:
    if hasattr(matrix, "detach"):
        # A PyTorch tensor. NumPy has no gradients, no GPU and no bfloat16.
        matrix = matrix.detach().cpu().to_dense()
        matrix = matrix.double() if matrix.is_floating_point() else matrix
    array = np.asarray(matrix)
    if array.dtype.kind != "O":
        return array
    # pandas' NA is no number, and can be there only if pandas is loaded.
    pandas = sys.modules.get("pandas")
    return np.where(pandas.isna(array) if pandas else False, np.nan, array).astype(np.float64)


def _numeric_matrix(matrix: Matrix, name: str) -> Matrix:
    if not sparse.issparse(matrix):
        try:
            matrix = _as_array(matrix)
        except (TypeError, ValueError) as error:
            raise ValueError(f"{name} must be a rectangular matrix of numbers: {error}") from None
    if matrix.dtype.kind not in "biuf":
        raise ValueError(f"{name} must hold real numbers, not values of type {matrix.dtype}")
    if matrix.shape[:1] == (0,):
        raise ValueError(f"{name} has no rows")
    if matrix.ndim != 2:
        raise ValueError(f"{name} must be a 2-D matrix (rows × labels), not shape {matrix.shape}")
    if matrix.shape[1] == 0:
        raise ValueError(f"{name} has no label columns")
    return matrix


def _require_dense(matrix: Matrix, bytes_per_cell: int, name: str) -> None:
    rows, labels = matrix.shape
    work = f"{name}, as a dense matrix of {rows:,} rows × {labels:,} labels,"
    require_memory(float(bytes_per_cell) * rows * labels, work)


def _first_cell(matrix: NDArray[Any], wrong: Bools) -> str:
    row, column = np.unravel_index(wrong.argmax(), wrong.shape)
    value = matrix[row, column]
    shown = "NaN" if np.isnan(value) else "infinity" if np.isinf(value) else f"{value:g}"
    return f"{shown} at row {row}, column {column}"


def check_labels(labels: Matrix, name: str = "Y") -> Bools:
    """Return a matrix coded in {0, 1} or {-1, 1} as a dense boolean array."""
    labels = _numeric_matrix(labels, name)
    if sparse.issparse(labels):
        _require_dense(labels, 1, name)
        labels = sparse.csr_array(labels, copy=True)
        labels.sum_duplicates()
        if np.isin(labels.data, (0, 1)).all():
            labels = labels.astype(bool)
        labels = labels.toarray()
    if labels.dtype == bool:
        return np.ascontiguousarray(labels)
    relevant = labels == 1
    n_irrelevant = labels.size - np.count_nonzero(relevant)
    if any(np.count_nonzero(labels == code) == n_irrelevant for code in (0, -1)):
        return np.ascontiguousarray(relevant)
    stray = ~(relevant | (labels == 0) | (labels == -1))
    cause = f"has {_first_cell(labels, stray)}" if stray.any() else "mixes 0 and -1"
    raise ValueError(f"{name} {cause}; labels must be in {{0, 1}} or in {{-1, 1}}")


def check_truth(Y: Matrix, name: str = "Y") -> tuple[Bools, Bools | None]:
    """True labels, in which NaN is unknown: the positives, and the known cells unless all are."""
    Y = _numeric_matrix(Y, name)
    if Y.dtype.kind != "f" or not np.isnan(Y.tocsr().data if sparse.issparse(Y) else Y).any():
        return check_labels(Y, name), None
    Y = Y.toarray() if sparse.issparse(Y) else Y
    if not (known := np.ascontiguousarray(~np.isnan(Y))).any():
        raise ValueError(f"{name} has no known label: all its cells are NaN")
    # Only 1 belongs to both codings.
    return check_labels(np.where(known, Y, 1), name) & known, known


def with_gaps(Y: Bools, unknown: Bools | None) -> Matrix:
    """`Y` with NaN in its `unknown` cells."""
    return Y if unknown is None else np.where(unknown, np.nan, Y)


def to_judge_by(
    Y: Bools, unknown: Bools | None, clean: Floats | None = None
) -> tuple[Bools, Matrix]:
    """The training rows on which tuning and thresholds judge, and the labels of these rows.

    They are the `clean` labels if there are any, in which NaN is unknown. If no negative label is
    known, the unknown ones count as negative.
    """
    if clean is not None:
        Y, unknown = clean == 1, np.isnan(clean)
    rows = rows_with_known_cell(unknown, len(Y))
    if unknown is None or (Y | unknown).all() or not unknown[rows].any():
        return rows, Y[rows]
    return rows, with_gaps(Y[rows], unknown[rows])


def check_scores(scores: Matrix, name: str = "scores") -> Floats:
    """Return a matrix of finite scores as a dense float64 array."""
    scores = _numeric_matrix(scores, name)
    if sparse.issparse(scores):
        _require_dense(scores, 8, name)
        scores = scores.toarray()
    scores = np.ascontiguousarray(scores, dtype=np.float64)
    if not (np.isfinite(scores.min()) and np.isfinite(scores.max())):
        raise ValueError(f"{name} must be finite: {_first_cell(scores, ~np.isfinite(scores))}")
    return scores


def _check_same_shape(Y: Bools, other: NDArray[Any], name: str) -> None:
    if Y.shape != other.shape:
        raise ValueError(f"Y has shape {Y.shape} but {name} has shape {other.shape}")


def _counts_from_zero(index: Any) -> bool:
    return list(index) == list(range(len(index)))


def _check_row_order(Y: Any, other: Any, name: str) -> None:
    if len(Y.index) != len(other.index) or Y.index.equals(other.index):
        return
    if set(Y.index) == set(other.index):
        raise ValueError(
            f"Y and {name} have the same index in another order; use {name}.loc[Y.index] to match "
            f"rows by it, or {name}.to_numpy() to match them by position"
        )
    # A new data frame's default index says nothing about its rows.
    if not _counts_from_zero(Y.index) and not _counts_from_zero(other.index):
        message = f"Y and {name} have different indexes; their rows are matched by position"
        warnings.warn(message, stacklevel=5)


def _check_order(Y: Matrix, other: Matrix, name: str) -> None:
    """Refuse data frames whose names show that their cells do not line up."""
    if all(hasattr(getattr(frame, "index", None), "equals") for frame in (Y, other)):
        _check_row_order(Y, other, name)
    ours, theirs = (list(getattr(frame, "columns", ())) for frame in (Y, other))
    if ours != theirs and set(ours) == set(theirs):
        raise ValueError(
            f"Y and {name} have the same columns in another order; use {name}[Y.columns]"
        )


def check_scored(Y: Matrix, scores: Matrix) -> tuple[Bools, Floats, Bools | None]:
    """The positives, their scores and the known cells. An unknown cell's score is −∞."""
    _check_order(Y, scores, "scores")
    (Y, known), scores = check_truth(Y), check_scores(scores)
    _check_same_shape(Y, scores, "scores")
    return Y, scores if known is None else np.where(known, scores, -np.inf), known


def check_predicted(Y: Matrix, predictions: Matrix) -> tuple[Bools, Bools, Bools | None]:
    """The positives, the predictions and the known cells. An unknown cell is not predicted."""
    _check_order(Y, predictions, "predictions")
    (Y, known), predictions = check_truth(Y), check_labels(predictions, "predictions")
    _check_same_shape(Y, predictions, "predictions")
    return Y, predictions if known is None else predictions & known, known


def rows_with_known_cell(unknown: Bools | None, n_rows: int) -> Bools:
    return np.ones(n_rows, bool) if unknown is None else np.asarray(~unknown.all(axis=1))


def scored_rows(held_out_scores: Floats) -> Bools:
    """With one inner fold, only its rows have held-out scores. The others are NaN."""
    return ~np.isnan(held_out_scores[:, 0])


def row_blocks(n_rows: int, n_columns: int, cells: int) -> list[slice]:
    """Slices of the rows, each with about as many `cells`."""
    step = max(1, cells // n_columns)
    return [slice(start, start + step) for start in range(0, n_rows, step)]
