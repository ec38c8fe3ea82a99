"""The floor that every method should beat."""

from typing import Self

import numpy as np

from limo._arrays import Floats, Matrix
from limo.models.base import ProbabilityClassifier
from limo.models.weights import rows_that_count


class LabelPrior(ProbabilityClassifier):
    """A baseline that scores each label by its training frequency, whatever the row.

    Attributes
    ----------
    frequencies_ : ndarray of shape (n_labels,)
        The share of the training rows that have each label.

    Examples
    --------
    >>> from limo import LabelPrior
    >>> LabelPrior().fit([[0], [1]], [[1, 0], [1, 1]]).decision_function([[7]])
    array([[1. , 0.5]])
    """

    _needs_even_scales = False

    def fit(self, X: Matrix, y: Matrix, sample_weight: Matrix = None) -> Self:
        """Count the labels."""
        _, Y, _, weights = rows_that_count(*self._check_training(X, y), sample_weight)
        self.frequencies_ = np.average(Y, axis=0, weights=weights)
        return self

    def _probabilities(self, X: Matrix) -> Floats:
        return np.tile(self.frequencies_, (X.shape[0], 1))
