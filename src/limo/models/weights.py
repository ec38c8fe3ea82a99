"""What counts in a fit: known cells, and rows by their weight. A weight of 2 is the row twice."""

import warnings
from typing import NamedTuple

import numpy as np
from sklearn.utils import check_array

from limo._arrays import Bools, Floats, Matrix
from limo._memory import require_memory

#: Larger weights are scaled down before rows are repeated.
MAX_MEAN_REPEATS = 10


class Rows(NamedTuple):
    """The training rows that count. None means that all cells are known, or all weights 1."""

    X: Matrix
    Y: Bools
    known: Bools | None
    weights: Floats | None


def _check_weights(sample_weight: Matrix, n_rows: int) -> Floats:
    if (shape := np.asarray(sample_weight).shape) != (n_rows,):
        raise ValueError(
            f"sample_weight must have shape ({n_rows},), one for each row, not {shape}"
        )
    return check_array(
        sample_weight,
        dtype=np.float64,
        ensure_2d=False,
        ensure_non_negative=True,
        input_name="sample_weight",
    )


def rows_that_count(X: Matrix, Y: Bools, sample_weight: Matrix, known: Bools | None = None) -> Rows:
    """Leave out the rows that have a weight of 0, or no known cell."""
    weights = None if sample_weight is None else _check_weights(sample_weight, len(Y))
    kept = np.ones(len(Y), bool) if known is None else known.any(axis=1)
    if weights is not None and not (kept := kept & (weights > 0)).any():
        raise ValueError("sample_weight is zero for all rows that have labels")
    rows = Rows(X, Y, known, weights)
    if not kept.all():
        rows = Rows(*(None if part is None else part[kept] for part in rows))  # type: ignore[arg-type]
    if rows.known is None or rows.known.all() or (rows.known & ~rows.Y).any():
        return rows
    warnings.warn(
        "No negative label is known, so the unknown ones count as negative.", stacklevel=3
    )
    return rows._replace(known=None)


def repeated(rows: Rows) -> Rows:
    """Each row as often as its weight says, for the parts of a fit that take no weights.

    Fractions are rounded up or down by systematic sampling, which favours no row.
    """
    X, Y, known, weights = rows
    if weights is None:
        return rows
    n_rows, mean = len(Y), weights.mean()
    shares = weights * (np.clip(mean, 1, MAX_MEAN_REPEATS) / mean)
    size = 8.0 * shares.sum() * (X.size / n_rows + 2 * Y.shape[1])
    require_memory(size, "Repeating the rows by their sample_weight")
    # In their own order, rows with alternating weights would all be rounded the same way.
    order, counts = np.random.default_rng(0).permutation(n_rows), np.empty(n_rows, int)
    counts[order] = np.diff(shares[order].cumsum().round(), prepend=0)
    chosen = np.repeat(np.arange(n_rows), counts)
    return Rows(X[chosen], Y[chosen], None if known is None else known[chosen], None)
