"""The authors' regressor of per-instance cuts: an RBF ε-SVR with C = 1, γ = 1/d and ε = 0.1."""

from collections.abc import Iterator
from typing import Self

import numpy as np
from sklearn import config_context
from sklearn.svm import SVR

from limo._arrays import Floats, Indices, Matrix
from limo.solvers.products import product_blocks

#: Past this many rows the SVR is fitted on a sample, which holds its kernel matrix to 0.8 GB.
MAX_KERNEL_ROWS = 10_000


def _kernel_blocks(queries: Matrix, rows: Matrix) -> Iterator[tuple[slice, Floats]]:
    gamma = 1 / rows.shape[1]
    for block, kernel, query_norms, row_norms in product_blocks(queries, rows):
        kernel *= 2 * gamma
        kernel -= gamma * query_norms[:, None]
        kernel -= gamma * row_norms
        yield block, np.exp(kernel, out=kernel)


def _kernel_matrix(queries: Matrix, rows: Matrix) -> Floats:
    kernel = np.empty((queries.shape[0], rows.shape[0]))
    for block, values in _kernel_blocks(queries, rows):
        kernel[block] = values
    return kernel


def _sample(n_rows: int) -> Indices:
    return np.sort(np.random.default_rng(0).permutation(n_rows)[:MAX_KERNEL_ROWS])


def _solve(kernel: Floats, targets: Floats, n_rows: int) -> tuple[Floats, float]:
    """Each row's weight, and the intercept."""
    # A sampled row stands for several, so its errors cost more.
    svr = SVR(kernel="precomputed", C=n_rows / len(targets), epsilon=0.1)
    with config_context(assume_finite=True):
        svr.fit(kernel, targets)
    weights = np.zeros(len(targets))
    weights[svr.support_] = svr.dual_coef_[0]
    return weights, float(svr.intercept_[0])


def _predict(queries: Matrix, rows: Matrix, weights: Floats, intercept: float) -> Floats:
    predictions = np.full(queries.shape[0], intercept)
    if len(weights):
        for block, kernel in _kernel_blocks(queries, rows):
            predictions[block] += kernel @ weights
    return predictions


class KernelSVR:
    """scikit-learn's `SVR`, given its kernel as one matrix product."""

    def fit(self, X: Matrix, targets: Floats) -> Self:
        sample = _sample(X.shape[0])
        rows = X[sample]
        weights, self.intercept_ = _solve(_kernel_matrix(rows, rows), targets[sample], X.shape[0])
        self.support_rows_, self.weights_ = rows[weights != 0], weights[weights != 0]
        return self

    def predict(self, X: Matrix) -> Floats:
        return _predict(X, self.support_rows_, self.weights_, self.intercept_)


class SharedKernel:
    """`KernelSVR` for many targets on the same training and test rows."""

    def __init__(self, X_train: Matrix, X_test: Matrix) -> None:
        self._n_rows, self._sample = X_train.shape[0], _sample(X_train.shape[0])
        self._rows, self._X_test = X_train[self._sample], X_test
        self._kernel = _kernel_matrix(self._rows, self._rows)
        fits = X_test.shape[0] <= MAX_KERNEL_ROWS // 2
        self._test_kernel = _kernel_matrix(X_test, self._rows) if fits else None

    def fit_predict(self, targets: Floats) -> Floats:
        weights, intercept = _solve(self._kernel, targets[self._sample], self._n_rows)
        if self._test_kernel is not None:
            return intercept + self._test_kernel @ weights
        return _predict(self._X_test, self._rows[weights != 0], weights[weights != 0], intercept)
