"""The ensemble of classifier chains (Read et al. 2011)."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np

from limo._arrays import Indices, Matrix
from limo._seeding import draw_seed
from limo.models.base import Count, Flag, Positive
from limo.models.links import Chains, check_order


@dataclass(eq=False, repr=False)
class ChainEnsemble(Chains):
    """An ensemble of classifier chains (ECC).

    The scores are the chains' mean probabilities, and it predicts those above ½.

    Parameters
    ----------
    estimator : binary classifier or None, default=None
        The model for each label. By default it is logistic regression.
    C : float, default=1.0
        The weight of the loss of the default classifier. A higher value regularises less.
    n_chains : int, default=10
        The number of chains. Each has a random order.
    orders : list of sequences or None, default=None
        An order of the labels for each chain, in place of the random ones.
    bootstrap : bool, default=True
        Whether each chain is fitted on its own bootstrap sample, and not on all rows.
    tol : float, default=0.0001
        The default classifier stops when its objective is within this share of the minimum.
    max_iter : int, default=5000
        The most steps of the default classifier.
    random_state : int, RandomState or None, default=None
        Seeds the orders, the samples, and an `estimator` that has no seed of its own.
    warm_start : bool, default=False
        Whether the default classifier starts from the previous fit.

    Attributes
    ----------
    orders_ : list of ndarray
        Each chain's order of the labels.
    samples_ : list of ndarray
        The numbers of each chain's training rows.
    n_iter_ : int
        The most steps that a chain took.

    Examples
    --------
    >>> from limo import ChainEnsemble
    >>> X, Y = [[1, 0], [0, 1], [1, 1]] * 20, [[1, 0, 0], [0, 1, 0], [1, 1, 1]] * 20
    >>> ChainEnsemble(C=10, n_chains=3, random_state=0).fit(X, Y).predict([[1, 0]]).tolist()
    [[1, 0, 0]]
    """

    estimator: Any = None
    _: KW_ONLY
    C: Positive = 1.0
    n_chains: Count = 10
    orders: Sequence[Sequence[int]] | None = None
    bootstrap: Flag = True
    tol: Positive = 1e-4
    max_iter: Count = 5000
    random_state: Any = None
    warm_start: bool = False

    def _check_parameters(self) -> None:
        super()._check_parameters()
        if self.orders is not None and not (np.iterable(self.orders) and len(self.orders)):
            raise ValueError(f"orders must be a list of label orders, not {self.orders!r}")

    def fit(self, X: Matrix, y: Matrix) -> Self:
        """Draw the orders and samples, and fit the chains."""
        X, Y = self._check_training(X, y)
        (n_rows, n_labels), rng = Y.shape, np.random.default_rng(draw_seed(self.random_state))
        if self.orders is None:
            self.orders_: list[Indices] = [rng.permutation(n_labels) for _ in range(self.n_chains)]
        else:
            self.orders_ = [check_order("each of orders", order, n_labels) for order in self.orders]
        self.samples_: list[Indices] = [np.arange(n_rows) for _ in self.orders_]
        if self.bootstrap:
            self.samples_ = [rng.integers(0, n_rows, (n_rows,)) for _ in self.orders_]
        self._fit_chains(X, Y, self.orders_, self.samples_)
        return self
