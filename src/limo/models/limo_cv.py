"""LIMO with its two λ chosen on inner folds of the training rows."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np

from limo._arrays import Matrix
from limo._seeding import draw_seed
from limo.datasets.copies import copy_groups
from limo.datasets.splits import stratified_kfold
from limo.measures.records import find_measure
from limo.models.base import Count, Flag, NonNegative, Positive, TwoOrMore, check_number
from limo.models.limo import LIMO
from limo.models.linear import LinearRanker, batch_bytes
from limo.models.validation import held_out_value, merit, out_of_fold
from limo.thresholds.families import PerLabelThreshold, Threshold, make_threshold
from limo.thresholds.policy import usual_family

_LAMBDAS = (0.03, 0.3, 3.0, 30.0)
_FOR_THE_SOLVER = (
    "fit_intercept",
    "intercept_scaling",
    "pair_weights",
    "smoothing",
    "tol",
    "max_iter",
)


@dataclass(eq=False, repr=False)
class LIMOCV(LinearRanker):
    """LIMO with both weights λ chosen by cross-validation.

    It uses the batch solver, and takes the λ1 and λ2 that are best for `measure` on out-of-fold
    scores. The threshold is fitted on those scores too, as training scores are overconfident.

    Parameters
    ----------
    measure : str, default="average_precision"
        The key of the measure to tune for.
    lambda_labels : sequence of float, optional
        The values of λ1 to try. Each fit starts from the one before.
    lambda_instances : sequence of float, optional
        The values of λ2 to try.
    cv : int, default=3
        The number of iteratively stratified folds.
    threshold : str or None, default=None
        The kind of threshold, as in `LIMO`. By default it is "per_label" for macro-F1, and "global"
        otherwise.
    shrinkage : float, default=3.0
        How far the thresholds of rare labels move to the global one, as in `PerLabelThreshold`.
    fit_intercept : bool, default=True
        Whether to add a constant feature. Its weights are regularised like the others.
    intercept_scaling : float, default=1.0
        The value of the constant feature.
    pair_weights : {"normalized", "sum", "balanced"}, default="normalized"
        How the batch solver weighs the pairs. "normalized" gives each row the same weight, "sum"
        gives each pair the same weight, and "balanced" is "normalized" with more weight on rare
        labels.
    smoothing : float or None, default=0.3
        If it is set, the batch solver minimises a hinge that is smoothed over this width. A width
        of 1 is several times faster than the true hinge.
    tol : float, default=0.001
        The batch solver stops at this relative duality gap.
    max_iter : int, default=5000
        The most steps of the batch solver.
    random_state : int, RandomState or None, default=None
        Seeds the folds.

    Attributes
    ----------
    lambda_label_ : float
        The chosen λ1.
    lambda_instance_ : float
        The chosen λ2.
    best_score_ : float
        Their validation value.
    cv_results_ : dict
        Lists for all candidates, under "lambda_label", "lambda_instance" and "value".
    coef_ : ndarray of shape (n_labels, n_features)
        The weights.
    intercept_ : ndarray of shape (n_labels,)
        The intercepts.
    threshold_ : threshold rule
        The fitted rule that `predict` uses.
    objective_ : float
        The value of the objective, with the true hinge. Only the batch solver sets it.
    duality_gap_ : float
        An upper bound on the share by which `objective_` is above its minimum.

    Examples
    --------
    >>> from limo import LIMOCV
    >>> X, Y = [[1, 0], [0, 1], [1, 1]] * 20, [[1, 0, 0], [0, 1, 0], [1, 1, 1]] * 20
    >>> LIMOCV("micro_f1", random_state=0).fit(X, Y).predict([[1, 0]]).tolist()
    [[1, 0, 0]]
    """

    measure: str = "average_precision"
    _: KW_ONLY
    lambda_labels: Sequence[float] = _LAMBDAS
    lambda_instances: Sequence[float] = _LAMBDAS
    cv: TwoOrMore = 3
    threshold: str | None = None
    shrinkage: NonNegative = 3.0
    fit_intercept: Flag = True
    intercept_scaling: float = 1.0
    pair_weights: str = "normalized"
    smoothing: Positive | None = 0.3
    tol: Positive = 1e-3
    max_iter: Count = 5000
    random_state: Any = None

    def _path(self) -> list[dict[str, float]]:
        """The grid in snake order, so that each fit starts next to the one before."""
        grids = []
        for name in ("lambda_labels", "lambda_instances"):
            values = np.atleast_1d(getattr(self, name)).tolist()
            for value in values:
                check_number(f"each of {name}", value, zero_allowed=True)
            grids.append(sorted(set(values)))
        path = [
            {"lambda_label": label, "lambda_instance": instance}
            for turn, label in enumerate(grids[0])
            for instance in grids[1][:: -1 if turn % 2 else 1]
            if label or instance
        ]
        if not path:
            raise ValueError("lambda_labels and lambda_instances are empty or both zero")
        return path

    def _bytes_to_fit(self, n_rows: int, n_features: int, n_labels: int) -> float:
        return batch_bytes(n_rows, n_features, n_labels) + 8 * len(self._path()) * n_rows * n_labels

    def _rule(self) -> Threshold:
        family = self.threshold or usual_family(self.measure)
        rule = make_threshold(
            family, self.measure if find_measure(self.measure).thresholded else None
        )
        if isinstance(rule, PerLabelThreshold):
            rule.set_params(shrinkage=self.shrinkage)
        return rule

    def fit(self, X: Matrix, y: Matrix) -> Self:
        """Choose the λ and the threshold on out-of-fold scores, then refit on all rows."""
        rule, path = self._rule(), self._path()
        X, Y = self._check_training(X, y)
        if len(Y) < self.cv:
            raise ValueError(f"cv={self.cv} needs as many rows, but X has {len(Y)} sample(s)")
        folds = stratified_kfold(Y, self.cv, draw_seed(self.random_state), copy_groups(X, self.cv))
        model = LIMO(solver="batch", **{name: getattr(self, name) for name in _FOR_THE_SOLVER})
        outputs = out_of_fold(model, path, X, Y, folds)
        values = [held_out_value(self.measure, rule, X, Y, own.scores, folds) for own in outputs]
        best = int(np.argmax([merit(self.measure, value) for value in values]))

        self.cv_results_ = {name: [params[name] for params in path] for name in path[0]}
        self.cv_results_["value"], self.best_score_ = values, values[best]
        self.lambda_label_, self.lambda_instance_ = path[best].values()
        self.threshold_ = rule.fit(Y, outputs[best].scores, X)
        model.set_params(**path[best]).fit(X, Y)
        for name in ("coef_", "intercept_", "objective_", "duality_gap_", "n_iter_"):
            setattr(self, name, getattr(model, name))
        return self
