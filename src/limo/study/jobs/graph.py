"""Which jobs of a study are out of date, and how Snakemake gets to know it.

Snakemake starts a job whose inputs are newer than its result. So a job that is out of date gets a
new settings file, and the result of any other gets a date that is not before its inputs'.
"""

import os
import time
from collections import defaultdict
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from limo.study.jobs.identity.code import CodeChecker
from limo.study.jobs.identity.origin import MISSING, why_outdated
from limo.study.jobs.plan import JobKey, plan_jobs
from limo.study.jobs.settings import as_run, other_files, write_settings
from limo.study.jobs.tasks import Task
from limo.study.study import Study

_FOLLOWS = "it follows a job that is out of date"


def _date(path: Path) -> int:
    return path.stat().st_mtime_ns if path.exists() else 0


class JobGraph:
    """The jobs of `study`."""

    def __init__(self, study: Study) -> None:
        self.study, self.tasks, self._checker = study, plan_jobs(study), CodeChecker()
        self._maker = {
            path: key for key, task in self.tasks.items() for path in task.outputs().values()
        }
        #: Why a job is out of date, or None if it is not.
        self.why_run = cache(self._why_run)

    def settings(self, key: JobKey) -> Path:
        return self.study.paths.settings(key.rule, *key.wildcards)

    def _why_run(self, key: JobKey) -> str | None:
        runs = as_run(self.tasks[key], self.settings(key))
        makers = filter(None, map(self._maker.get, runs[0].inputs().values()))
        if any(map(self.why_run, makers)):
            return _FOLLOWS
        return next(filter(None, (why_outdated(task, self._checker) for task in runs)), None)

    def _set_dates(self, key: JobKey, task: Task) -> None:
        written = _date(self.settings(key))
        newest = max([written, *map(_date, task.inputs().values())])
        benchmark = self.study.paths.benchmark(key.rule, *key.wildcards)
        # Another machine's clock can put a date in the future.
        latest = written - 2 * 10**9 if self.why_run(key) else time.time_ns()
        for path in filter(Path.exists, [*task.outputs().values(), benchmark]):
            date = max(min(_date(path), latest), 0 if self.why_run(key) else newest)
            if date != _date(path):
                os.utime(path, ns=(date, date))

    def tell_snakemake(self, *, rules_may_differ: bool) -> None:
        """Write the settings files and set the dates. No result changes."""
        wanted = set(map(self.settings, self.tasks))
        wanted |= set(map(other_files, wanted)) if rules_may_differ else set()
        for path in set(self.study.paths.work.glob("settings/**/[!.]*")) - wanted:
            if path.is_file():
                path.unlink()
        for key, task in self.tasks.items():
            write_settings(self.settings(key), task, self.why_run(key))
            for run in as_run(task, self.settings(key)):
                self._set_dates(key, run)

    def files(self, rule: str, name: str) -> Callable[[Any], list[str]]:
        """An input function for Snakemake: the files in the field `name` of a job's task."""
        root = self.study.paths.root

        def files(wildcards: Any) -> list[str]:
            values = filter(None, map(wildcards.get, ("dataset", "method", "splits")))
            # A job that the study lacks has no settings file either, which Snakemake reports.
            task = self.tasks.get(JobKey(rule, tuple(values)))
            # Snakemake puts a module's `prefix` before each relative path.
            return [
                str(path.relative_to(root) if path.is_relative_to(root) else path.absolute())
                for path in (task.files_in(name).values() if task else ())
            ]

        return files

    def changes(self) -> list[str]:
        """A line for each change that has put stored results out of date."""
        jobs = defaultdict(list)
        for key in self.tasks:
            if (reason := self.why_run(key)) not in (None, MISSING, _FOLLOWS):
                jobs[reason].append(" ".join([key.rule, *key.wildcards]))
        return [
            f"Out of date, as {reason}: {first}" + (f" and {len(more)} more" if more else "")
            for reason, (first, *more) in jobs.items()
        ]
