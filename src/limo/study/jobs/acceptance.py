"""`limo run --touch`: keeps a result although the code, a package or a file has changed."""

import json
from dataclasses import asdict, replace
from functools import cache
from pathlib import Path
from typing import Any

import limo
from limo.store.archive import Reader, reading
from limo.store.hashes import archive_hashes, has_no_origin
from limo.store.origins import Code, Origin, restamp_archive
from limo.store.provenance import load_provenance
from limo.study.config import parse_config
from limo.study.jobs.identity.code import PACKAGE, CodeChecker
from limo.study.jobs.identity.modules import can_change_result
from limo.study.jobs.identity.origin import (
    changed_request,
    input_hashes,
    read_origin,
    settings_hashes,
)
from limo.study.jobs.identity.recorder import NO_EFFECT
from limo.study.jobs.identity.surroundings import Surroundings
from limo.study.jobs.plan import plan_jobs
from limo.study.jobs.tasks import Evaluate, MakeSplits, Prepare, Task, Train
from limo.study.outside.preview import data_and_splits
from limo.study.study import Study
from limo.training.entry import training_of
from limo.training.recipe import Training

# No stored array depends on these.
_PRESENTATION = ("paper", "predictor", "report")


def _arrays_hash(path: Path) -> str:
    with reading(path):
        return archive_hashes(path)["arrays"]


@cache
def _has_same_rows(study: Study, dataset: str) -> bool:
    """Whether today's files and config give the stored data and splits."""
    stored = [study.paths.data(dataset), study.paths.splits(dataset)]
    if not all(path.exists() for path in stored):
        return False
    with data_and_splits(study, dataset) as expected:
        return list(map(_arrays_hash, expected)) == list(map(_arrays_hash, stored))


def _as_json(training: Training) -> Any:
    # In 0.1.0 the default was false, and its provenance leaves a default out.
    training = replace(training, out_of_fold=bool(training.out_of_fold))
    return json.loads(json.dumps(asdict(training), default=str))


def _is_reported(task: Train, study: Study, provenance: dict[str, Any]) -> bool:
    """Whether the old report has the same settings, and the fit times of this very file."""
    from limo._csv import read_csv

    entries = provenance["config"].get("methods") or [{"name": n} for n in provenance["methods"]]
    # An entry is noted in full there, with the built-in that it started from.
    whole = [{key: value for key, value in entry.items() if key != "base"} for entry in entries]
    config = parse_config({"methods": whole})
    trainings = [_as_json(training_of(entry, config.measure_recipes)) for entry in config.methods]
    fits = read_csv(study.paths.collected["fits"]).set_index(["dataset", "method", "split"])
    errors = [
        fits["fit_seconds"].get((task.dataset, task.method.name, run["split"]), -1)
        - run["fit_seconds"]
        for run in Reader(task.scores, "scores").meta["runs"]
    ]
    is_same = provenance["seed"] == task.seed and _as_json(task.method) in trainings
    return is_same and max(map(abs, errors)) < 6e-5


def _origin_from_report(task: Task, study: Study, dataset: str) -> Origin | None:
    """The results of limo 0.1.0 have no origin, but their report says what made them."""
    if not (has_no_origin(task.output) and _has_same_rows(study, dataset)):
        return None
    provenance = load_provenance(study.paths.report)
    if isinstance(task, Train) and not _is_reported(task, study, provenance):
        return None
    made_by = provenance["versions"] | {"commit": provenance["commit"] or "unknown"}
    code = Code(limo={"__init__.py": "not noted"})
    return Origin(settings_hashes(task), input_hashes(task), code, made_by)


def _code_now(task: Task, origin: Origin, checker: CodeChecker) -> Code:
    old, user_code, code = origin.code, task.user_code, Code()
    if user_code:
        surroundings = Surroundings(task)
        modules = [user_code.folder / path for module in old.user for path in module.paths[:1]]
        # Edited code may load and open other files than before.
        if old.ran_program is not False or any(checker.changes(Code(user=old.user), user_code)):
            surroundings.note_program(path.resolve() for path in modules)
        code = surroundings.code(modules)
        code.files.update({path: checker.hash(user_code.folder / path) for path in old.files})
        for noted in old.user:
            code.user.extend(replace(noted, hash=h) for h in checker.hashes_of(noted, user_code))
    names = list(old.limo)
    if any(checker.hash(PACKAGE / name) != noted for name, noted in old.limo.items()):
        # Nobody knows which of limo's files the job would load today.
        names = [file.relative_to(PACKAGE).as_posix() for file in sorted(PACKAGE.rglob("*.py"))]
    for name in names:
        if not (name.startswith(_PRESENTATION) or NO_EFFECT.fullmatch(name)):
            code.limo[name] = str(checker.hash(PACKAGE / name))
    for name in sorted({*old.packages, *origin.made_by} - {"limo", "python", "commit"}):
        if can_change_result(name, task) and (version := checker.version(name)):
            code.packages[name] = version
    return code


def _in_brief(change: str, origin: Origin) -> str:
    if not change.startswith("limo/"):
        return change
    before, now = origin.made_by.get("limo"), limo.__version__
    return "limo's code changed" if before == now else f"limo changed from {before} to {now}"


def accept_results(study: Study) -> int:
    """Mark as up to date, and count, the results whose settings and inputs are the same."""
    checker, count = CodeChecker(), 0
    for key, task in plan_jobs(study).items():
        # The other jobs are quick, and no training follows them.
        if not isinstance(task, Prepare | MakeSplits | Train | Evaluate):
            continue
        origin = read_origin(task) or _origin_from_report(task, study, key.wildcards[0])
        if origin is None or changed_request(task, origin):
            continue
        changes = [_in_brief(text, origin) for text in checker.changes(origin.code, task.user_code)]
        if changes:
            accepted = list(dict.fromkeys(origin.accepted + changes))
            code = _code_now(task, origin, checker)
            origin = replace(origin, settings=settings_hashes(task), code=code, accepted=accepted)
            # Reading it whole checks it.
            _arrays_hash(task.output)
            restamp_archive(task.output, origin)
            count += 1
    if count:
        # The provenance must say so.
        study.paths.origin("collect").unlink(missing_ok=True)
    return count
