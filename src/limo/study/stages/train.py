"""Fit a method on some splits, and store its scores and its own predictions."""

import logging
import random
import sys
import warnings
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

import numpy as np

from limo.study.archive import writing
from limo.study.fitting import Split, Trained, build_seeded
from limo.study.preprocessing import preprocess
from limo.study.seeds import derive_seed
from limo.study.stored import Fit, add_outputs, read_data, read_splits
from limo.study.tasks import Train, Training

_log = logging.getLogger(__name__)


def train(method: Training, folder: Path, split: Split) -> Trained:
    """Fit `method`, through inner folds if it has any."""
    # For a user's estimator that draws from the global generators.
    random.seed(split.seed)
    np.random.seed(split.seed)
    if method.validation:
        from limo.study.tuning import tune

        return tune(method, method.validation, folder, split)
    steps = [build_seeded(step, folder, split.shared_seed) for step in method.pipelines[0]]
    X_train, X_test = preprocess(steps, split.X_train, split.Y_train.astype(int), split.X_test)
    trained = Trained()
    trained.add(build_seeded(method.model, folder, split.seed), X_train, split.Y_train, X_test)
    return trained


def _warm_up(task: Train, split: Split) -> None:
    """Import and compile before the first split, so that it costs no fit time and no seed."""
    build_seeded(task.method.model, task.folder, 0)
    if "numba" in sys.modules and not task.user_code and not task.method.validation:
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
