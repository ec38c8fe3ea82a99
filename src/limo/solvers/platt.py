"""Platt's scaling: the line that turns scores into log-odds (Platt 1999)."""

import numpy as np
from scipy.optimize import minimize

from limo._arrays import Bools, Floats


def logistic_loss(scores: Floats, targets: Floats) -> tuple[float, Floats]:
    """The loss of log-odds against targets from 0 to 1, and its slope at each score."""
    odds = np.exp(-np.abs(scores))
    value = np.log1p(odds).sum() + np.maximum(scores, 0).sum() - np.vdot(scores, targets)
    return float(value), np.where(scores > 0, 1, odds) / (1 + odds) - targets


def fit_platt(scores: Floats, Y: Bools) -> tuple[float, float]:
    """The slope and intercept. Softened targets keep them finite if the scores separate `Y`."""
    positives = int(Y.sum())
    targets = np.where(Y, (positives + 1) / (positives + 2), 1 / (Y.size - positives + 2))

    def loss(line: Floats) -> tuple[float, Floats]:
        value, slopes = logistic_loss(line[0] * scores + line[1], targets)
        return value / Y.size, np.array([np.vdot(slopes, scores), slopes.sum()]) / Y.size

    bounds = [(1e-3, None), (None, None)]
    line = minimize(loss, [1, 0], jac=True, method="L-BFGS-B", bounds=bounds, tol=1e-8).x
    return float(line[0]), float(line[1])
