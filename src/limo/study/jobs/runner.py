"""Runs a job on the files that it is given, and notes what made its result."""

import argparse
import json
import logging
import os
import resource
import sys
from contextlib import nullcontext
from importlib import import_module
from pathlib import Path

import limo
from limo._files import atomic_path, remove_partials, write_text
from limo.store.origins import Origin
from limo.store.written import remove_part
from limo.study.jobs import CAUSE_PREFIX, PROGRESS_VARIABLE
from limo.study.jobs.identity.code import PACKAGE, CodeChecker, current_hash
from limo.study.jobs.identity.origin import (
    input_hashes,
    settings_hashes,
    why_outdated,
    write_origin,
)
from limo.study.jobs.identity.recorder import CodeRecorder
from limo.study.jobs.report_tasks import Publish, Render, ReportPart
from limo.study.jobs.settings import adapter, as_run, other_files, read_settings
from limo.study.jobs.tasks import Download, Evaluate, MakeSplits, Task, Train

_LIBRARIES = {"numpy": "numpy", "scipy": "scipy", "sklearn": "scikit-learn", "numba": "numba"}
_log = logging.getLogger("limo")


def _versions() -> dict[str, str]:
    loaded = {name: sys.modules.get(module) for module, name in _LIBRARIES.items()}
    libraries = {name: module.__version__ for name, module in loaded.items() if module}
    return {"limo": limo.__version__, **libraries}


def fill_caches() -> None:
    """Do what each job would do to read its settings and to note its code."""
    CodeRecorder(Task()).code()
    for kind in (Download, MakeSplits, Train, Evaluate):
        adapter(kind)
    for file in PACKAGE.glob("**/*.py"):
        if file.relative_to(PACKAGE).parts[0] not in ("cli", "paper", "predictor", "report"):
            current_hash(file)


def _verify(settings_files: list[Path]) -> None:
    checker = CodeChecker()
    for file in settings_files:
        for task in as_run(read_settings(file), file):
            if reason := why_outdated(task, checker):
                advice = (
                    ". If a method writes that file, delete it first. If it is a log, name it *.log"
                )
                raise ValueError(
                    f"{task.output} is out of date: {reason}. Run the study again"
                    + (advice if task.user_code else "")
                )


def _call_stage(task: Task) -> None:
    module = "render" if isinstance(task, Render) else task.stage
    import_module(f"limo.study.stages.{module}").run(task)


def run_task(task: Task) -> None:
    """Do the work, whether or not the result is up to date."""
    _verify(task.verifies)
    for path in task.outputs().values():
        remove_partials(path)
    if isinstance(task, Download | Publish):
        return _call_stage(task)
    if isinstance(task, ReportPart):
        for part in task.outdates:
            remove_part(task.report, part)
    inputs, recorder = input_hashes(task), CodeRecorder(task)
    # An archive is written to a scratch path, so that it never appears without its origin.
    with nullcontext() if task.origin else atomic_path(task.output) as scratch:
        if scratch:
            task = task.with_files({name: [str(scratch)] for name in task.outputs()})
        with recorder.watching():
            _call_stage(task)
        for name, after in input_hashes(task).items():
            if after != inputs[name]:
                raise ValueError(f"{task.inputs()[name]} changed while the job ran. Run again")
        write_origin(task, Origin(settings_hashes(task), inputs, recorder.code(), _versions()))


def _changed_files(task: Task, words: list[str]) -> dict[str, list[str]]:
    """The files of the options `words` that are not the planned ones, by their field."""
    parser = argparse.ArgumentParser(f"limo job {task.stage}", allow_abbrev=False)
    for item in (*task.fields_with("input"), *task.fields_with("output")):
        parser.add_argument(f"--{item.name.replace('_', '-')}", nargs="*", required=True)
    return {
        name: given
        for name, given in vars(parser.parse_args(words)).items()
        if [*map(os.path.abspath, given)] != [*map(os.path.abspath, task.files_in(name).values())]
    }


def _start_log(log: Path, stage: str) -> None:
    log.parent.mkdir(parents=True, exist_ok=True)
    log.write_bytes(b"")
    logging.raiseExceptions = False
    logging.basicConfig(filename=log, encoding="utf-8", format="%(asctime)s %(message)s")
    logging.captureWarnings(True)
    _log.setLevel(logging.INFO)
    is_shown = os.environ.get(PROGRESS_VARIABLE)
    # The progress bar shows a download's countdown itself.
    if stage == "download" and not (is_shown and sys.stderr.isatty()):
        _log.addHandler(logging.StreamHandler(os.fdopen(os.dup(2), "w")))
        _log.setLevel(logging.WARNING)
    if is_shown:
        with log.open("ab") as file:
            for stream in (sys.stdout, sys.stderr):
                os.dup2(file.fileno(), stream.fileno())


def run_job(stage: str, settings: Path, log: Path, file_options: list[str]) -> int:
    """Run the job with its progress in the log, and on failure print one line that names it."""
    # Snakemake sets the BLAS variables from the rule's threads, but not Numba's.
    os.environ["NUMBA_NUM_THREADS"] = os.environ.get("OMP_NUM_THREADS", "1")
    try:
        _start_log(log, stage)
        _log.info("%s: started", stage)
        if (task := read_settings(settings)).stage != stage:
            raise ValueError(f"{settings} has the settings of the job {task.stage}")
        changed = _changed_files(task, file_options)
        run_task(task.with_files(changed))
        other_files(settings).unlink(missing_ok=True)
        if changed:
            write_text(other_files(settings), json.dumps(changed))
    except Exception as error:
        logging.exception("%s failed", stage)
        expected = isinstance(error, ValueError | OSError)
        cause = str(error) if expected else f"{type(error).__name__}: {error}"
        sys.stdout.flush()
        print(f"{CAUSE_PREFIX}{cause} (log: {log})", file=sys.stderr)
        return 1
    used = resource.getrusage(resource.RUSAGE_SELF)
    megabytes = used.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    _log.info("%s: done, with %.1f s of CPU and %d MB", stage, used.ru_utime, megabytes)
    return 0
