"""Gradient-boosted trees for each label, by LightGBM."""

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass
from importlib.util import find_spec
from itertools import groupby
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import clone

from limo._arrays import Floats, Matrix
from limo._seeding import draw_seed
from limo.models.base import (
    Count,
    NonNegative,
    Positive,
    PositiveShare,
    ProbabilityClassifier,
    TwoOrMore,
    with_short_indices,
)
from limo.models.tunable import Settings

_DENSE_SHARE = 0.3


def _for_lightgbm(X: Matrix) -> Matrix:
    return sparse.csr_matrix(with_short_indices(X)) if sparse.issparse(X) else X


@dataclass(eq=False, repr=False)
class Boosting(ProbabilityClassifier):
    """One LightGBM model for each label.

    It needs `pip install lightgbm`. The defaults suit rare labels better than LightGBM's own, whose
    20 rows in a leaf hide rare features, and whose steps overshoot without `reg_lambda`.

    Parameters
    ----------
    n_estimators : int, default=50
        The number of boosting rounds.
    learning_rate : float, default=0.2
        The size of each round's step.
    num_leaves : int, default=8
        The most leaves of a tree.
    min_child_samples : int, default=5
        The fewest rows in a leaf.
    reg_lambda : float, default=1.0
        The L2 penalty on the leaves' values.
    colsample_bytree : float or None, default=1.0
        The share of the features that a tree gets. None means 0.3, or all features if they are
        mostly zero, as LightGBM is slow to subset those.
    max_bin : int, default=63
        The most bins of a feature.
    n_jobs : int, default=1
        The number of threads.
    random_state : int, RandomState or None, default=None
        Seeds LightGBM.

    Examples
    --------
    >>> from limo import Boosting
    >>> X, Y = [[1, 0], [0, 1], [1, 1]] * 20, [[1, 0, 0], [0, 1, 0], [1, 1, 1]] * 20
    >>> Boosting(random_state=0).fit(X, Y).predict([[1, 0]]).tolist()
    [[1, 0, 0]]
    """

    n_estimators: Count = 50
    _: KW_ONLY
    learning_rate: Positive = 0.2
    num_leaves: TwoOrMore = 8
    min_child_samples: Count = 5
    reg_lambda: NonNegative = 1.0
    colsample_bytree: PositiveShare | None = 1.0
    max_bin: TwoOrMore = 63
    n_jobs: Count = 1
    random_state: Any = None

    _needs_even_scales = False

    def _check_parameters(self) -> None:
        if find_spec("lightgbm") is None:
            raise ValueError("boosting needs LightGBM: pip install lightgbm")
        super()._check_parameters()

    def fit(self, X: Matrix, y: Matrix) -> Self:
        """Fit a model for each label that has both classes; `boosters_` has None for the others."""
        X, Y = self._check_training(X, y)
        import lightgbm

        is_mostly_zero = (X != 0).sum() < _DENSE_SHARE * X.shape[0] * X.shape[1]
        settings = self.get_params() | {
            "colsample_bytree": self.colsample_bytree or (1.0 if is_mostly_zero else 0.3),
            "objective": "binary",
            "random_state": draw_seed(self.random_state),
            "verbosity": -1,
            # Else LightGBM chooses its layout by a timing, and results could vary.
            "force_row_wise": True,
            "deterministic": True,
            "feature_pre_filter": False,
        }
        n_rounds = settings.pop("n_estimators")
        # The features are binned once, for all labels.
        data = lightgbm.Dataset(_for_lightgbm(X), np.zeros(len(Y)), params=settings).construct()
        self._frequencies = Y.mean(axis=0)
        self.boosters_: list[Any] = []
        for label in Y.T:
            booster = None
            if label.any() and not label.all():
                data.set_label(label.astype(np.float32))
                booster = lightgbm.train(settings, data, n_rounds)
            self.boosters_.append(booster)
        return self

    def fits_along(self, X: Matrix, Y: Matrix, path: Settings) -> Iterator[Self]:
        """For tuning: a fit for each of `path`. Fewer rounds are the start of a longer fit."""
        models = [clone(self).set_params(**params) for params in path]
        for _, alike in groupby(models, lambda model: model.get_params() | {"n_estimators": 0}):
            model, *others = alike
            rounds = [one.n_estimators for one in (model, *others)]
            model.set_params(n_estimators=max(rounds)).fit(X, Y)
            yield from (model.set_params(n_estimators=count) for count in rounds)

    def _probabilities(self, X: Matrix) -> Floats:
        X, probabilities = _for_lightgbm(X), np.tile(self._frequencies, (X.shape[0], 1))
        for label, booster in enumerate(self.boosters_):
            if booster is not None:
                probabilities[:, label] = booster.predict(
                    X, num_iteration=self.n_estimators, num_threads=self.n_jobs
                )
        return probabilities
