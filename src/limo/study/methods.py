"""A method's config entry as its jobs see it: settings, code to watch, and an early check."""

import json
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from limo.study import builtin
from limo.study.config import MethodEntry, Step
from limo.study.estimators import locate, references
from limo.study.files import local_path
from limo.study.fingerprint import NO_EFFECT_ON_SCORES, fingerprint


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


def threshold_spec(method: MethodEntry) -> dict[str, Any]:
    """The settings that turn a method's scores into predictions."""
    return {"threshold": method.threshold, "shrinkage": method.shrinkage}


def _step_entry(step: Step) -> dict[str, Any]:
    return {"estimator": builtin.STEPS.get(step.estimator, step.estimator), "params": step.params}


def training_spec(method: MethodEntry, folder: Path) -> dict[str, Any]:
    """All that a method's scores depend on. The threshold is part of it only for tuning."""
    pipelines = method.preprocessing_grid or [method.preprocessing]
    spec: dict[str, Any] = {
        "method": method.name,
        "model": {"estimator": method.estimator, "params": method.params},
        "steps": [list(map(_step_entry, steps)) for steps in pipelines],
    }
    if method.validated:
        names = [[step.model_dump() for step in steps] for steps in pipelines]
        spec |= {
            "settings": method.settings,
            "inner_folds": method.inner_folds,
            "step_names": names,
        }
        spec |= threshold_spec(method)
    # Without it where it is not needed, a config can move with no retraining.
    own_code = any(not name.startswith(("limo.", "sklearn.")) for name in _references(spec))
    return spec | {"folder": local_path(".", folder) if own_code else "."}


def _references(spec: dict[str, Any]) -> list[str]:
    return list(references([spec["model"], spec["steps"], spec.get("settings", [])]))


def _development_folder(package: str) -> list[Path]:
    """Where `package` is imported from, unless that is an installed release."""
    try:
        found = find_spec(package)
    except (ImportError, ValueError):
        return []
    origin = Path(found.origin) if found and found.has_location and found.origin else None
    if origin is None or {"site-packages", "dist-packages"} & set(origin.parts):
        return []
    return [origin.parents[1] if origin.name == "__init__.py" else origin.parent]


def training_fingerprint(method: MethodEntry, folder: Path) -> str:
    """A hash of the code that trains `method`, the user's own files included."""
    names, files, folders = ["limo.study.stages.train"], [], []
    for reference in _references(training_spec(method, folder)):
        file, module, attribute = locate(reference, folder)
        if file:
            files.append(file)
        else:
            names.append(f"{module}.{attribute}")
        if not module.startswith(("limo.", "sklearn.")) and module != "limo":
            package = module.partition(".")[0]
            folders += [file.parent] if file else [folder, *_development_folder(package)]
    unused = () if method.validated else ("limo.study.tuning",)
    return fingerprint(names, files=files, folders=folders, without=(*NO_EFFECT_ON_SCORES, *unused))
