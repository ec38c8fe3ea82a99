"""Nested tuning: each candidate is fitted once a fold, and each measure chooses for itself."""

import logging
import time
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple

from sklearn.base import clone

from limo._seeding import seeded
from limo.models.tunable import candidate, fits_along
from limo.models.validation import OutOfFold, out_of_fold
from limo.preprocessing.pipeline import prepare
from limo.thresholds.policy import OWN
from limo.training.estimators import build, is_entry
from limo.training.fitting import (
    Prepared,
    Split,
    Trained,
    apply_to_test,
    build_seeded,
    judges_itself,
    own_held_out_scores,
    scores_without_copies,
    sees_copies,
)
from limo.training.judging import Judge
from limo.training.outputs import Candidate, Choice, Outputs
from limo.training.recipe import Training, Tuning

_log = logging.getLogger(__name__)


def _show(value: Any) -> str:
    if not is_entry(value):
        return str(value)
    name = value["estimator"].replace(":", ".").rpartition(".")[2]
    return f"{name}({_show_params(value['params'])})" if value.get("params") else name


def _show_params(params: dict[str, Any]) -> str:
    return ", ".join(f"{name}={_show(value)}" for name, value in params.items())


def _plain(value: Any) -> float | str:
    """A parameter's value as a number if it is one, and else as text."""
    number = build(value, Path()) if isinstance(value, str) else value
    return number if type(number) in (int, float) else _show(value)


@dataclass(frozen=True)
class _Trial:
    """A candidate, and its held-out outputs on the training rows."""

    #: The candidate's places among the method's pipelines and among its settings.
    pipeline: int
    setting: int
    output: OutOfFold
    #: Its fit on all training rows, if validation has made that already.
    fitted: Outputs | None = None


class _Best(NamedTuple):
    """The candidate that leads on one measure."""

    merit: float
    described: Candidate
    trial: _Trial


def _seeded_setting(estimator: Any, params: dict[str, Any], seed: int) -> dict[str, Any]:
    """`params`, with a seed for each estimator among its values."""
    found = seeded(clone(estimator).set_params(**params), seed).get_params()
    return {name: found.get(name, value) for name, value in params.items()}


class _Search:
    """The candidates of a method on one split: each setting, after each preprocessing pipeline."""

    def __init__(self, method: Training, tuning: Tuning, folder: Path, split: Split) -> None:
        self._split = split
        self._needs_predictions = OWN in tuning.thresholds.choices.values()
        self.folds = split.inner_folds(method.inner_folds)
        self._estimator = build_seeded(method.model, folder, split.seed)
        self._settings = [
            _seeded_setting(self._estimator, params, split.seed)
            for params in build(tuning.settings, folder)
        ]
        self._pipelines = [
            [build_seeded(step, folder, split.shared_seed) for step in steps]
            for steps in method.pipelines
        ]
        # Prepared rows can be large, so only the latest are kept.
        self._prepared: tuple[int, Prepared] | None = None

    def trials(self) -> Iterator[_Trial]:
        """Validate every candidate."""
        estimator, split = self._estimator, self._split
        validates_itself = getattr(estimator, "validates_itself", False)
        for pipeline, steps in enumerate(self._pipelines):
            _log.info("validating %d candidates on pipeline %d", len(self._settings), pipeline + 1)
            has_own_scores = validates_itself and judges_itself(estimator, steps, split)
            if self._needs_predictions or not has_own_scores:
                yield from self._trials_on_folds(pipeline)
            elif sees_copies(estimator, split):
                yield from self._trials_on_distinct_rows(pipeline)
            else:
                yield from self._trials_on_all_rows(pipeline)

    def final_fits(self, pipeline: int, trials: list[_Trial]) -> list[Outputs]:
        """These candidates of one pipeline, fitted on all training rows."""
        if made := [trial.fitted for trial in trials if trial.fitted]:
            return made
        X, Y, X_test = self._rows(pipeline)
        path = [self._settings[trial.setting] for trial in trials]
        models = fits_along(self._estimator, X, Y, path)
        return [
            apply_to_test(model, X_test, trial.output.scores, trial.output.scores.shape[1])
            for trial, model in zip(trials, models, strict=True)
        ]

    def _rows(self, pipeline: int) -> Prepared:
        if self._prepared is None or self._prepared[0] != pipeline:
            split, steps = self._split, self._pipelines[pipeline]
            self._prepared = pipeline, prepare(steps, split.X_train, split.targets, split.X_test)
        return self._prepared[1]

    def _trials_on_folds(self, pipeline: int) -> Iterator[_Trial]:
        outputs = out_of_fold(
            self._estimator,
            self._settings,
            self._split.X_train,
            self._split.targets,
            self._split.used_folds(len(self.folds)),
            prepare=partial(prepare, self._pipelines[pipeline]),
            with_predictions=self._needs_predictions,
        )
        for setting, output in enumerate(outputs):
            yield _Trial(pipeline, setting, output)

    def _trials_on_distinct_rows(self, pipeline: int) -> Iterator[_Trial]:
        for setting, params in enumerate(self._settings):
            model = candidate(self._estimator, params)
            scores = scores_without_copies(model, self._rows(pipeline), self._split)
            yield _Trial(pipeline, setting, OutOfFold(scores, None))

    def _trials_on_all_rows(self, pipeline: int) -> Iterator[_Trial]:
        X, Y, X_test = self._rows(pipeline)
        for setting, model in enumerate(fits_along(self._estimator, X, Y, self._settings)):
            scores = own_held_out_scores(model)
            fitted = apply_to_test(model, X_test, scores, scores.shape[1])
            yield _Trial(pipeline, setting, OutOfFold(scores, None), fitted)


def _describe(tuning: Tuning, trial: _Trial, values: dict[str, float]) -> Candidate:
    steps = " + ".join(map(_show, tuning.step_names[trial.pipeline])) or "none"
    setting = tuning.settings[trial.setting]
    parameters = {name: _plain(value) for name, value in setting.items()}
    if len(tuning.step_names) > 1:
        parameters["preprocessing"] = steps
    name = "; ".join(filter(None, [steps, _show_params(setting)]))
    return Candidate(candidate=name, parameters=parameters, values=values)


def tune(method: Training, tuning: Tuning, folder: Path, split: Split) -> Trained:
    """Choose a candidate for each measure on the training rows, then refit the chosen ones."""
    start, trained = time.perf_counter(), Trained()
    search = _Search(method, tuning, folder, split)
    judge = Judge(tuning, folder, split, search.folds)
    best: dict[str, _Best] = {}
    for trial in search.trials():
        values, merits = judge.assess(trial.output)
        described = _describe(tuning, trial, values)
        trained.validation.append(described)
        for measure in judge.measures:
            if measure not in best or merits[measure] > best[measure].merit:
                best[measure] = _Best(merits[measure], described, trial)

    # Measures that choose the same candidate share its model.
    chosen = {(trial.pipeline, trial.setting): trial for _, _, trial in best.values()}
    places = sorted(chosen)
    for pipeline, group in groupby(places, itemgetter(0)):
        trained.models += search.final_fits(pipeline, [chosen[place] for place in group])
    for measure, (_, described, trial) in best.items():
        trained.choices[measure] = Choice(
            model=places.index((trial.pipeline, trial.setting)),
            candidate=described["candidate"],
            validation_value=described["values"][measure],
        )
    trained.fit_seconds = time.perf_counter() - start
    return trained
