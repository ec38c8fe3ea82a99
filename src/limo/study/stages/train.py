"""Fit a method on some splits, and store its scores and its own predictions."""

import logging
import random
import warnings
from contextlib import suppress
from typing import Any

import numpy as np

from limo.study.archive import writing
from limo.study.fitting import Split, Trained, build_seeded
from limo.study.job import Job, derive_seed
from limo.study.preprocessing import preprocess
from limo.study.stored import add_outputs, read_data, read_splits

_COMPILED = ("limo.LIMO", "limo.MLkNN", "limo.RankSVM")
_log = logging.getLogger(__name__)


def train(spec: dict[str, Any], split: Split) -> Trained:
    """Fit the method of `spec`, through inner folds if it has any."""
    # For a user's estimator that draws from the global generators.
    random.seed(split.seed)
    np.random.seed(split.seed)
    if "inner_folds" in spec:
        from limo.study.tuning import tune

        return tune(spec, split)
    steps = [build_seeded(step, spec, split.shared_seed) for step in spec["steps"][0]]
    X_train, X_test = preprocess(steps, split.X_train, split.Y_train.astype(int), split.X_test)
    trained = Trained()
    trained.add(build_seeded(spec["model"], spec, split.seed), X_train, split.Y_train, X_test)
    return trained


def _warm_up(spec: dict[str, Any], split: Split) -> None:
    """Load or compile our kernels on a few rows, so that no split's fit time includes that."""
    if "inner_folds" not in spec and spec["model"]["estimator"] in _COMPILED:
        few = Split(split.X_train[:30], split.Y_train[:30], split.X_test[:1], 0, 0)
        with warnings.catch_warnings(action="ignore"), suppress(ValueError):
            train(spec, few)


def run(job: Job) -> None:
    spec = job.spec
    runs: list[dict[str, Any]] = []
    (X, Y), tests = read_data(job.inputs[0]), read_splits(job.inputs[1])
    with writing(job.outputs[0], "scores") as writer:
        for number in spec["splits"]:
            test, key = tests[number], (spec["seed"], spec["dataset"], number)
            seeds = derive_seed(*key, spec["method"]), derive_seed(*key)
            split = Split(X[~test], Y[~test], X[test], *seeds)
            if not runs:
                # Imports first, so that none draws from a split's seed.
                build_seeded(spec["model"], spec, 0)
                _warm_up(spec, split)
            _log.info("split %d (%d of %d)", number, len(runs) + 1, len(spec["splits"]))
            with warnings.catch_warnings(record=True) as caught:
                trained = train(spec, split)
            notices = list(dict.fromkeys(str(warning.message) for warning in caught))
            for notice in notices:
                _log.warning("warning: %s", notice)
            _log.info("fitted in %.2f s", trained.fit_seconds)
            for model, outputs in enumerate(trained.models):
                add_outputs(writer, number, model, outputs)
            runs.append(
                {
                    "split": number,
                    "n_models": len(trained.models),
                    "fit_seconds": trained.fit_seconds,
                    "duality_gap": trained.duality_gap,
                    "choices": trained.choices,
                    "validation": trained.validation,
                    "warnings": notices,
                }
            )
        writer.meta |= {"dataset": spec["dataset"], "method": spec["method"], "runs": runs}
