"""Runs a job's tasks, skips those that are up to date, and notes what made each result."""

import logging
import shutil
import sys
from contextlib import ExitStack
from dataclasses import replace
from importlib import import_module
from pathlib import Path

import limo
from limo._files import atomic_path, remove_partials
from limo.study.identity.code import CodeChecker
from limo.study.identity.origin import (
    Origin,
    input_hashes,
    settings_hash,
    why_outdated,
    write_origin,
)
from limo.study.identity.recorder import CodeRecorder
from limo.study.tasks import Job, Task

_LIBRARIES = {"numpy": "numpy", "scipy": "scipy", "sklearn": "scikit-learn", "numba": "numba"}
_log = logging.getLogger(__name__)


def _versions() -> dict[str, str]:
    loaded = {name: sys.modules.get(module) for module, name in _LIBRARIES.items()}
    libraries = {name: module.__version__ for name, module in loaded.items() if module}
    return {"limo": limo.__version__, **libraries}


def _refuse_outdated(tasks: list[Task], checker: CodeChecker) -> None:
    for task in tasks:
        if reason := why_outdated(task, checker):
            output = next(iter(task.outputs().values()))
            raise ValueError(f"{output} is out of date: {reason}. Run the study again")


def _remove(path: Path) -> None:
    if path.is_dir():
        # Another job may be removing it too.
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)


def _staged(task: Task, stack: ExitStack) -> Task:
    """`task` writing its archive to a scratch path, so that it never appears without its origin."""
    if task.origin is not None:
        return task
    scratch = {name: stack.enter_context(atomic_path(at)) for name, at in task.outputs().items()}
    return replace(task, **scratch)  # type: ignore[arg-type]


def _call_stage(tasks: list[Task]) -> None:
    stage = import_module(f"limo.study.stages.{tasks[0].stage}")
    if hasattr(stage, "run_together"):
        stage.run_together(tasks)
        return
    for task in tasks:
        stage.run(task)


def _run(tasks: list[Task]) -> None:
    inputs, recorder = [input_hashes(task) for task in tasks], CodeRecorder(tasks[0].user_code)
    for task in tasks:
        for path in task.outputs().values():
            remove_partials(path)
    with ExitStack() as stack:
        staged = [_staged(task, stack) for task in tasks]
        with recorder.watching():
            _call_stage(staged)
        code = recorder.code()
        for task, before in zip(staged, inputs, strict=True):
            for name, after in input_hashes(task).items():
                if after != before[name]:
                    raise ValueError(f"{task.inputs()[name]} changed while the job ran. Run again")
            write_origin(task, Origin(settings_hash(task), before, code, _versions()))


def run_job(job: Job, *, recompute: bool = False) -> None:
    """Bring the outputs of `job` up to date; with `recompute`, also those that already are."""
    checker = CodeChecker()
    _refuse_outdated(job.verifies, checker)
    due = []
    for task in job.tasks:
        always = recompute or not task.outputs()
        reason = "it was asked for" if always else why_outdated(task, checker)
        if reason:
            _log.info("making %s: %s", next(iter(task.outputs().values()), task.stage), reason)
            due.append(task)
    if not due:
        _log.info("nothing that it depends on has changed")
        return
    for path in job.outdates:
        _remove(path)
    _run(due)
