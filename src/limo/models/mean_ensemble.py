"""The plain mean of three tuned models: the baseline that a learned combination must beat."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy.special import expit
from sklearn.kernel_approximation import Nystroem
from sklearn.model_selection import ParameterGrid

from limo._arrays import Bools, Floats, Indices, Matrix
from limo._seeding import draw_seed
from limo.datasets.copies import copy_groups, first_of_each
from limo.datasets.splits import stratified_kfold
from limo.models import grids
from limo.models.base import HeldOutClassifier, ProbabilityClassifier
from limo.models.forest import RandomForest
from limo.models.kernel_ridge import KernelRidgeClassifier
from limo.models.logistic import LogisticRelevance
from limo.models.tunable import candidate
from limo.models.validation import merit, out_of_fold, quiet_value
from limo.solvers.kernel_ridge import rbf_gamma

_N_FOLDS, _N_LANDMARKS = 3, 1000
#: With more rows than this, the logistic model is chosen on one fold, and the others on half of
#: the rows.
_MANY_ROWS = 3000


def _merit(Y: Bools, scores: Floats) -> float:
    return merit("average_precision", quiet_value("average_precision", Y, scores))


def _tune(
    estimator: Any, grid: grids.Grid, X: Matrix, Y: Bools, groups: Indices
) -> tuple[Any, Floats]:
    """The best fit of an estimator that has held-out scores of its own, and those scores."""
    # A row that is left out must not leave a copy in.
    distinct = rows = first_of_each(groups)
    if len(rows) > _MANY_ROWS:
        rows = np.random.default_rng(estimator.random_state).permutation(rows)[::2]
    fits = (candidate(estimator, params).fit(X[rows], Y[rows]) for params in ParameterGrid(grid))
    best = max(fits, key=lambda fit: _merit(Y[rows], fit.leave_one_out_scores()))
    if len(rows) < len(distinct):
        best.fit(X[distinct], Y[distinct])
    held_out = best.leave_one_out_scores()[groups]
    return best.fit(X, Y) if len(distinct) < len(Y) else best, held_out


@dataclass(eq=False, repr=False, kw_only=True)
class MeanEnsemble(HeldOutClassifier, ProbabilityClassifier):
    """The mean of the probabilities of logistic regression, kernel ridge and a random forest.

    Each member searches the grid of its built-in method, and takes the setting with the best
    average precision on held-out training rows. Scale the features first.

    Parameters
    ----------
    random_state : int, RandomState or None, default=None
        Seeds the folds, the trees and the landmarks of the kernels.

    Attributes
    ----------
    logistic_ : LogisticRelevance
        The first member.
    kernel_ridge_ : KernelRidgeClassifier
        The second member.
    forest_ : RandomForest
        The third member.
    nystroem_ : transformer or None
        The RBF features of the logistic model, if they did better than the plain ones.

    Examples
    --------
    >>> from limo import MeanEnsemble
    >>> X, Y = [[1, 0], [0, 1], [1, 1]] * 20, [[1, 0, 0], [0, 1, 0], [1, 1, 1]] * 20
    >>> MeanEnsemble(random_state=0).fit(X, Y).predict([[1, 0]]).tolist()
    [[1, 0, 0]]
    """

    random_state: Any = None

    keeps_copies_together = True

    def _tune_logistic(self, X: Matrix, Y: Bools, folds: Bools, seed: int) -> Floats:
        landmarks = min(_N_LANDMARKS, len(Y))
        nystroem = Nystroem(gamma=rbf_gamma(X, 1.5), n_components=landmarks, random_state=seed)
        views = {None: X, nystroem: nystroem.set_output(transform="default").fit_transform(X)}
        estimator, path = LogisticRelevance(tol=0.002), list(ParameterGrid(grids.LOGISTIC))
        used = folds[: 1 if len(Y) > _MANY_ROWS else None]
        held = used.sum(axis=0) > 0
        trials = (
            (_merit(Y[held], output.scores[held]), view, params, output.scores)
            for view, rows in views.items()
            for params, output in zip(
                path, out_of_fold(estimator, path, rows, Y, used), strict=True
            )
        )
        _, self.nystroem_, params, scores = max(trials, key=lambda trial: trial[0])
        rows = views[self.nystroem_]
        (rest,) = out_of_fold(estimator, [params], rows, Y, folds[len(used) :])
        self.logistic_ = estimator.set_params(**params).fit(rows, Y)
        return expit(np.where(held[:, None], scores, rest.scores))

    def fit(self, X: Matrix, y: Matrix) -> Self:
        """Tune and fit each member."""
        X, Y = self._check_training(X, y)
        if len(Y) < 2:
            raise ValueError("MeanEnsemble needs rows to hold out, but X has only 1 sample")
        seed, groups = draw_seed(self.random_state), copy_groups(X, _N_FOLDS)
        folds = stratified_kfold(Y, min(_N_FOLDS, len(Y)), seed, groups)
        logistic = self._tune_logistic(X, Y, folds, seed)
        groups = np.arange(len(Y)) if groups is None else groups
        self.kernel_ridge_, ridge = _tune(
            KernelRidgeClassifier(random_state=seed), grids.KERNEL_RIDGE, X, Y, groups
        )
        self.forest_, forest = _tune(RandomForest(random_state=seed), grids.FOREST, X, Y, groups)
        self._held_out = (logistic + ridge.clip(0, 1) + forest) / 3
        return self

    def _probabilities(self, X: Matrix) -> Floats:
        rows = self.nystroem_.transform(X) if self.nystroem_ else X
        logistic = self.logistic_.predict_proba(rows)
        ridge = self.kernel_ridge_.decision_function(X).clip(0, 1)
        return (logistic + ridge + self.forest_.predict_proba(X)) / 3
