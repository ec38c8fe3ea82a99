"""Label powerset: one multi-class problem."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np

from limo._arrays import Matrix
from limo.models.base import Count, Positive
from limo.models.powersets import Powersets


@dataclass(eq=False, repr=False)
class LabelPowerset(Powersets):
    """A classifier in which each label set of the training rows is one class.

    It predicts the likeliest set. A label's score is the total probability of the sets that have
    it.

    Parameters
    ----------
    estimator : multi-class classifier or None, default=None
        By default it is multinomial logistic regression.
    C : float, default=1.0
        The weight of the loss of the default classifier. A higher value regularises less.
    tol : float, default=0.0001
        The default classifier stops when its objective is within this share of the minimum.
    max_iter : int, default=5000
        The most steps of the default classifier.
    random_state : int, RandomState or None, default=None
        Seeds an `estimator` that has no seed of its own.

    Attributes
    ----------
    label_sets_ : ndarray of shape (n_classes, n_labels)
        The label set of each class.
    n_iter_ : int
        The number of steps that the solver took.

    Examples
    --------
    >>> from limo import LabelPowerset
    >>> X, Y = [[1, 0], [0, 1], [1, 1]] * 20, [[1, 0, 0], [0, 1, 0], [1, 1, 1]] * 20
    >>> LabelPowerset(C=10).fit(X, Y).predict([[1, 0]]).tolist()
    [[1, 0, 0]]
    """

    estimator: Any = None
    _: KW_ONLY
    C: Positive = 1.0
    tol: Positive = 1e-4
    max_iter: Count = 5000
    random_state: Any = None

    def fit(self, X: Matrix, y: Matrix) -> Self:
        """Number the label sets, and fit the classifier on those numbers."""
        X, Y = self._check_training(X, y)
        self._fit_powersets(X, Y, [np.arange(Y.shape[1])])
        [(_, self.label_sets_, _)] = self._members
        return self
