"""Compares a result's origin with its task."""

import json
from pathlib import Path

from limo._files import write_text
from limo.store.hashes import content_hash
from limo.store.origins import (
    ALL_SETTINGS,
    Origin,
    as_stamp,
    from_stamp,
    origin_of,
    stamp_archive,
)
from limo.store.settings_hashes import hashes_in_version_1, hashes_of
from limo.study.jobs.identity.code import CodeChecker
from limo.study.jobs.tasks import Download, Task

MISSING = "it has no result yet"


def _settings(task: Task) -> dict[str, object]:
    return {item.name: getattr(task, item.name) for item in task.fields_with(None)}


def settings_hashes(task: Task) -> dict[str, str]:
    return hashes_of(_settings(task))


def input_hashes(task: Task) -> dict[str, str | None]:
    return {
        name: content_hash(path, arrays_only=item.metadata["arrays_only"])
        for item in task.fields_with("input")
        for name, path in task.files_in(item.name).items()
    }


def _output_hashes(task: Task) -> dict[str, str | None]:
    return {name: content_hash(path) for name, path in task.outputs().items()}


def write_origin(task: Task, origin: Origin) -> None:
    """Note `origin` for the outputs of `task`, as they are now."""
    if task.origin is None:
        stamp_archive(task.output, origin)
    else:
        write_text(task.origin, json.dumps(as_stamp(origin) | {"outputs": _output_hashes(task)}))


def read_origin(task: Task) -> Origin | None:
    """What made the outputs of `task`, unless one is missing, damaged or edited."""
    try:
        if task.origin is None:
            return origin_of(task.output)
        stamp = json.loads(task.origin.read_bytes())
        # An earlier release may have had further outputs.
        is_whole = _output_hashes(task).items() <= stamp["outputs"].items()
        return from_stamp(stamp) if is_whole else None
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        return None


def _first_difference(noted: dict, now: dict) -> str | None:
    return next((name for name in now | noted if noted.get(name, ...) != now.get(name, ...)), None)


def changed_request(task: Task, origin: Origin) -> str | None:
    """A setting or an input that differs from `origin`, in words."""
    if ALL_SETTINGS in origin.settings:
        if origin.settings[ALL_SETTINGS] not in hashes_in_version_1(task.stage, _settings(task)):
            return "the settings changed"
    elif setting := _first_difference(origin.settings, settings_hashes(task)):
        return f"the setting {setting} changed"
    if name := _first_difference(origin.inputs, input_hashes(task)):
        return f"{task.inputs().get(name, Path('the inputs')).name} changed"
    return None


def why_outdated(task: Task, checker: CodeChecker) -> str | None:
    """Why the outputs of `task` cannot be used, or None if they are up to date."""
    if not any(path.exists() for path in task.outputs().values()):
        return MISSING
    if isinstance(task, Download):
        return None if content_hash(task.copy) == task.sha256 else "a file has the wrong checksum"
    if (origin := read_origin(task)) is None:
        return "a result is not as limo wrote it"
    return changed_request(task, origin) or next(checker.changes(origin.code, task.user_code), None)
