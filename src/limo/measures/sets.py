"""The four measures of predicted label sets."""

import math

import numpy as np

from limo._arrays import Matrix, check_predicted


def _mean_f1(Y: Matrix, predictions: Matrix, axis: int | None, zero_division: float) -> float:
    if zero_division not in (0, 1):
        raise ValueError(f"zero_division must be 0 or 1, not {zero_division!r}")
    Y, predictions = check_predicted(Y, predictions)
    hits = np.count_nonzero(Y & predictions, axis=axis)
    sizes = np.count_nonzero(Y, axis=axis) + np.count_nonzero(predictions, axis=axis)
    f1 = np.where(sizes > 0, 2 * hits / np.maximum(sizes, 1), zero_division).ravel()
    return math.fsum(f1.tolist()) / len(f1)


def hamming_loss(Y: Matrix, predictions: Matrix) -> float:
    """Share of cells that are predicted wrongly."""
    Y, predictions = check_predicted(Y, predictions)
    return int(np.count_nonzero(predictions != Y)) / Y.size


def macro_f1(Y: Matrix, predictions: Matrix, *, zero_division: float = 0) -> float:
    """Mean F1 of the labels. One that is never true nor predicted scores `zero_division`."""
    return _mean_f1(Y, predictions, 0, zero_division)


def instance_f1(Y: Matrix, predictions: Matrix, *, zero_division: float = 0) -> float:
    """Mean F1 of the rows. One with no true nor predicted label scores `zero_division`."""
    return _mean_f1(Y, predictions, 1, zero_division)


def micro_f1(Y: Matrix, predictions: Matrix, *, zero_division: float = 0) -> float:
    """F1 over all cells, or `zero_division` if none is true nor predicted."""
    return _mean_f1(Y, predictions, None, zero_division)
