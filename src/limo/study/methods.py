"""A method's config entry as its jobs see it."""

import json
from collections.abc import Iterable
from pathlib import Path

from limo.measures.records import THRESHOLDED
from limo.study import builtin
from limo.study.config import MethodEntry, Step, StudyConfig
from limo.study.config.inheritance import COSMETIC_KEYS
from limo.study.paths import local_path
from limo.study.references import locate, references
from limo.study.tasks import Entry, Measures, OwnMeasure, Thresholds, Training, Tuning, UserCode
from limo.study.threshold_scores import HELD_OUT, TRAINING, UNCHECKED


def is_builtin(method: MethodEntry) -> bool:
    """Whether `method` is a built-in one, unchanged."""
    if method.name not in builtin.METHODS:
        return False
    original = MethodEntry.model_validate({"name": method.name})
    ours, theirs = (entry.model_dump(exclude=COSMETIC_KEYS) for entry in (method, original))
    for dump, entry in ((ours, method), (theirs, original)):
        dump["threshold"] = [entry.threshold_for(key) for key in THRESHOLDED]
    return ours == theirs


def describe(method: MethodEntry) -> str:
    """A line for the report."""
    if method.scores:
        return method.description or f"run outside limo; its scores are from {method.scores}"
    settings = ", ".join(
        f"{name}={json.dumps(value, default=str)}" for name, value in method.params.items()
    )
    tuned = ", tuned on inner folds" if method.tuned else ""
    return method.description or f"{method.estimator}({settings}){tuned}"


def compares_families(method: MethodEntry) -> bool:
    """Whether the scores of `method` are evaluated under every threshold family."""
    return is_builtin(method) and builtin.METHODS[method.name].all_families


def measures_of(config: StudyConfig) -> Measures:
    own = {
        entry.name: OwnMeasure(
            entry.function, str(entry.input), bool(entry.higher_is_better), entry.cut
        )
        for entry in config.measures
        if entry.function
    }
    return Measures([entry.name for entry in config.measures], own, config.zero_division)


def thresholds_of(method: MethodEntry, config: StudyConfig) -> Thresholds:
    keys = [entry.name for entry in config.measures if entry.thresholded]
    return Thresholds({key: method.threshold_for(key) for key in keys}, float(method.shrinkage))


def assumed_threshold_scores(method: MethodEntry) -> str:
    """What limo 0.1.0 stored as the training scores of `method`."""
    if method.validated or method.estimator in ("limo.MLkNN", "limo.GFM"):
        return HELD_OUT
    wraps_another = "estimator" in method.params
    return TRAINING if method.estimator.startswith("limo.") and not wraps_another else UNCHECKED


def _as_named(step: Step) -> Entry:
    return {"estimator": step.estimator, "params": step.params}


def _as_imported(step: Step) -> Entry:
    return {"estimator": builtin.STEPS.get(step.estimator, step.estimator), "params": step.params}


def training_of(method: MethodEntry, config: StudyConfig) -> Training:
    """All that a method's scores depend on. Measures and thresholds count only for tuning."""
    pipelines, tuning = method.preprocessing_grid or [method.preprocessing], None
    if method.tuned:
        names = [list(map(_as_named, steps)) for steps in pipelines]
        tuning = Tuning(method.settings, names, thresholds_of(method, config), measures_of(config))
    params = method.params
    if method.estimator == "limo.GFM" and config.zero_division:
        # It must maximise the F1 that is reported.
        params = {"zero_division": config.zero_division} | params
    return Training(
        method.name,
        {"estimator": method.estimator, "params": params},
        [list(map(_as_imported, steps)) for steps in pipelines],
        tuning,
        method.inner_folds,
        method.out_of_fold,
    )


def _user_code(named: Iterable[str], folder: Path) -> UserCode | None:
    own = []
    for reference in dict.fromkeys(named):
        file, module, _ = locate(reference, folder)
        if file or module.partition(".")[0] not in ("limo", "sklearn"):
            own.append(reference)
    return UserCode(local_path(".", folder), own) if own else None


def measures_code(measures: Measures, folder: Path) -> UserCode | None:
    """The user's functions among `measures`, for a config in `folder`."""
    return _user_code((measure.function for measure in measures.own.values()), folder)


def training_code(training: Training, folder: Path) -> UserCode | None:
    """What `training` names beyond limo and scikit-learn, for a config in `folder`."""
    named = list(references([training.model, training.pipelines]))
    if training.tuning:
        named += references(training.tuning.settings)
        named += [measure.function for measure in training.tuning.measures.own.values()]
    return _user_code(named, folder)
