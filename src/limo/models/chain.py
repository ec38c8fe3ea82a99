"""The classifier chain (Read et al. 2011)."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np

from limo._arrays import Indices, Matrix
from limo._seeding import draw_seed
from limo.models.base import Count, Positive
from limo.models.links import Chains, check_order


@dataclass(eq=False, repr=False)
class ClassifierChain(Chains):
    """A chain of classifiers, in which each label's model also sees the labels before it.

    In training it sees their true values. On new rows it sees the chain's own decisions.

    Parameters
    ----------
    estimator : binary classifier or None, default=None
        The model for each label. By default it is logistic regression.
    C : float, default=1.0
        The weight of the loss of the default classifier. A higher value regularises less.
    order : sequence of int, "random" or None, default=None
        The label numbers from first to last. None is the order of the columns.
    tol : float, default=0.0001
        The default classifier stops when its objective is within this share of the minimum.
    max_iter : int, default=5000
        The most steps of the default classifier.
    random_state : int, RandomState or None, default=None
        Seeds a random order, and an `estimator` that has no seed of its own.

    Attributes
    ----------
    order_ : ndarray
        The label numbers, from first to last.
    n_iter_ : int
        The number of steps that the solver took.

    Examples
    --------
    >>> from limo import ClassifierChain
    >>> X, Y = [[1, 0], [0, 1], [1, 1]] * 20, [[1, 0, 0], [0, 1, 0], [1, 1, 1]] * 20
    >>> ClassifierChain(C=10, order=[2, 0, 1]).fit(X, Y).predict([[1, 0]]).tolist()
    [[1, 0, 0]]
    """

    estimator: Any = None
    _: KW_ONLY
    C: Positive = 1.0
    order: Sequence[int] | str | None = None
    tol: Positive = 1e-4
    max_iter: Count = 5000
    random_state: Any = None

    def fit(self, X: Matrix, y: Matrix) -> Self:
        """Fit the links."""
        X, Y = self._check_training(X, y)
        n_rows, n_labels = Y.shape
        if self.order is None:
            self.order_: Indices = np.arange(n_labels)
        elif isinstance(self.order, str) and self.order == "random":
            self.order_ = np.random.default_rng(draw_seed(self.random_state)).permutation(n_labels)
        else:
            self.order_ = check_order("order", self.order, n_labels)
        self._fit_chains(X, Y, [self.order_], [np.arange(n_rows)])
        return self

    def predict(self, X: Matrix) -> Matrix:
        """The 0/1 matrix of the links' decisions."""
        return self._as_labels(self._run(self._check_queries(X))[0] > 0.5)
