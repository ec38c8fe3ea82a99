"""The feature matrix of a linear model, with its constant feature left implicit."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from limo._arrays import Floats, Indices, Matrix
from limo._compiled import compiled
from limo.solvers.products import csr_parts, squared_norms

MAX_DIRECTIONS = 64
_ROWS_PER_BLOCK = 2048


@compiled(nogil=True, fastmath={"contract"})
def _sparse_times(X: tuple[Indices, Indices, Floats], W: Floats, out: Floats) -> None:
    """Add X @ W to `out`, four entries at a pass: twice as fast as SciPy's one."""
    starts, features, values = X
    for row in range(len(out)):
        total, entry, stop = out[row], starts[row], starts[row + 1]
        while entry + 4 <= stop:
            w0, w1 = W[features[entry]], W[features[entry + 1]]
            w2, w3 = W[features[entry + 2]], W[features[entry + 3]]
            x0, x1, x2, x3 = values[entry], values[entry + 1], values[entry + 2], values[entry + 3]
            for j in range(len(total)):
                total[j] = total[j] + x0 * w0[j] + x1 * w1[j] + x2 * w2[j] + x3 * w3[j]
            entry += 4
        for rest in range(entry, stop):
            w0, x0 = W[features[rest]], values[rest]
            for j in range(len(total)):
                total[j] += x0 * w0[j]


def linear_scores(X: Matrix, W: Floats, intercept: Floats) -> Floats:
    """X @ W + intercept, for dense or CSR `X` and features × labels `W`."""
    if not sparse.issparse(X):
        scores = X @ W
        scores += intercept
        return scores
    scores = np.tile(intercept, (X.shape[0], 1))
    _sparse_times(csr_parts(X), np.ascontiguousarray(W), scores)
    return scores


def _columns_by_block(X: Matrix) -> list[tuple[slice, tuple[Indices, Indices, Floats]]]:
    """The columns of a few thousand rows at a time, whose slopes then stay in the cache."""
    # With about as many features as entries in a block, the blocks would cost more than they save.
    step = max(_ROWS_PER_BLOCK, 20 * X.shape[0] * X.shape[1] // max(X.nnz, 1))
    blocks = [slice(start, start + step) for start in range(0, X.shape[0], step)]
    return [(rows, csr_parts(X[rows].tocsc())) for rows in blocks]


class Design:
    """`X` and a last feature that is always `constant` (0 for no intercept).

    Weights are (features + 1) × labels.
    """

    #: A column of factors for the features, if `spectrum` is that of the features so scaled.
    scales: NDArray[np.float32] | None = None

    def __init__(self, X: Matrix, constant: float) -> None:
        self.X, self.constant = X, float(constant)
        self.n_rows, self.n_weights = X.shape[0], X.shape[1] + 1
        self._columns = _columns_by_block(X) if sparse.issparse(X) else None

    def scores(self, W: Floats) -> Floats:
        """Rows × labels scores under weights `W`."""
        return linear_scores(self.X, W[:-1], self.constant * W[-1])

    def pull_back(self, slopes: Floats) -> Floats:
        """The gradient in the weights, from the gradient in the scores."""
        gradient = np.zeros((self.n_weights, slopes.shape[1]))
        if self._columns is None:
            np.matmul(self.X.T, slopes, out=gradient[:-1])
        else:
            for rows, columns in self._columns:
                _sparse_times(columns, np.ascontiguousarray(slopes[rows]), gradient[:-1])
        gradient[-1] = self.constant * slopes.sum(axis=0)
        return gradient

    @cached_property
    def spectrum(self) -> tuple[Floats, Floats, float]:
        """XᵀX roughly: its leading directions, their eigenvalues, and one value for the rest."""
        total = squared_norms(self.X).sum() + self.n_rows * self.constant**2
        if not np.isfinite(total * total):
            raise ValueError("X is too large in magnitude for the solver; scale the features")
        rank = min(self.n_weights, MAX_DIRECTIONS if self.n_weights > 300 else 301)
        # Subspace iteration. Its start only steers the preconditioner, so it needs no user seed.
        basis = np.random.default_rng(0).standard_normal((self.n_weights, rank))
        for _ in range(2):
            basis = np.ascontiguousarray(np.linalg.qr(self.pull_back(self.scores(basis)))[0])
        projected = self.scores(basis)
        values, rotation = np.linalg.eigh(projected.T @ projected)
        values = np.maximum(values, 0)
        rest = max(total - values.sum(), 0) / max(self.n_weights - rank, 1)
        return basis @ rotation, values, max(rest, values[0] * 0.5)
