"""LIFT: multi-label learning with label-specific features (Zhang and Wu 2015)."""

import math
import warnings
from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from sklearn.base import clone
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning

from limo._arrays import Bools, Floats, Indices, Matrix
from limo._seeding import draw_seed
from limo.models.base import MultiLabelClassifier, Positive, PositiveShare, with_short_indices
from limo.models.tunable import Settings
from limo.solvers.narrow_svm import solve_narrow_svm
from limo.solvers.platt import fit_platt
from limo.solvers.products import squared_norms

#: Up to this many rows, Platt's scaling is fitted on held-out margins from five folds, as LIBSVM
#: does. With more rows the training margins do as well, in a third of the time.
MAX_ROWS_FOR_FOLDS, _N_FOLDS = 2500, 5
#: The log-odds of a label that every training row has. They stand for a probability of 1.
_CERTAIN = 100.0


def _distances(X: Matrix, norms: Floats, centres: Floats) -> Floats:
    squares = norms[:, None] - 2 * (X @ centres.T) + squared_norms(centres)
    return np.sqrt(np.maximum(squares, 0))


def _margins(features: Floats, weights: Floats) -> Floats:
    return features @ weights[:-1] + weights[-1]


def _solve(features: Floats, label: Bools, C: float) -> Floats:
    if label.all() or not label.any():
        return np.append(np.zeros(features.shape[1]), 1 if label.all() else -1)
    return solve_narrow_svm(features, label, C)


def _log_odds_weights(features: Floats, label: Bools, C: float, folds: Indices) -> Floats:
    """The weights of one label's SVM, after Platt's scaling."""
    weights = _solve(features, label, C)
    if not features.shape[1]:
        return _CERTAIN * weights
    margins = _margins(features, weights)
    if len(label) <= MAX_ROWS_FOR_FOLDS:
        for held in (folds == fold for fold in range(_N_FOLDS)):
            margins[held] = _margins(features[held], _solve(features[~held], label[~held], C))
    slope, intercept = fit_platt(margins, label)
    return np.append(slope * weights[:-1], slope * weights[-1] + intercept)


@dataclass(eq=False, repr=False)
class LIFT(MultiLabelClassifier):
    """For each label, a linear SVM on a row's distances to the centres of clusters.

    This is the method of Zhang and Wu (2015). As in their code, Platt's scaling turns each SVM's
    margin into a probability, so that the scores of different labels can be compared. A label that
    is constant in training gets the log-odds −100 or 100.

    Parameters
    ----------
    C : float, default=1.0
        The weight of the SVMs' hinge loss.
    ratio : float, default=0.1
        A label's positive rows, and its negative rows, each get this many k-means clusters for each
        row of the smaller class.
    random_state : int, RandomState or None, default=None
        Seeds k-means, and the folds for Platt's scaling.

    Attributes
    ----------
    centres_ : list of ndarray
        The centres of each label's clusters.
    weights_ : list of ndarray
        Each label's weights. The last one is the intercept.

    Examples
    --------
    >>> from limo import LIFT
    >>> X, Y = [[1, 0], [0, 1], [1, 1]] * 20, [[1, 0, 0], [0, 1, 0], [1, 1, 1]] * 20
    >>> LIFT(random_state=0).fit(X, Y).predict([[1, 0]]).tolist()
    [[1, 0, 0]]
    """

    C: Positive = 1.0
    ratio: PositiveShare = 0.1
    _: KW_ONLY
    random_state: Any = None

    def _bytes_to_fit(self, n_rows: int, n_features: int, n_labels: int) -> float:
        # A label on half of the rows has `ratio` × rows centres, and a row has a few labels.
        return 8.0 * (n_rows * n_labels + self.ratio * n_rows * 4 * (n_rows + n_features))

    def _centres(self, X: Matrix, label: Bools, seed: int) -> Floats:
        count = math.ceil(round(self.ratio * min(label.sum(), (~label).sum()), 9))
        if not count:
            return np.empty((0, X.shape[1]))
        if count == 1:
            return np.vstack([X[rows].mean(axis=0) for rows in (label, ~label)])
        means = KMeans(count, n_init=1, random_state=seed)
        # It warns if a class has fewer distinct rows than clusters, which does no harm.
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            return np.vstack([means.fit(X[rows]).cluster_centers_ for rows in (label, ~label)])

    def _fit(self, X: Matrix, y: Matrix, centres: list[Floats] | None) -> Self:
        X, Y = self._check_training(X, y)
        X, norms, seed = with_short_indices(X), squared_norms(X), draw_seed(self.random_state)
        self.centres_ = centres or [self._centres(X, label, seed) for label in Y.T]
        folds = np.random.default_rng(seed).permutation(len(Y)) % _N_FOLDS
        self.weights_ = [
            _log_odds_weights(_distances(X, norms, own), label, self.C, folds)
            for label, own in zip(Y.T, self.centres_, strict=True)
        ]
        return self

    def fit(self, X: Matrix, y: Matrix) -> Self:
        """Cluster each label's rows, and fit its SVM."""
        return self._fit(X, y, None)

    def fits_along(self, X: Matrix, Y: Matrix, path: Settings) -> Iterator[Self]:
        """For tuning: a fit for each of `path`. Those that differ only in C share clusters."""
        known: dict[tuple, list[Floats]] = {}
        for params in path:
            model = clone(self).set_params(**params)
            key = model.ratio, model.random_state
            known[key] = model._fit(X, Y, known.get(key)).centres_
            yield model

    def decision_function(self, X: Matrix) -> Floats:
        """Rows × labels log-odds."""
        X = self._check_queries(X)
        norms, svms = squared_norms(X), zip(self.centres_, self.weights_, strict=True)
        return np.column_stack([_margins(_distances(X, norms, own), w) for own, w in svms])
