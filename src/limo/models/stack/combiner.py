"""One short weight vector, shared by all labels, that turns a cell's features into its score."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit

from limo._arrays import Bools, Floats
from limo.solvers.pairwise import PairwiseHinge
from limo.solvers.platt import fit_platt, logistic_loss

#: For each kind of combiner: the weights of the logistic loss and of LIMO's two margins.
LOSSES = {"logistic": (1.0, 0.0), "margins": (0.0, 1.0), "both": (1.0, 1.0)}
_RIDGE, _SMOOTHING, _MAX_STEPS = 1.0, 2.0, 60


@dataclass(frozen=True)
class Combiner:
    weights: Floats
    intercept: float
    #: The weights of the standardised features, which can be compared with each other.
    importances: Floats
    #: The slope and intercept that turn a score into log-odds.
    calibration: tuple[float, float]

    def scores(self, features: NDArray[np.float32]) -> Floats:
        return np.einsum("f,f...->...", self.weights, features) + self.intercept

    def probabilities(self, scores: Floats) -> Floats:
        return expit(self.calibration[0] * scores + self.calibration[1])


class CombinerProblem:
    """The cells that combiners are fitted on. It standardises `features` in place."""

    def __init__(self, features: NDArray[np.float32], Y: Bools) -> None:
        self._cells, self._Y, self._targets = (
            features.reshape(len(features), -1),
            Y,
            Y.astype(float),
        )
        self._means = self._cells.mean(axis=1, dtype=np.float64)
        spreads = np.array([feature.std(dtype=np.float64) for feature in self._cells])
        # A feature that varies only by rounding gets no weight.
        self._spreads = np.where(spreads > 1e-6 * (1 + np.abs(self._means)), spreads, np.inf)
        self._cells -= self._means[:, None].astype(np.float32)
        self._cells /= self._spreads[:, None].astype(np.float32)
        # The members agree closely, so L-BFGS works on decorrelated weights.
        self._positives = max(float(Y.sum()), 1.0)
        correlations = (self._cells @ self._cells.T).astype(np.float64) / Y.size
        values, vectors = np.linalg.eigh(correlations)
        self._basis = vectors / np.sqrt(0.3 * self._positives * np.maximum(values, 0) + 2 * _RIDGE)

    def _scores(self, weights: Floats, intercept: float) -> Floats:
        products = weights.astype(np.float32) @ self._cells
        return products.reshape(self._Y.shape).astype(np.float64) + intercept

    def solve(self, kind: str) -> Combiner:
        by_logistic, by_margins = LOSSES[kind]
        # Each hinge term weighs about 1 for each row, and the logistic loss 1 for each positive.
        by_margins *= self._positives / len(self._Y)
        hinge, step = PairwiseHinge(self._Y, 1, 1, "balanced"), 2 / self._positives**0.5
        start = float(np.log((self._Y.sum() + 0.5) / ((~self._Y).sum() + 0.5)))

        def loss(point: Floats) -> tuple[float, Floats]:
            weights = self._basis @ point[:-1]
            scores = self._scores(weights, start + step * point[-1])
            value, slopes = _RIDGE * float(weights @ weights), np.zeros(scores.shape)
            if by_logistic:
                logistic, slopes = logistic_loss(scores, self._targets)
                value += logistic
            if by_margins:
                margins = hinge(scores, _SMOOTHING)
                value, slopes = (
                    value + by_margins * margins.value,
                    slopes + by_margins * margins.slopes,
                )
            gradient = self._cells @ slopes.ravel().astype(np.float32) + 2 * _RIDGE * weights
            return value, np.append(self._basis.T @ gradient, step * slopes.sum())

        options = {"maxiter": _MAX_STEPS, "ftol": 1e-6}
        zero = np.zeros(len(self._basis) + 1)
        point = minimize(loss, zero, jac=True, method="L-BFGS-B", options=options).x
        importances, intercept = self._basis @ point[:-1], start + step * point[-1]
        calibration = fit_platt(self._scores(importances, intercept), self._Y)
        weights = importances / self._spreads
        return Combiner(weights, float(intercept - weights @ self._means), importances, calibration)
