"""The note that a result carries of what made it."""

import json
import zipfile
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from limo._files import write_text
from limo.study.encoding import encode
from limo.study.identity.code import Code, CodeChecker, UserFile
from limo.study.identity.contents import ORIGIN, archive_hashes, content_hash, stamp_of, text_hash
from limo.study.tasks import Task

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Origin:
    settings: str
    #: The hash of each input, by its name in the task.
    inputs: dict[str, str | None]
    code: Code
    #: The versions of limo and of the libraries that ran. They are reported, and not compared.
    made_by: dict[str, str]


def settings_hash(task: Task) -> str:
    settings = {item.name: getattr(task, item.name) for item in task.fields_with(None)}
    return text_hash(encode([task.stage, settings]))


def input_hashes(task: Task) -> dict[str, str | None]:
    return {
        name: content_hash(path, arrays_only=item.metadata["arrays_only"])
        for item in task.fields_with("input")
        for name, path in task.files_in(item)
    }


def _output_hashes(task: Task) -> dict[str, str | None]:
    return {name: content_hash(path) for name, path in task.outputs().items()}


def stamp_archive(path: Path, origin: Origin) -> None:
    """Add `origin` to a stored archive that has none, and is not yet in its place."""
    with zipfile.ZipFile(path) as archive:
        content = archive_hashes(archive)
    with zipfile.ZipFile(path, "a") as archive:
        stamp = {"format_version": FORMAT_VERSION, **asdict(origin), "content": content}
        archive.writestr(zipfile.ZipInfo(ORIGIN), json.dumps(stamp))


def write_origin(task: Task, origin: Origin) -> None:
    """Note `origin` for the outputs of `task`, as they are now."""
    if task.origin is None:
        for path in task.outputs().values():
            stamp_archive(path, origin)
        return
    stamp = {"format_version": FORMAT_VERSION, **asdict(origin), "outputs": _output_hashes(task)}
    write_text(task.origin, json.dumps(stamp))


def _stamp(task: Task) -> dict[str, Any] | None:
    if task.origin is None:
        (archive,) = task.outputs().values()
        return stamp_of(archive)
    stamp = json.loads(task.origin.read_bytes())
    return stamp if stamp["outputs"] == _output_hashes(task) else None


def read_origin(task: Task) -> Origin | None:
    """What made the outputs of `task`, unless one is missing, damaged or edited."""
    try:
        stamp = _stamp(task)
        if stamp is None:
            return None
        code = Code(stamp["code"]["limo"], [UserFile(**file) for file in stamp["code"]["user"]])
        return Origin(stamp["settings"], stamp["inputs"], code, stamp["made_by"])
    except (OSError, ValueError, KeyError, TypeError):
        return None


def why_outdated(task: Task, checker: CodeChecker) -> str | None:
    """Why the outputs of `task` cannot be used, or None if they are up to date."""
    origin = read_origin(task)
    if origin is None:
        return "it is missing, or is not as limo wrote it"
    if origin.settings != settings_hash(task):
        return "it was made with other settings"
    if origin.inputs != input_hashes(task):
        return "it was made from other inputs"
    changed = checker.changed_file(origin.code, task.user_code)
    return f"it was made with another version of {changed}" if changed else None
