"""RAkEL: random k-labelsets (Tsoumakas, Katakis and Vlahavas 2011)."""

import math
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np

from limo._arrays import Indices, Matrix
from limo._seeding import draw_seed
from limo.models.base import Count, Positive
from limo.models.powersets import Powersets
from limo.models.reductions import check_label_numbers


@dataclass(eq=False, repr=False)
class RAkEL(Powersets):
    """RAkEL: a `LabelPowerset` on each of many small, overlapping subsets of the labels.

    A label is predicted if more than half of its models vote for it. Its score is their mean
    probability, which has far fewer ties than the share of votes.

    Parameters
    ----------
    estimator : multi-class classifier or None, default=None
        By default it is multinomial logistic regression.
    C : float, default=1.0
        The weight of the loss of the default classifier. A higher value regularises less.
    subset_size : int, default=3
        The number of labels in a subset, if there are as many.
    n_subsets : int or None, default=None
        By default it is twice the number of labels. All subsets are different, so there may be
        fewer.
    subsets : list of sequences or None, default=None
        Lists of label numbers, in place of the random ones. They must cover all labels.
    tol : float, default=0.0001
        The default classifier stops when its objective is within this share of the minimum.
    max_iter : int, default=5000
        The most steps of the default classifier.
    random_state : int, RandomState or None, default=None
        Seeds the subsets, and an `estimator` that has no seed of its own.
    warm_start : bool, default=False
        Whether the default classifier starts from the previous fit.

    Attributes
    ----------
    subsets_ : list of ndarray
        The label numbers of each subset.
    n_iter_ : int
        The most steps that a model took.

    Examples
    --------
    >>> from limo import RAkEL
    >>> X, Y = [[1, 0], [0, 1], [1, 1]] * 20, [[1, 0, 0], [0, 1, 0], [1, 1, 1]] * 20
    >>> RAkEL(C=10, subset_size=2, random_state=0).fit(X, Y).predict([[1, 0]]).tolist()
    [[1, 0, 0]]
    """

    estimator: Any = None
    _: KW_ONLY
    C: Positive = 1.0
    subset_size: Count = 3
    n_subsets: Count | None = None
    subsets: Sequence[Sequence[int]] | None = None
    tol: Positive = 1e-4
    max_iter: Count = 5000
    random_state: Any = None
    warm_start: bool = False

    def _check_parameters(self) -> None:
        super()._check_parameters()
        if self.subsets is not None and not (np.iterable(self.subsets) and len(self.subsets)):
            raise ValueError(f"subsets must be lists of label numbers, not {self.subsets!r}")

    def _draw_subsets(self, n_labels: int) -> list[Indices]:
        size = min(self.subset_size, n_labels)
        count = min(self.n_subsets or 2 * n_labels, math.comb(n_labels, size))
        if count * size < n_labels:
            raise ValueError(f"{count} subsets of {size} labels cannot cover {n_labels} labels")
        rng = np.random.default_rng(draw_seed(self.random_state))
        # The first ones go once through all the labels, so that none is left without a model.
        covering = np.resize(rng.permutation(n_labels), (math.ceil(n_labels / size), size))
        drawn = {tuple(sorted(subset)) for subset in covering}
        while len(drawn) < count:
            drawn.add(tuple(sorted(rng.choice(n_labels, size, replace=False))))
        return [np.array(subset) for subset in sorted(drawn)]

    def _choose_subsets(self, n_labels: int) -> list[Indices]:
        if self.subsets is None:
            return self._draw_subsets(n_labels)
        subsets = [check_label_numbers("each of subsets", one, n_labels) for one in self.subsets]
        missing = np.setdiff1d(np.arange(n_labels), np.concatenate(subsets))
        if missing.size:
            raise ValueError(f"subsets must cover all labels, but none has label {missing[0]}")
        return subsets

    def fit(self, X: Matrix, y: Matrix) -> Self:
        """Choose the subsets, and fit a label powerset on each."""
        X, Y = self._check_training(X, y)
        self.subsets_ = self._choose_subsets(Y.shape[1])
        self._fit_powersets(X, Y, self.subsets_)
        return self
