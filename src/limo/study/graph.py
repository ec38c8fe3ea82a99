"""How a study's jobs depend on each other, and which of them must run. It changes no file."""

from collections.abc import Callable
from pathlib import Path

from limo.sections.registry import SECTIONS
from limo.study.identity.code import CodeChecker
from limo.study.identity.origin import why_outdated
from limo.study.plan import JobKey, plan_jobs
from limo.study.study import Study
from limo.study.tasks import Job

# Numbers leave the study through these, so they check everything that came before.
_VERIFYING_RULES = ("collect", "publish")


class JobGraph:
    """The jobs of `study`. `is_forced` says which ones the user wants to run in any case."""

    def __init__(self, study: Study, is_forced: Callable[[JobKey], bool] = lambda _: False) -> None:
        self.study, self.tasks, self._is_forced = study, plan_jobs(study), is_forced
        self._checker, self._must_run = CodeChecker(), dict[JobKey, bool]()
        self._maker = {path: key for key in self.tasks for path in self._written(key)}
        self._parents = {
            key: {self._maker[path] for path in self._read(key) if path in self._maker}
            for key in self.tasks
        }
        self._ancestors: dict[JobKey, set[JobKey]] = {}
        for key, parents in self._parents.items():
            self._ancestors[key] = parents.union(*(self._ancestors[job] for job in parents))

    def _read(self, key: JobKey) -> list[Path]:
        return [path for task in self.tasks[key] for path in task.inputs().values()]

    def _written(self, key: JobKey) -> list[Path]:
        return [path for task in self.tasks[key] for path in task.outputs().values()]

    def outputs(self, key: JobKey) -> list[Path]:
        """What the rule declares. It cannot list a dataset's evaluations, whose number varies."""
        if key.rule == "evaluate":
            return [self.study.paths.evaluated(*key.wildcards)]
        return self._written(key)

    def inputs(self, key: JobKey) -> list[Path]:
        """The user's files and the declared outputs that a job waits for."""
        declared = []
        for path in self._read(key):
            maker = self._maker.get(path)
            declared += self.outputs(maker) if maker and maker.rule == "evaluate" else [path]
        return list(dict.fromkeys(declared))

    def must_run(self, key: JobKey) -> bool:
        """Whether the job is forced or out of date, or follows one that is."""
        if key not in self._must_run:
            self._must_run[key] = (
                self._is_forced(key)
                or any(map(self.must_run, self._parents[key]))
                or not self._is_up_to_date(key)
            )
        return self._must_run[key]

    def _is_up_to_date(self, key: JobKey) -> bool:
        outputs = self.outputs(key)
        if not outputs or not all(path.exists() for path in outputs):
            return False
        return not any(why_outdated(task, self._checker) for task in self.tasks[key])

    def _unused_report_files(self) -> list[Path]:
        """What the sections that the study does not have may have left behind."""
        names: list[str] = []
        for section in SECTIONS.values():
            if section in self.study.sections:
                continue
            names += section.exports
            # Such a section can still be a target of its own, and is then not left over.
            if section.computation and JobKey(section.name) not in self._must_run:
                names += section.computation.tables
        return [self.study.paths.report / name for name in names]

    def job(self, key: JobKey) -> Job:
        """All that the job's process is told."""
        paths, verifies, outdates = self.study.paths, [], []
        if key.rule in _VERIFYING_RULES:
            earlier = [job for job in self.tasks if job in self._ancestors[key]]
            verifies = [task for job in earlier for task in self.tasks[job]]
        if any(path.is_relative_to(paths.report) for path in self._written(key)):
            later = [job for job in self.tasks if key in self._ancestors[job]]
            outdates = [path for job in reversed(later) for path in self._written(job)]
        if key.rule == "collect":
            outdates += self._unused_report_files()
        return Job(self.tasks[key], paths.log(key.rule, *key.wildcards), verifies, outdates)
