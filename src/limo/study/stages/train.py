"""Fit a method on some splits, and store its scores and its own predictions."""

import logging
import sys
import warnings
from contextlib import suppress
from dataclasses import asdict, replace

from limo.datasets.copies import groups_for
from limo.datasets.splits import derive_seed
from limo.store.archive import writing
from limo.store.data import Part, SplitData
from limo.store.scores import add_outputs
from limo.study.jobs.tasks import Train
from limo.training.fitting import Split, Trained, build_seeded
from limo.training.outputs import Fit
from limo.training.parameters import parameters_of
from limo.training.rates import rates_in, with_rates
from limo.training.training import takes_unknown_labels, train

_log = logging.getLogger(__name__)


def _warm_up(task: Train, split: Split) -> None:
    """Import and compile before the first split, so that it costs no fit time and no seed."""
    build_seeded(task.method.model, task.folder, 0)
    if "numba" in sys.modules and not task.user_code and not task.method.tuning:
        few = Split(split.X_train[:30], split.Y_train[:30, :5], split.X_test[:1], 0, 0)
        with warnings.catch_warnings(action="ignore"), suppress(ValueError):
            train(replace(task.method, out_of_fold=False), task.folder, few)


def _fit(task: Train, number: int, split: Split) -> tuple[Trained, Fit]:
    with warnings.catch_warnings(record=True) as caught:
        trained = train(task.method, task.folder, split)
    notices = list(dict.fromkeys(str(warning.message) for warning in caught))
    for notice in notices:
        _log.warning("warning: %s", notice)
    _log.info("fitted in %.2f s", trained.fit_seconds)
    gaps = [model.duality_gap for model in trained.models if model.duality_gap is not None]
    return trained, Fit(
        split=number,
        n_models=len(trained.models),
        fit_seconds=trained.fit_seconds,
        duality_gap=max(*gaps, 0.0) if gaps else None,
        choices=trained.choices,
        validation=trained.validation,
        warnings=notices,
        threshold_scores=trained.threshold_scores,
    )


def _rates(task: Train, data: SplitData, training: Part) -> dict[str, float]:
    """Those that the method asks for."""
    asked = set(rates_in([task.method.model, task.method.pipelines]))
    known = {"rate": task.rate or 0.0} | (data.flip_rates(training) if asked else {})
    return {name: known[name] for name in asked}


def _split(task: Train, data: SplitData, number: int, part: Part, rates: dict[str, float]) -> Split:
    # The first seed has no number, so that more seeds leave its fits as they were.
    key = (task.seed, task.dataset, number, *filter(None, [task.seed_number]))
    takes_unknown = part.unknown is None or (
        not task.assumes_negative and takes_unknown_labels(task.method, task.folder)
    )
    part = part if takes_unknown else part.labelled()
    return Split(
        part.X,
        part.Y,
        data.test(number).X,
        seed=derive_seed(*key, task.method.name),
        shared_seed=derive_seed(*key),
        groups=groups_for(
            part.X, part.groups, task.method.inner_folds, of_copies=task.group_duplicates
        ),
        groups_are_copies=part.groups is None,
        unknown=part.unknown,
        clean=part.clean,
        rates=rates,
        takes_unknown=takes_unknown,
        one_inner_fold=task.one_inner_fold,
    )


def run(task: Train) -> None:
    fits: list[Fit] = []
    data = SplitData(task.data, task.splits)
    with writing(task.scores, "scores") as writer:
        for number in task.split_numbers:
            training = data.training(number, true_labels=task.true_labels)
            rates = _rates(task, data, training)
            told = replace(task, method=with_rates(task.method, rates))
            split = _split(told, data, number, training, rates)
            if not split.takes_unknown:
                # It gets an unknown label as 0, which hides a positive from it.
                rates = _rates(task, data, replace(training.labelled(), unknown=None))
                told = replace(task, method=with_rates(task.method, rates))
            if not fits:
                _warm_up(told, split)
            _log.info("split %d (%d of %d)", number, len(fits) + 1, len(task.split_numbers))
            trained, fit = _fit(told, number, split)
            for model, outputs in enumerate(trained.models):
                assert outputs.train_scores is not None
                labelled = replace(outputs, train_scores=outputs.train_scores[split.is_labelled])
                add_outputs(writer, number, model, labelled)
            fits.append(fit)
        runs = [asdict(fit) for fit in fits]
        writer.meta |= {"dataset": task.dataset, "method": task.method.name, "runs": runs}
        writer.meta["parameters"] = parameters = parameters_of(told.method, task.folder)
        # The rates differ between splits, so their placeholders are noted.
        given = task.method.model["params"]
        parameters["model"] |= {name: given[name] for name in given if any(rates_in(given[name]))}
