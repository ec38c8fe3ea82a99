"""Logistic binary relevance with all labels in one solve: the baseline that tuning must beat."""

import warnings
from functools import partial
from typing import Self

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from limo._arrays import Bools, Floats, Matrix
from limo.models.base import check_count, check_number
from limo.models.linear import LinearScorer, batch_bytes
from limo.solvers.design import Design
from limo.solvers.lbfgs import LossPoint, descend

# So large a constant feature leaves the intercept all but unregularised, yet finite for a
# label that is constant in training.
_CONSTANT = 10.0
_BLOCK_CELLS = 2**14


def _logistic_loss(scores: Floats, Y: Bools, weight: float) -> LossPoint:
    total, slopes, curvatures = 0.0, np.empty_like(scores), np.zeros(scores.shape[1])
    step = max(1, _BLOCK_CELLS // scores.shape[1])
    # In blocks that stay in the processor's cache.
    for start in range(0, len(scores), step):
        rows = slice(start, start + step)
        block = np.maximum(scores[rows], -700)
        chance = 1 / (1 + np.exp(-block))
        total += float(np.sum(block, where=~Y[rows]) - np.log(chance).sum())
        curvatures += np.einsum("ij,ij->j", chance, 1 - chance)
        np.multiply(chance - Y[rows], weight, out=slopes[rows])
    return LossPoint(weight * total, slopes, weight * curvatures)


class LogisticRelevance(LinearScorer):
    """`BinaryRelevance(LogisticRegression(C))`, solved for all labels at once and with warm starts.

    It stops once its objective is certified to be within the share `tol` of the minimum.
    """

    def __init__(
        self, C: float = 1.0, *, tol: float = 1e-4, max_iter: int = 5000, warm_start: bool = False
    ) -> None:
        self.C = C
        self.tol = tol
        self.max_iter = max_iter
        self.warm_start = warm_start

    def _bytes_to_fit(self, n_rows: int, n_features: int, n_labels: int) -> float:
        return batch_bytes(n_rows, n_features, n_labels)

    def fit(self, X: Matrix, Y: Matrix) -> Self:
        """Minimise ½‖W‖² + C × the logistic loss."""
        check_number("C", self.C)
        check_number("tol", self.tol)
        check_count("max_iter", self.max_iter)
        X, Y = self._check_training(X, Y)
        design = Design(X, _CONSTANT)
        start = self._start(design, Y.shape[1], self.warm_start)
        if not start.any():
            positives = Y.sum(axis=0)
            start[-1] = np.log((positives + 1e-3) / (len(Y) - positives + 1e-3)) / _CONSTANT
        loss = partial(_logistic_loss, Y=Y, weight=2 * self.C)
        for self.n_iter_, at in enumerate(descend(design, loss, start)):  # noqa: B020
            converged = at.excess <= self.tol * at.value
            if converged or self.n_iter_ >= self.max_iter:
                break
        self._keep_weights(at.W, _CONSTANT)
        if not converged:
            message = f"logistic regression stopped short of tol={self.tol:g}"
            warnings.warn(message, ConvergenceWarning, stacklevel=2)
        return self

    def predict(self, X: Matrix) -> Matrix:
        """The 0/1 matrix of labels that are more likely than not."""
        return self._as_labels(self.decision_function(X) > 0)
