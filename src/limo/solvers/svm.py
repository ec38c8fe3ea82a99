"""The linear SVM with the squared hinge, for many labels on the same sparse rows.

It minimises ½‖w‖² + C·Σ max(0, 1 − y·w·x)², as liblinear does, with a regularised intercept.
Dual coordinate descent (Hsieh et al. 2008) guesses the support vectors. For a known set of them
the solution is one linear system, whose matrix all labels share; the set is corrected until it
stays the same, which proves the solution optimal.
"""

from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.linalg.lapack import dposv

from limo._arrays import Bools, Floats, Indices, Matrix
from limo._compiled import compiled
from limo.solvers.products import csr_parts, product_blocks, squared_norms

#: The matrix of inner products takes 0.8 GB at this size.
MAX_ROWS = 10_000
MAX_SYSTEM_SIZE = 2500
MAX_CORRECTIONS = 30
#: How far a margin may be from what optimality requires.
_TOLERANCE = 1e-5
_ROUNDS, _PASSES_PER_ROUND = 4, 12


@compiled(nogil=True, fastmath={"reassoc", "contract"})
def _descend(
    X: tuple[Indices, Indices, Floats],
    signs: Floats,
    curvatures: Floats,
    ridge: float,
    rows: Indices,
    n_passes: int,
    alphas: Floats,
    w: Floats,
) -> None:
    """Update the dual variables of `rows` one by one, and `w` with them."""
    starts, features, values = X
    state = np.uint64(len(rows))
    for _ in range(n_passes):
        for position in range(len(rows)):
            # A shuffle from a fixed sequence: a random order converges far sooner.
            state = state * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
            draw = (state >> np.uint64(32)) * np.uint64(len(rows) - position)
            other = position + np.int64(draw >> np.uint64(32))
            rows[position], rows[other] = rows[other], rows[position]
            row = rows[position]
            first, last, score = np.uint64(starts[row]), np.uint64(starts[row + 1]), 0.0
            for entry in range(first, last):
                score += w[features[entry]] * values[entry]
            slope = signs[row] * score - 1 + ridge * alphas[row]
            step = max(-slope / curvatures[row], -alphas[row])
            if step != 0:
                alphas[row] += step
                for entry in range(first, last):
                    w[features[entry]] += step * signs[row] * values[entry]


@compiled(nogil=True)
def _submatrix(products: Floats, rows: Indices, ridge: float) -> Floats:
    """The lower triangle of `products[rows][:, rows] + ridge·I`."""
    out = np.zeros((len(rows), len(rows)))
    for i in range(len(rows)):
        source, target = products[rows[i]], out[i]
        for j in range(i + 1):
            target[j] = source[rows[j]]
        target[i] += ridge
    return out


def _solve(system: Floats, right_side: Floats) -> Floats:
    """By Cholesky, from the upper triangle. NaN where rounding has spoilt the matrix."""
    _, solution, failed = dposv(system, right_side, overwrite_a=True)
    return np.full(len(solution), np.nan) if failed else solution


class SquaredHingeSolver:
    """Solves one label at a time on the sparse rows `X`."""

    def __init__(self, X: Matrix, C: float) -> None:
        self._X = sparse.hstack([X, np.ones((X.shape[0], 1))], format="csr")
        self._parts, self._ridge = csr_parts(self._X), 1 / (2 * C)
        self._curvatures = squared_norms(self._X) + self._ridge

    @cached_property
    def _products(self) -> Floats:
        products = np.empty((self._X.shape[0],) * 2)
        for block, values, _, _ in product_blocks(self._X, self._X):
            products[block] = values
        return products

    def _slopes(self, signs: Floats, alphas: Floats, w: Floats) -> Floats:
        return signs * (self._X @ w) - 1 + self._ridge * alphas

    def _least_squares(self, signs: Floats, rows: Indices) -> Floats:
        """The solution if `rows` are the support vectors, by the smaller of two linear systems."""
        X = self._X[rows]
        if len(rows) <= X.shape[1]:
            system = _submatrix(self._products, rows, self._ridge).T
            return X.T @ _solve(system, signs[rows])
        system = (X.T @ X).toarray(order="F")
        system[np.diag_indices_from(system)] += self._ridge
        return _solve(system, X.T @ signs[rows])

    def _correct(self, signs: Floats, support: Bools) -> Floats | None:
        for _ in range(MAX_CORRECTIONS):
            rows = np.flatnonzero(support)
            if not 0 < min(len(rows), self._X.shape[1]) <= MAX_SYSTEM_SIZE:
                return None
            w = self._least_squares(signs, rows)
            shortfalls = 1 - signs * (self._X @ w)
            if np.where(support, -shortfalls, shortfalls).max() < _TOLERANCE:
                return w
            support = shortfalls > 0
        return None

    def solve(self, label: Bools) -> Floats | None:
        """The weights with the intercept last, or None if this method does not suit the label."""
        signs, n_rows = np.where(label, 1.0, -1.0), len(label)
        alphas, w = np.zeros(n_rows), np.zeros(self._X.shape[1])
        rows, n_passes = np.arange(n_rows), 1
        for _ in range(_ROUNDS):
            _descend(self._parts, signs, self._curvatures, self._ridge, rows, n_passes, alphas, w)
            slopes = self._slopes(signs, alphas, w)
            rows, n_passes = np.flatnonzero((alphas > 0) | (slopes < 0.1)), _PASSES_PER_ROUND
        return self._correct(signs, alphas > 0)
