"""Trains one method on one split."""

import random
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.base import clone

from limo._arrays import Floats
from limo._scores import scores_of
from limo.models.varying import fit_any, learner_of
from limo.preprocessing.pipeline import prepare, resamples
from limo.training.estimators import build
from limo.training.fitting import Split, Trained, build_seeded, fit_once, judges_itself
from limo.training.recipe import Training


def _steps(method: Training, folder: Path, split: Split) -> list[Any]:
    return [build_seeded(step, folder, split.shared_seed) for step in method.pipelines[0]]


def _out_of_fold_scores(method: Training, folder: Path, split: Split) -> Floats:
    X, Y, scores = split.X_train, split.targets, np.full(split.Y_train.shape, np.nan)
    for held in split.used_folds(method.inner_folds):
        X_fit, Y_fit, X_held = prepare(_steps(method, folder, split), X[~held], Y[~held], X[held])
        model = build_seeded(method.model, folder, split.seed)
        scores[held] = scores_of(fit_any(model, X_fit, Y_fit), X_held)
    return scores


def takes_unknown_labels(method: Training, folder: Path) -> bool:
    """Whether every candidate of `method` declares that it takes unknown cells."""
    model = build(method.model, folder)
    if not hasattr(learner_of(model), "takes_unknown_labels"):
        return False
    settings = build(method.tuning.settings, folder) if method.tuning else []
    candidates = [clone(model).set_params(**params) for params in settings] or [model]
    return all(learner_of(candidate).takes_unknown_labels for candidate in candidates)


def train(method: Training, folder: Path, split: Split) -> Trained:
    """Fit `method`, with held-out scores of the training rows unless `out_of_fold` is false."""
    # For a user's estimator that draws from the global generators.
    random.seed(split.seed)
    np.random.seed(split.seed)
    if method.tuning:
        from limo.training.tuning import tune

        return tune(method, method.tuning, folder, split)
    model, steps = build_seeded(method.model, folder, split.seed), _steps(method, folder, split)
    rows = prepare(steps, split.X_train, split.targets, split.X_test)
    if judges_itself(model, steps, split) and not method.out_of_fold:
        return fit_once(model, rows, split, "own")
    if method.out_of_fold is False:
        X, Y = split.X_train, split.targets
        own_rows = prepare(steps, X, Y, X)[2] if resamples(steps) else rows[0]
        return fit_once(model, rows, split, "training", own_rows)
    # The fit on all rows comes first, so that its error is the one that a broken method shows.
    trained = fit_once(model, rows, split, "folds")
    try:
        scores = _out_of_fold_scores(method, folder, split)
    except Exception as error:
        raise ValueError(
            f"{method.name} failed on an inner fold, whose scores its thresholds need "
            f"({type(error).__name__}: {error}). If it needs more rows, raise `inner_folds`"
        ) from error
    trained.models[0] = replace(trained.models[0], train_scores=scores)
    return trained
