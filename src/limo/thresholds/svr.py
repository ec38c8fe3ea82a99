"""The authors' regressor of per-instance cuts: an RBF ε-SVR with C = 1, γ = 1/d and ε = 0.1."""

from collections.abc import Iterator
from typing import Self

import numpy as np
from sklearn import config_context
from sklearn.svm import SVR

from limo._arrays import Floats, Matrix
from limo.solvers.products import product_blocks

#: Past this many rows the SVR is fitted on a sample, which holds its kernel matrix to 0.8 GB.
MOST_KERNEL_ROWS = 10_000


def _kernel_blocks(queries: Matrix, rows: Matrix) -> Iterator[tuple[slice, Floats]]:
    gamma = 1 / rows.shape[1]
    for block, kernel, query_norms, row_norms in product_blocks(queries, rows):
        kernel *= 2 * gamma
        kernel -= gamma * query_norms[:, None]
        kernel -= gamma * row_norms
        yield block, np.exp(kernel, out=kernel)


class KernelSVR:
    """scikit-learn's `SVR`, given its kernel as one matrix product.

    `targets` may have several columns, which share the kernel.
    """

    def fit(self, X: Matrix, targets: Floats) -> Self:
        n_rows = X.shape[0]
        if n_rows > MOST_KERNEL_ROWS:
            sample = np.sort(np.random.default_rng(0).permutation(n_rows)[:MOST_KERNEL_ROWS])
            X, targets = X[sample], targets[sample]
        kernel = np.empty((len(targets), len(targets)))
        for block, values in _kernel_blocks(X, X):
            kernel[block] = values
        columns = targets.reshape(len(targets), -1)
        weights, intercepts = np.zeros(columns.shape), np.zeros(columns.shape[1])
        for index, column in enumerate(columns.T):
            # A sampled row stands for several, so its errors cost more.
            svr = SVR(kernel="precomputed", C=n_rows / len(targets), epsilon=0.1)
            with config_context(assume_finite=True):
                svr.fit(kernel, column)
            weights[svr.support_, index], intercepts[index] = svr.dual_coef_[0], svr.intercept_[0]
        support = weights.any(axis=1)
        self.support_rows_, self.intercept_ = X[support], intercepts.reshape(targets.shape[1:])
        self.weights_ = weights.reshape(targets.shape)[support]
        return self

    def predict(self, X: Matrix) -> Floats:
        predictions = np.full((X.shape[0], *self.intercept_.shape), self.intercept_)
        if len(self.weights_):
            for block, kernel in _kernel_blocks(X, self.support_rows_):
                predictions[block] += kernel @ self.weights_
        return predictions
