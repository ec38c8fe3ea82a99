"""One short weight vector, shared by all labels, that turns a cell's features into its score."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import LinearConstraint, minimize
from scipy.special import expit
from sklearn.preprocessing import normalize

from limo._arrays import Bools, Floats
from limo.solvers.pairwise import PairwiseHinge
from limo.solvers.platt import fit_platt, logistic_loss

#: For each kind of combiner: the weights of the logistic loss and of LIMO's two margins.
LOSSES = {"logistic": (1.0, 0.0), "margins": (0.0, 1.0), "both": (1.0, 1.0)}
#: The penalties on the weights' size, and on how far the members' weights are from equal. They
#: do not grow with the rows, so they count most where there is little data.
_RIDGE, _PULL_TO_EQUAL = 1.0, 10.0
_SMOOTHING, _MAX_STEPS = 2.0, 100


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
    """The cells that combiners are fitted on. It standardises `features` in place.

    `of_members` and `rising` are as in `CellFeatures`. The weights must keep to `rising`, as a
    member scores a row that it has seen far above any held-out row. With a negative weight, such a
    row would lose the very labels that it had in training.
    """

    def __init__(
        self, features: NDArray[np.float32], Y: Bools, of_members: Floats, rising: Floats
    ) -> None:
        self._cells, self._Y = features.reshape(len(features), -1), Y
        self._means = self._cells.mean(axis=1, dtype=np.float64)
        spreads = np.array([feature.std(dtype=np.float64) for feature in self._cells])
        # A feature that varies only by rounding gets no weight.
        self._spreads = np.where(spreads > 1e-6 * (1 + np.abs(self._means)), spreads, np.inf)
        self._cells -= self._means[:, None].astype(np.float32)
        self._cells /= self._spreads[:, None].astype(np.float32)
        varying = of_members[of_members @ np.isfinite(self._spreads) > 0]
        from_equal = varying - varying.sum(axis=0) / max(len(varying), 1)
        self._penalty = _RIDGE * np.eye(len(features)) + _PULL_TO_EQUAL * from_equal.T @ from_equal
        # The members agree closely, so the solver works on decorrelated weights.
        self._positives = max(float(Y.sum()), 1.0)
        correlations = (self._cells @ self._cells.T).astype(np.float64) / Y.size
        values, vectors = np.linalg.eigh(0.3 * self._positives * correlations + 2 * self._penalty)
        self._basis = vectors / np.sqrt(np.maximum(values, 2 * _RIDGE))
        # Its last variable is the intercept, which is free.
        self._rising = np.pad(normalize(rising / self._spreads @ self._basis), ((0, 0), (0, 1)))

    def _scores(self, weights: Floats, intercept: float) -> Floats:
        products = weights.astype(np.float32) @ self._cells
        return products.reshape(self._Y.shape).astype(np.float64) + intercept

    def solve(self, kind: str) -> Combiner:
        by_logistic, by_margins = LOSSES[kind]
        # Each hinge term weighs about 1 for each row, and the logistic loss 1 for each positive.
        by_margins *= self._positives / len(self._Y)
        hinge, step = PairwiseHinge(self._Y, 1, 1, "balanced"), 2 / self._positives**0.5
        start = float(np.log((self._Y.sum() + 0.5) / ((~self._Y).sum() + 0.5)))
        targets = self._Y.astype(float)

        def loss(point: Floats) -> tuple[float, Floats]:
            weights = self._basis @ point[:-1]
            scores = self._scores(weights, start + step * point[-1])
            value, slopes = float(weights @ self._penalty @ weights), np.zeros(scores.shape)
            if by_logistic:
                logistic, slopes = logistic_loss(scores, targets)
                value += logistic
            if by_margins:
                margins = hinge(scores, _SMOOTHING)
                value += by_margins * margins.value
                slopes += by_margins * margins.slopes
            gradient = self._cells @ slopes.ravel().astype(np.float32) + 2 * self._penalty @ weights
            return value, np.append(self._basis.T @ gradient, step * slopes.sum())

        point = minimize(
            loss,
            np.zeros(len(self._basis) + 1),
            jac=True,
            method="SLSQP",
            constraints=LinearConstraint(self._rising, lb=0),
            options={"maxiter": _MAX_STEPS, "ftol": 1e-3},
        ).x
        importances, intercept = self._basis @ point[:-1], start + step * point[-1]
        calibration = fit_platt(self._scores(importances, intercept), self._Y)
        weights = importances / self._spreads
        return Combiner(weights, float(intercept - weights @ self._means), importances, calibration)
