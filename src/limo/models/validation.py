"""Out-of-fold outputs along a path of parameters: what all tuning chooses from."""

import logging
import math
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import clone

from limo._arrays import Bools, Floats, Matrix
from limo._scores import predictions_of, scores_of
from limo.measures.evaluation import evaluate, measure_value
from limo.measures.ranking import defined_mean
from limo.measures.records import Measure, find_measure
from limo.models.linear import LinearScorer
from limo.models.reductions import Reduction
from limo.models.tunable import Settings, fits_along, shares_work
from limo.models.varying import fit_any
from limo.thresholds.families import Threshold

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class OutOfFold:
    """For each training row, the outputs of a model that was fitted without it."""

    scores: Floats
    predictions: Bools | None


def _fold_fits(estimator: Any, X: Matrix, Y: Matrix, path: Settings) -> Iterator[Any]:
    """`fits_along`, but with warm starts where these reach the same optimum sooner."""
    is_convex = isinstance(estimator, LinearScorer | Reduction)
    if shares_work(estimator) or not (is_convex and "warm_start" in estimator.get_params()):
        yield from fits_along(estimator, X, Y, path)
        return
    model = clone(estimator)
    for params in path:
        params = estimator.get_params() | dict(params)
        model.set_params(**params | {"warm_start": params.get("solver") != "sgd"})
        yield fit_any(model, X, Y)


def out_of_fold(
    estimator: Any,
    path: Settings,
    X: Matrix,
    Y: Matrix,
    folds: Bools,
    *,
    prepare: Callable[[Matrix, Matrix, Matrix], tuple[Matrix, Matrix, Matrix]] | None = None,
    with_predictions: bool = False,
) -> list[OutOfFold]:
    """Fit `estimator` once for each parameter set of `path` and each held-out mask of `folds`.

    `prepare(X_fit, Y_fit, X_held)` preprocesses a fold, once for the whole path. A row that no
    fold holds out has NaN scores.
    """
    outputs = [
        OutOfFold(np.full(Y.shape, np.nan), np.zeros(Y.shape, bool) if with_predictions else None)
        for _ in path
    ]
    for number, held in enumerate(folds, start=1):
        X_fit, Y_fit, X_held = X[~held], Y[~held].astype(np.result_type(Y, int)), X[held]
        if prepare:
            X_fit, Y_fit, X_held = prepare(X_fit, Y_fit, X_held)
        models = _fold_fits(estimator, X_fit, Y_fit, path)
        for model, output in zip(models, outputs, strict=True):
            output.scores[held] = scores_of(model, X_held)
            if output.predictions is not None:
                output.predictions[held] = predictions_of(model, X_held)
        _log.info("inner fold %d of %d", number, len(folds))
    return outputs


@contextmanager
def _undefined_allowed() -> Iterator[None]:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".* is undefined", RuntimeWarning)
        yield


def quiet_value(measure: str | Measure, Y: Bools, output: Matrix) -> float:
    """A measure's value, with no warning where it is undefined."""
    with _undefined_allowed():
        return measure_value(measure, Y, output)


def validation_values(
    Y: Bools, scores: Floats, folds: Bools, measures: Sequence[str | Measure] | None = None
) -> dict[str, float]:
    """Measures of out-of-fold scores (by default the seven), averaged over the folds.

    A fold where a measure is undefined is left out. Pooling the folds would be unfair to macro-AUC:
    a rare label's positive would always be scored by the model that saw the fewest positives.
    """
    with _undefined_allowed():
        by_fold = [evaluate(Y[held], scores[held], measures=measures, Y_train=Y) for held in folds]
        return {
            key: defined_mean(np.array([values[key] for values in by_fold]), key)
            for key in by_fold[0]
        }


def held_out_value(
    measure: str, rule: Threshold, X: Matrix, Y: Bools, scores: Floats, folds: Bools
) -> float:
    """A measure of out-of-fold `scores`. For one of predictions, `rule` is fitted on them."""
    if not find_measure(measure).thresholded:
        return validation_values(Y, scores, folds, [measure])[find_measure(measure).key]
    return quiet_value(measure, Y, rule.fit(Y, scores, X).predict(scores, X))


def merit(measure: str | Measure, value: float) -> float:
    """`value` turned so that higher is better, and an undefined one is worst."""
    if math.isnan(value):
        return -math.inf
    return value if find_measure(measure).higher_is_better else -value
