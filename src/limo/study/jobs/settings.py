"""A job's settings file: its task as YAML, below a line that says when and why it was written."""

import json
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Any

import yaml
from pydantic import TypeAdapter

from limo._files import write_text
from limo.study.jobs import report_tasks, tasks
from limo.study.jobs.tasks import Task

_TASKS = {
    kind.stage: kind
    for kind in (vars(tasks) | vars(report_tasks)).values()
    if hasattr(kind, "stage")
}
adapter: Any = cache(TypeAdapter)


class _Dumper(yaml.CSafeDumper):
    """It writes a path as text."""


_Dumper.add_multi_representer(object, lambda dumper, value: dumper.represent_str(str(value)))


def write_settings(path: Path, task: Task, reason: str | None) -> None:
    """With a `reason`, the file always changes, and Snakemake therefore starts the job."""
    content = {"job": task.stage} | adapter(type(task)).dump_python(task, exclude_defaults=True)
    text = yaml.dump(content, Dumper=_Dumper, sort_keys=False, default_flow_style=None)
    if reason or not path.exists() or path.read_text("utf-8").partition("\n")[2] != text:
        why = json.dumps(reason or "the result is up to date")
        write_text(path, f"# limo wrote this from the config at {datetime.now()}: {why}\n{text}")


def read_settings(path: Path) -> Task:
    content = yaml.load(path.read_bytes(), yaml.CSafeLoader)
    if not isinstance(content, dict) or content.get("job") not in _TASKS:
        raise ValueError(f"{path} is not the settings file of a job")
    return adapter(_TASKS[content.pop("job")]).validate_python(content)


def other_files(settings: Path) -> Path:
    """Where a job notes the files that its rule gave it in place of the planned ones."""
    return settings.with_suffix(".json")


def as_run(task: Task, settings: Path) -> list[Task]:
    """`task` with the files that its rule last gave it, and as planned if that result is there."""
    try:
        changed = task.with_files(json.loads(other_files(settings).read_bytes()))
    except (FileNotFoundError, ValueError):
        return [task]
    has_both = changed.outputs() != task.outputs() and task.output.exists()
    return [changed, task] if has_both and not task.origin else [changed]
