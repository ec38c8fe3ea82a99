"""LIMO with its two λ chosen on inner folds of the training rows."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np

from limo._arrays import Bools, Floats, Matrix
from limo._seeding import draw_seed
from limo.datasets.copies import copy_groups
from limo.datasets.splits import stratified_kfold
from limo.measures.records import find_measure
from limo.models.base import check_count, check_number
from limo.models.limo import LIMO
from limo.models.linear import LinearRanker, batch_bytes
from limo.models.validation import merit, out_of_fold, quiet_value, validation_values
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


class LIMOCV(LinearRanker):
    """The batch-solved `LIMO` whose λ1 and λ2 are best for `measure` on out-of-fold scores.

    The threshold is fitted on those scores too, as training scores are overconfident.

    Parameters
    ----------
    measure : the key of the measure to tune for.
    lambda_labels, lambda_instances : the values to try; each fit starts from the one before.
    cv : the number of iteratively stratified inner folds.
    threshold : the family. By default "per_label" for macro-F1, and "global" otherwise.
    shrinkage : how far rare labels' cuts move to the global one; see `PerLabelThreshold`.
    random_state : seeds the inner folds.

    The others are `LIMO`'s.

    Attributes
    ----------
    lambda_label_, lambda_instance_, best_score_ (their validation value), cv_results_ (lists
    under "lambda_label", "lambda_instance" and "value"), and those of the refitted `LIMO`.

    Examples
    --------
    >>> from limo import LIMOCV
    >>> X, Y = [[1, 0], [0, 1], [1, 1]] * 20, [[1, 0, 0], [0, 1, 0], [1, 1, 1]] * 20
    >>> LIMOCV("micro_f1", random_state=0).fit(X, Y).predict([[1, 0]]).tolist()
    [[1, 0, 0]]
    """

    def __init__(
        self,
        measure: str = "average_precision",
        *,
        lambda_labels: Sequence[float] = _LAMBDAS,
        lambda_instances: Sequence[float] = _LAMBDAS,
        cv: int = 3,
        threshold: str | None = None,
        shrinkage: float = 3.0,
        fit_intercept: bool = True,
        intercept_scaling: float = 1.0,
        pair_weights: str = "normalized",
        smoothing: float | None = 0.3,
        tol: float = 1e-3,
        max_iter: int = 5000,
        random_state: Any = None,
    ) -> None:
        self.measure = measure
        self.lambda_labels = lambda_labels
        self.lambda_instances = lambda_instances
        self.cv = cv
        self.threshold = threshold
        self.shrinkage = shrinkage
        self.fit_intercept = fit_intercept
        self.intercept_scaling = intercept_scaling
        self.pair_weights = pair_weights
        self.smoothing = smoothing
        self.tol = tol
        self.max_iter = max_iter
        self.random_state = random_state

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

    def _value(self, X: Matrix, Y: Bools, scores: Floats, folds: Bools) -> float:
        if not find_measure(self.measure).thresholded:
            return validation_values(Y, scores, folds)[self.measure]
        return quiet_value(self.measure, Y, self._rule().fit(Y, scores, X).predict(scores, X))

    def fit(self, X: Matrix, y: Matrix) -> Self:
        """Choose the λ and the threshold on out-of-fold scores, then refit on all rows."""
        rule, path = self._rule(), self._path()
        check_count("cv", self.cv, least=2)
        check_number("shrinkage", self.shrinkage, zero_allowed=True)
        X, Y = self._check_training(X, y)
        if len(Y) < self.cv:
            raise ValueError(f"cv={self.cv} needs as many rows, but X has {len(Y)} sample(s)")
        folds = stratified_kfold(Y, self.cv, draw_seed(self.random_state), copy_groups(X, self.cv))
        model = LIMO(solver="batch", **{name: getattr(self, name) for name in _FOR_THE_SOLVER})
        outputs = out_of_fold(model, path, X, Y, folds)
        values = [self._value(X, Y, output.scores, folds) for output in outputs]
        best = int(np.argmax([merit(self.measure, value) for value in values]))

        self.cv_results_ = {name: [params[name] for params in path] for name in path[0]}
        self.cv_results_["value"], self.best_score_ = values, values[best]
        self.lambda_label_, self.lambda_instance_ = path[best].values()
        self.threshold_ = rule.fit(Y, outputs[best].scores, X)
        model.set_params(**path[best]).fit(X, Y)
        for name in ("coef_", "intercept_", "objective_", "duality_gap_", "n_iter_"):
            setattr(self, name, getattr(model, name))
        return self
