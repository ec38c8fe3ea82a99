"""Nested tuning: each candidate is fitted once a fold, and each measure chooses for itself."""

import logging
import time
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

from sklearn.base import clone

from limo._seeding import seeded
from limo.models.validation import (
    OutOfFold,
    out_of_fold,
    stands_for_fit,
)
from limo.preprocessing.pipeline import prepare
from limo.thresholds.policy import OWN
from limo.training.estimators import build, is_entry
from limo.training.fitting import (
    Fitted,
    Prepared,
    Split,
    Trained,
    build_seeded,
    duality_gap_of,
    fit_once,
    judges_itself,
    outputs_of,
    scores_without_copies,
)
from limo.training.judging import Judge
from limo.training.outputs import HELD_OUT, Candidate, Choice, Outputs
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
    """A candidate, and what validation made of it."""

    pipeline: int
    setting: int
    output: OutOfFold
    #: For a model that validates itself, and so is already fitted on all training rows.
    fitted: Fitted | None = None


def _fitted_trial(pipeline: int, setting: int, fitted: Fitted) -> _Trial:
    assert fitted.outputs.train_scores is not None
    return _Trial(pipeline, setting, OutOfFold(fitted.outputs.train_scores, None), fitted)


class _Search:
    """The candidates of a method on one split."""

    def __init__(self, method: Training, tuning: Tuning, folder: Path, split: Split) -> None:
        self._split, self._needs_predictions = split, OWN in tuning.thresholds.choices.values()
        self.folds = split.inner_folds(method.inner_folds)
        self._estimator = build_seeded(method.model, folder, split.seed)
        self._path = build(tuning.settings, folder)
        for params in self._path:
            model = seeded(clone(self._estimator).set_params(**params), split.seed)
            params.update({name: model.get_params().get(name, params[name]) for name in params})
        self._pipelines = [
            [build_seeded(step, folder, split.shared_seed) for step in steps]
            for steps in method.pipelines
        ]
        self._prepared: tuple[int, Prepared] | None = None

    def _rows(self, pipeline: int) -> Prepared:
        """The training and the test rows after a pipeline. The latest are kept."""
        if self._prepared is None or self._prepared[0] != pipeline:
            split, steps = self._split, self._pipelines[pipeline]
            self._prepared = pipeline, prepare(steps, split.X_train, split.targets, split.X_test)
        return self._prepared[1]

    def _model(self, setting: int) -> Any:
        return clone(self._estimator).set_params(**clone(self._path[setting], safe=False))

    def _refit(self, trial: _Trial) -> Fitted:
        rows = self._rows(trial.pipeline)
        return fit_once(self._model(trial.setting), rows, self._split, trial.output.scores)

    def refits(self, trials: list[_Trial]) -> Iterator[Fitted]:
        """These candidates of one pipeline, fitted on all training rows."""
        if trials[0].fitted or not stands_for_fit(self._estimator, "fits_along"):
            yield from (trial.fitted or self._refit(trial) for trial in trials)
            return
        X_train, Y, X_test = self._rows(trials[0].pipeline)
        models = self._estimator.fits_along(X_train, Y, [self._path[t.setting] for t in trials])
        for trial, model in zip(trials, models, strict=True):
            outputs = outputs_of(model, X_test, trial.output.scores, Y.shape[1])
            yield Fitted(outputs, HELD_OUT, 0.0, duality_gap_of(model))

    def _own_trial(self, pipeline: int, setting: int) -> _Trial:
        model, rows = self._model(setting), self._rows(pipeline)
        scores = scores_without_copies(model, rows, self._split)
        if scores is None:
            return _fitted_trial(pipeline, setting, fit_once(model, rows, self._split, "own"))
        # Only a chosen candidate then needs its fit on all rows.
        return _Trial(pipeline, setting, OutOfFold(scores, None))

    def _without_folds(self, pipeline: int) -> Iterator[_Trial] | None:
        """Each candidate's trial, if the model gives held-out scores of its own."""
        steps = self._pipelines[pipeline]
        if self._needs_predictions or not judges_itself(self._estimator, steps, self._split):
            return None
        if hasattr(self._estimator, "fit_variants"):
            X_train, Y, X_test = self._rows(pipeline)
            variants = clone(self._estimator).fit_variants(X_train, Y, X_test, self._path)
            if variants is not None:
                fits = (Fitted(Outputs(*outputs), HELD_OUT, 0.0, None) for outputs in variants)
                return (_fitted_trial(pipeline, *numbered) for numbered in enumerate(fits))
        if not getattr(self._estimator, "validates_itself", False):
            return None
        return (self._own_trial(pipeline, setting) for setting in range(len(self._path)))

    def trials(self) -> Iterator[_Trial]:
        for pipeline, steps in enumerate(self._pipelines):
            _log.info("validating %d candidates on pipeline %d", len(self._path), pipeline + 1)
            if (trials := self._without_folds(pipeline)) is not None:
                yield from trials
                continue
            outputs = out_of_fold(
                self._estimator,
                self._path,
                self._split.X_train,
                self._split.targets,
                self._split.used_folds(len(self.folds)),
                prepare=partial(prepare, steps),
                with_predictions=self._needs_predictions,
            )
            yield from (_Trial(pipeline, setting, output) for setting, output in enumerate(outputs))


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
    best: dict[str, tuple[Candidate, _Trial]] = {}
    best_merits: dict[str, float] = {}
    for trial in search.trials():
        values, merits = judge.assess(trial.output)
        candidate = _describe(tuning, trial, values)
        trained.validation.append(candidate)
        for key in judge.measures:
            if key not in best or merits[key] > best_merits[key]:
                best[key], best_merits[key] = (candidate, trial), merits[key]
    chosen = {(trial.pipeline, trial.setting): trial for _, trial in best.values()}
    order = sorted(chosen)
    for _, places in groupby(order, itemgetter(0)):
        for fitted in search.refits([chosen[place] for place in places]):
            trained.add(fitted)
    for key, (candidate, trial) in best.items():
        trained.choices[key] = Choice(
            model=order.index((trial.pipeline, trial.setting)),
            candidate=candidate["candidate"],
            validation_value=candidate["values"][key],
        )
    trained.fit_seconds = time.perf_counter() - start
    return trained
