"""What a study must know of a method besides its recipe: its description and the user's code."""

import glob
import json
import os
import re
import shlex
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from limo.study.config import StudyConfig
from limo.study.jobs.tasks import UserCode
from limo.study.paths import local_path
from limo.training.entry import MethodEntry
from limo.training.estimators import locate, nested_values, references
from limo.training.recipe import Measures, Training


def describe(method: MethodEntry) -> str:
    """A line for the report."""
    if method.scores:
        return method.description or f"run outside limo; its scores are from {method.scores}"
    settings = ", ".join(
        f"{name}={json.dumps(value, default=str)}" for name, value in method.params.items()
    )
    tuned = ", tuned on inner folds" if method.tuned else ""
    return method.description or f"{method.estimator or method.command}({settings}){tuned}"


def _texts(value: Any) -> list[str]:
    """Every string within `value`, however deep."""
    return [part for part in nested_values(value) if isinstance(part, str)]


def _words(method: MethodEntry) -> list[str]:
    """Whatever may name a file: the words of each call of its command, and its parameters."""
    words = _texts([method.params, method.grid, [step.params for step in method.preprocessing]])
    for setting in method.settings if method.command else ():
        values = method.params | setting
        for word in shlex.split(str(method.command)):
            for name, value in values.items():
                word = word.replace(f"{{{name}}}", str(value))
            words.append(word.rpartition("=")[2])
    return [word for word in dict.fromkeys(words) if 0 < len(word) < 250 and "{" not in word]


def study_code(config: StudyConfig, folder: Path, ours: Iterable[Path]) -> UserCode:
    """What the `UserCode` of all tasks has in common. `ours` are limo's files and folders."""
    entries = config.model_dump(include={"datasets", "methods", "measures"})
    named = [*_texts(entries), *(word for method in config.methods for word in _words(method))]
    files = (glob.escape(os.path.normpath(name.partition(":")[0])) for name in named)
    globs = {re.sub(r"\{\w+\}", "*", name) for name in files if re.search(r"\.\w+$", name)}
    ignored = [*ours, Path(config.cache).expanduser()]
    return UserCode(
        local_path(".", folder),
        [],
        ignored=sorted({os.path.relpath(path, folder) for path in ignored}),
        configured=sorted(name for name in globs if next(glob.iglob(name, root_dir=folder), None)),
    )


def _own(named: Iterable[str], folder: Path) -> list[str]:
    own = []
    for reference in dict.fromkeys(named):
        file, module, _ = locate(reference, folder)
        if file or module.partition(".")[0] not in ("limo", "sklearn"):
            own.append(reference)
    return own


def measures_code(measures: Measures, common: UserCode) -> UserCode | None:
    """The user's functions among `measures`."""
    own = _own((measure.function for measure in measures.own.values()), common.folder)
    return replace(common, references=own) if own else None


def training_code(method: MethodEntry, training: Training, common: UserCode) -> UserCode | None:
    """What `training` runs beyond limo and scikit-learn."""
    named = list(references([training.model, training.pipelines]))
    if training.tuning:
        named += references(training.tuning.settings)
        named += [measure.function for measure in training.tuning.measures.own.values()]
    own = _own(named, common.folder)
    if not (own or method.command or method.depends_on):
        return None
    return replace(
        common,
        references=own,
        words=_words(method),
        is_command=bool(method.command),
        depends_on=method.depends_on,
    )
