"""Fit a method on some splits, and store its scores and its own predictions."""

import logging
import random
import sys
import warnings
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np

from limo._arrays import Bools, Floats, Matrix
from limo._scores import scores_of
from limo.models.varying import fit_any
from limo.study.archive import writing
from limo.study.fitting import Fitted, Split, Trained, build_seeded, fit_once
from limo.study.parameters import parameters_of
from limo.study.preprocessing import preprocess
from limo.study.seeds import derive_seed
from limo.study.stored import Fit, add_outputs, read_data, read_splits
from limo.study.tasks import Train, Training
from limo.study.threshold_scores import HELD_OUT, UNCHECKED

_log = logging.getLogger(__name__)


def _prepared(
    method: Training, folder: Path, seed: int, X_fit: Matrix, Y_fit: Bools, X_other: Matrix
) -> tuple[Matrix, Matrix]:
    steps = [build_seeded(step, folder, seed) for step in method.pipelines[0]]
    return preprocess(steps, X_fit, Y_fit.astype(int), X_other)


def _out_of_fold_scores(method: Training, folder: Path, split: Split) -> Floats:
    from limo.datasets.splits import stratified_kfold

    X, Y, scores = split.X_train, split.Y_train, np.empty(split.Y_train.shape)
    for held in stratified_kfold(Y, method.inner_folds, split.shared_seed):
        X_fit, X_held = _prepared(method, folder, split.shared_seed, X[~held], Y[~held], X[held])
        model = build_seeded(method.model, folder, split.seed)
        scores[held] = scores_of(fit_any(model, X_fit, Y[~held].astype(int)), X_held)
    return scores


def _with_held_out_scores(fitted: Fitted, method: Training, folder: Path, split: Split) -> Fitted:
    try:
        scores = _out_of_fold_scores(method, folder, split)
    except Exception as error:
        if method.out_of_fold:
            raise
        # Nobody asked for these fits, so they must not stop a method that works on all rows.
        warnings.warn(f"It could not be fitted on inner folds ({error}).", stacklevel=1)
        return fitted
    outputs = replace(fitted.outputs, train_scores=scores)
    return replace(fitted, outputs=outputs, threshold_scores=HELD_OUT)


def train(method: Training, folder: Path, split: Split) -> Trained:
    """Fit `method`, through inner folds if it is tuned or its training scores are not safe."""
    # For a user's estimator that draws from the global generators.
    random.seed(split.seed)
    np.random.seed(split.seed)
    if method.tuning:
        from limo.study.tuning import tune

        return tune(method, method.tuning, folder, split)
    Y = split.Y_train
    X_train, X_test = _prepared(method, folder, split.shared_seed, split.X_train, Y, split.X_test)
    fitted = fit_once(build_seeded(method.model, folder, split.seed), X_train, Y, X_test)
    if method.out_of_fold or (method.out_of_fold is None and fitted.threshold_scores == UNCHECKED):
        fitted = _with_held_out_scores(fitted, method, folder, split)
    trained = Trained(threshold_scores=fitted.threshold_scores)
    trained.add(fitted)
    return trained


def _warm_up(task: Train, split: Split) -> None:
    """Import and compile before the first split, so that it costs no fit time and no seed."""
    build_seeded(task.method.model, task.folder, 0)
    if "numba" in sys.modules and not task.user_code and not task.method.tuning:
        few = Split(split.X_train[:30], split.Y_train[:30], split.X_test[:1], 0, 0)
        with warnings.catch_warnings(action="ignore"), suppress(ValueError):
            train(task.method, task.folder, few)


def _fit(task: Train, number: int, split: Split) -> tuple[Trained, Fit]:
    with warnings.catch_warnings(record=True) as caught:
        trained = train(task.method, task.folder, split)
    notices = list(dict.fromkeys(str(warning.message) for warning in caught))
    for notice in notices:
        _log.warning("warning: %s", notice)
    _log.info("fitted in %.2f s", trained.fit_seconds)
    return trained, Fit(
        split=number,
        n_models=len(trained.models),
        fit_seconds=trained.fit_seconds,
        duality_gap=trained.duality_gap,
        choices=trained.choices,
        validation=trained.validation,
        warnings=notices,
        threshold_scores=trained.threshold_scores,
    )


def run(task: Train) -> None:
    fits: list[Fit] = []
    (X, Y), tests = read_data(task.data), read_splits(task.splits)
    with writing(task.scores, "scores") as writer:
        for number in task.split_numbers:
            test, key = tests[number], (task.seed, task.dataset, number)
            seeds = derive_seed(*key, task.method.name), derive_seed(*key)
            split = Split(X[~test], Y[~test], X[test], *seeds)
            if not fits:
                _warm_up(task, split)
            _log.info("split %d (%d of %d)", number, len(fits) + 1, len(task.split_numbers))
            trained, fit = _fit(task, number, split)
            for model, outputs in enumerate(trained.models):
                add_outputs(writer, number, model, outputs)
            fits.append(fit)
        runs = [asdict(fit) for fit in fits]
        writer.meta |= {"dataset": task.dataset, "method": task.method.name, "runs": runs}
        writer.meta["parameters"] = parameters_of(task.method, task.folder)
