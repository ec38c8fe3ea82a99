"""A method's config entry as its jobs see it."""

import json
from pathlib import Path

from limo.study import builtin
from limo.study.config import MethodEntry, Step
from limo.study.paths import local_path
from limo.study.references import locate, references
from limo.study.tasks import Entry, Thresholds, Training, UserCode, Validation


def is_builtin(method: MethodEntry) -> bool:
    """Whether `method` is a built-in one, unchanged."""
    if method.name not in builtin.METHODS:
        return False
    cosmetic = {"description", "threads", "base"}
    original = MethodEntry.model_validate({"name": method.name})
    return method.model_dump(exclude=cosmetic) == original.model_dump(exclude=cosmetic)


def describe(method: MethodEntry) -> str:
    """A line for the report."""
    settings = ", ".join(f"{name}={json.dumps(value)}" for name, value in method.params.items())
    tuned = ", tuned on inner folds" if method.grid or method.preprocessing_grid else ""
    return method.description or f"{method.estimator}({settings}){tuned}"


def compares_families(method: MethodEntry) -> bool:
    """Whether the scores of `method` are evaluated under every threshold family."""
    return is_builtin(method) and builtin.METHODS[method.name].all_families


def thresholds_of(method: MethodEntry) -> Thresholds:
    return Thresholds(method.threshold, float(method.shrinkage))


def _as_named(step: Step) -> Entry:
    return {"estimator": step.estimator, "params": step.params}


def _as_imported(step: Step) -> Entry:
    return {"estimator": builtin.STEPS.get(step.estimator, step.estimator), "params": step.params}


def training_of(method: MethodEntry) -> Training:
    """All that a method's scores depend on. The threshold is part of it only for tuning."""
    pipelines, validation = method.preprocessing_grid or [method.preprocessing], None
    if method.validated:
        names = [list(map(_as_named, steps)) for steps in pipelines]
        validation = Validation(method.inner_folds, method.settings, names, thresholds_of(method))
    return Training(
        method.name,
        {"estimator": method.estimator, "params": method.params},
        [list(map(_as_imported, steps)) for steps in pipelines],
        validation,
    )


def user_code_of(training: Training, folder: Path) -> UserCode | None:
    """What `training` names beyond limo and scikit-learn, for a config in `folder`."""
    settings = training.validation.settings if training.validation else []
    own = []
    for reference in dict.fromkeys(references([training.model, training.pipelines, settings])):
        file, module, _ = locate(reference, folder)
        if file or module.partition(".")[0] not in ("limo", "sklearn"):
            own.append(reference)
    return UserCode(local_path(".", folder), own) if own else None
