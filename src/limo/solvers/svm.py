"""The linear SVM with the squared hinge, for many labels on the same rows.

It minimises ½‖w‖² + C·Σ max(0, 1 − y·w·x)², as liblinear does, with a regularised intercept.
For a known set of support vectors the solution is one linear system. The set is corrected until it
stays the same, which proves the solution optimal. On sparse rows, dual coordinate descent (Hsieh
et al. 2008) makes the first guess, and the systems of all labels are parts of one matrix.
"""

from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.linalg import get_lapack_funcs

from limo._arrays import Bools, Floats, Indices, Matrix
from limo._compiled import compiled
from limo.solvers.products import csr_parts, has_small_counts, product_blocks, squared_norms

#: The matrix of inner products takes up to 0.8 GB at this size.
MAX_ROWS = 10_000
MAX_SYSTEM_SIZE = 2500
#: With more, a system for dense rows costs more than liblinear's whole fit.
MAX_DENSE_FEATURES = 300
MAX_CORRECTIONS = 30
#: How far a margin may be from what optimality requires.
_TOLERANCE = 1e-5
# Up to this C·‖x‖², the systems are so well conditioned that single precision will do.
_WELL_CONDITIONED = 5000
_ROUNDS, _PASSES_PER_ROUND = 4, 10
# Longer steps than the exact ones reach the support vectors sooner.
_OVER_RELAXATION = 1.4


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


@compiled(nogil=True, fastmath={"reassoc", "contract"})
def _scores(X: tuple[Indices, Indices, Floats], rows: Indices, w: Floats) -> Floats:
    """`X[rows] @ w`."""
    (starts, features, values), scores = X, np.empty(len(rows))
    for place, row in enumerate(rows):
        score = 0.0
        for entry in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
            score += w[features[entry]] * values[entry]
        scores[place] = score
    return scores


@compiled(nogil=True)
def _add_rows(X: tuple[Indices, Indices, Floats], rows: Indices, sizes: Floats, w: Floats) -> None:
    """Add `sizes @ X[rows]` to `w`."""
    starts, features, values = X
    for place, row in enumerate(rows):
        size = sizes[place]
        for entry in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
            w[features[entry]] += size * values[entry]


@compiled(nogil=True)
def _submatrix(products: Floats, rows: Indices, ridge: float, out: Floats) -> Floats:
    """The upper triangle of `products[rows][:, rows] + ridge·I`."""
    for i in range(len(rows)):
        source, target = products[rows[i]], out[i]
        for j in range(np.uint64(i), np.uint64(len(rows))):
            target[j] = source[np.uint64(rows[j])]
        target[i] += ridge
    return out


def _solve(system: Floats, right_side: Floats) -> Floats:
    """By Cholesky, from the lower triangle, which is the quicker. NaN if rounding spoils it."""
    posv = get_lapack_funcs("posv", (system,))
    _, solution, failed = posv(
        system, right_side.astype(system.dtype), lower=True, overwrite_a=True
    )
    return np.full(len(solution), np.nan) if failed else solution.astype(np.float64)


@compiled(nogil=True)
def _feature_products(X: tuple[Indices, Indices, Floats], rows: Indices, size: int) -> Floats:
    """`X[rows].T @ X[rows]`."""
    (starts, features, values), out = X, np.zeros((size, size))
    for row in rows:
        for one in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
            for other in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
                out[features[one], features[other]] += float(values[one]) * values[other]
    return out


def _ridge_weights(products: Floats, signed_sum: Floats, ridge: float) -> Floats:
    """The solution for known support vectors, from their features' products and their sum."""
    products[np.diag_indices_from(products)] += ridge
    return _solve(products.T, signed_sum)


def _is_settled(support: Bools, shortfalls: Floats) -> bool:
    return np.where(support, -shortfalls, shortfalls).max() < _TOLERANCE


class DenseSolver:
    """Solves one label at a time on dense rows `X` with few features."""

    def __init__(self, X: Floats, C: float) -> None:
        self._X, self._ridge = np.column_stack([X, np.ones(len(X))]), 1 / (2 * C)

    def solve(self, label: Bools) -> Floats | None:
        """The weights with the intercept last, or None if this method does not suit the label."""
        signs, support = np.where(label, 1.0, -1.0), np.ones(len(label), bool)
        for _ in range(MAX_CORRECTIONS):
            X = self._X[support]
            w = _ridge_weights(X.T @ X, X.T @ signs[support], self._ridge)
            shortfalls = 1 - signs * (self._X @ w)
            if _is_settled(support, shortfalls):
                return w
            support = shortfalls > 0
            if not support.any():
                break
        return None


class SparseSolver:
    """Solves one label at a time on the sparse rows `X`."""

    def __init__(self, X: Matrix, C: float) -> None:
        self._X = sparse.hstack([X, np.ones((X.shape[0], 1))], format="csr")
        self._parts, self._ridge = csr_parts(self._X), 1 / (2 * C)
        if has_small_counts(self._X) and self._X.shape[1] < 2**16:
            # A third of the size, so that the rows stay in the processor's cache.
            starts, features, values = self._parts
            self._parts = starts, features.astype(np.uint16), values.astype(np.uint8)
        self._all_rows, norms = np.arange(X.shape[0]), squared_norms(self._X)
        self._curvatures = (norms + self._ridge) / _OVER_RELAXATION
        self._dtype = np.float32 if C * norms.max() <= _WELL_CONDITIONED else np.float64

    @cached_property
    def _products(self) -> Floats:
        # Reading them is slower than solving, so they are kept as small as is exact.
        dtype = np.uint16 if has_small_counts(self._X) else self._dtype
        products: Floats = np.empty((self._X.shape[0],) * 2, dtype)
        for block, values, _, _ in product_blocks(self._X, self._X, self._dtype):
            products[block] = values
        return products

    def _shortfalls(self, signs: Floats, w: Floats) -> Floats:
        return 1 - signs * _scores(self._parts, self._all_rows, w)

    def _newton_step(self, signs: Floats, rows: Indices, alphas: Floats) -> Floats:
        """Move `alphas` to the solution if `rows` are the support vectors, and give its weights.

        Solving for the move keeps the error of single precision as small as the move is.
        """
        w, signed = np.zeros(self._X.shape[1]), signs[rows] * alphas[rows]
        _add_rows(self._parts, rows, signed, w)
        residuals = signs[rows] - _scores(self._parts, rows, w) - self._ridge * signed
        system = np.empty((len(rows), len(rows)), self._dtype)
        move = _solve(_submatrix(self._products, rows, self._ridge, system).T, residuals)
        _add_rows(self._parts, rows, move, w)
        alphas[:] = 0
        alphas[rows] = signs[rows] * (signed + move)
        return w

    def _correct(self, signs: Floats, alphas: Floats) -> Floats | None:
        support, n_weights = alphas > 0, self._X.shape[1]
        for _ in range(MAX_CORRECTIONS):
            rows = np.flatnonzero(support)
            if not 0 < min(len(rows), n_weights) <= MAX_SYSTEM_SIZE:
                return None
            # The smaller of the dual and the primal system.
            if len(rows) <= n_weights:
                w = self._newton_step(signs, rows, alphas)
                shortfalls = self._shortfalls(signs, w)
            else:
                _add_rows(self._parts, rows, signs[rows], total := np.zeros(n_weights))
                products = _feature_products(self._parts, rows, n_weights)
                w = _ridge_weights(products, total, self._ridge)
                shortfalls = self._shortfalls(signs, w)
                alphas = support * shortfalls / self._ridge
            error = np.abs(shortfalls[rows] - self._ridge * alphas[rows]).max()
            if error < _TOLERANCE and _is_settled(support, shortfalls):
                return w
            support = shortfalls > 0
        return None

    def solve(self, label: Bools) -> Floats | None:
        """The weights with the intercept last, or None if this method does not suit the label."""
        signs, w = np.where(label, 1.0, -1.0), np.zeros(self._X.shape[1])
        alphas, problem = np.zeros(len(label)), (self._parts, signs, self._curvatures, self._ridge)
        _descend(*problem, self._all_rows.copy(), 1, alphas, w)
        for _ in range(_ROUNDS):
            rows = np.flatnonzero((alphas > 0) | (self._shortfalls(signs, w) > 0))
            _descend(*problem, rows, _PASSES_PER_ROUND, alphas, w)
        return self._correct(signs, alphas)


def make_solver(X: Matrix, C: float) -> DenseSolver | SparseSolver | None:
    """The solver for `X`, or None if liblinear suits it better."""
    n_rows, n_features = X.shape
    if sparse.issparse(X):
        return SparseSolver(X, C) if n_rows <= MAX_ROWS else None
    return DenseSolver(X, C) if n_features <= min(n_rows, MAX_DENSE_FEATURES) else None
