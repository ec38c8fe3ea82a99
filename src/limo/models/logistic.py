"""Logistic binary relevance with all labels in one solve: the baseline that tuning must beat."""

import warnings
from functools import partial
from typing import Self

import numpy as np
from numba import njit
from sklearn.exceptions import ConvergenceWarning

from limo._arrays import Bools, Floats, Matrix
from limo.models.base import check_count, check_number
from limo.models.linear import LinearScorer, batch_bytes
from limo.solvers.design import Design
from limo.solvers.lbfgs import LossPoint, descend

# So large a constant feature leaves the intercept all but unregularised, yet finite for a
# label that is constant in training.
_CONSTANT = 10.0


@njit(cache=True, nogil=True, error_model="numpy")
def _fill_logistic(
    scores: Floats, Y: Bools, weight: float, slopes: Floats, curvatures: Floats
) -> float:
    total = 0.0
    for row in range(len(scores)):
        # One logarithm of a running product stands for many.
        product = 1.0
        for label in range(scores.shape[1]):
            score = scores[row, label]
            odds = np.exp(-abs(score))
            likelier = 1 / (1 + odds)
            chance = likelier if score > 0 else odds * likelier
            slopes[row, label] = weight * (chance - Y[row, label])
            curvatures[label] += weight * odds * likelier * likelier
            total += max(score, 0.0) - score * Y[row, label]
            product *= 1 + odds
            if product > 1e300:
                total, product = total + np.log(product), 1.0
        total += np.log(product)
    return weight * total


def _logistic_loss(scores: Floats, Y: Bools, weight: float) -> LossPoint:
    slopes, curvatures = np.empty_like(scores), np.zeros(scores.shape[1])
    return LossPoint(_fill_logistic(scores, Y, weight, slopes, curvatures), slopes, curvatures)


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
        loss = partial(_logistic_loss, Y=Y, weight=2.0 * self.C)
        for n_iter, at in enumerate(descend(design, loss, start)):
            converged = at.excess <= self.tol * at.value
            if converged or n_iter >= self.max_iter:
                break
        self.n_iter_ = n_iter
        self._keep_weights(at.W, _CONSTANT)
        if not converged:
            message = f"logistic regression stopped short of tol={self.tol:g}"
            warnings.warn(message, ConvergenceWarning, stacklevel=2)
        return self

    def predict(self, X: Matrix) -> Matrix:
        """The 0/1 matrix of labels that are more likely than not."""
        return self._as_labels(self.decision_function(X) > 0)
