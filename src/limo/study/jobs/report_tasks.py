"""The tasks that turn results into a report. The rules of `tasks` hold here too."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from limo.study.jobs.tasks import Task, no_effect, reads, writes


@dataclass(frozen=True, kw_only=True)
class ReuseResults(Task):
    """The results of some methods, each on some datasets, from a finished study."""

    stage = "reuse"
    #: By the name of the table, and of the dataset.
    tables: dict[str, Path] = reads()
    splits: dict[str, Path] = reads(arrays_only=True)
    evaluation: Path = writes()
    report: Path = no_effect()
    methods: list[str]
    measures: list[str]


@dataclass(frozen=True, kw_only=True)
class ReportPart(Task):
    """A task that writes in the report's folder, where the user's own files may be too."""

    report: Path = no_effect()
    #: The parts of the report that would show old numbers once this job has run.
    outdates: list[str] = no_effect(default_factory=list)

    @property
    def part(self) -> str:
        """The name under which its files are listed."""
        return self.stage

    def with_files(self, given: Mapping[str, list[str]]) -> Self:
        task = super().with_files(given)
        return replace(task, report=task._report_folder())

    def _report_folder(self) -> Path:
        folders = [path.parent for path in self.outputs().values()]
        is_same = all(folder.is_relative_to(self.report) for folder in folders)
        return self.report if is_same else Path(os.path.commonpath(folders))


@dataclass(frozen=True, kw_only=True)
class Collect(ReportPart):
    stage = "collect"
    #: By the name of the dataset.
    data: dict[str, Path] = reads()
    splits: dict[str, Path] = reads()
    scores: list[Path] = reads()
    evaluations: list[Path] = reads()
    sweep_evaluations: list[Path] = reads()
    #: Each point's `dataset`, `method`, `kind` and `setting`; the place of its `evaluation` in
    #: `sweep_evaluations`; its method's name in paths, if that is a `variant`; and whether it
    #: `is_reused` from a finished study's sweep.
    sweep: list[dict[str, Any]]
    #: By the name of the table.
    tables: dict[str, Path] = writes()
    provenance: Path = writes()
    #: Each dataset's `in_catalog` and `citation`, by its name.
    credits: dict[str, dict[str, Any]]
    #: What `provenance.json` takes from the config.
    description: dict[str, Any]


@dataclass(frozen=True, kw_only=True)
class Rank(ReportPart):
    stage = "rank"
    results: Path = reads()
    #: Whether a higher value is better, for each of the user's own measures.
    directions: dict[str, bool]
    summary: Path = writes()
    ranks: Path = writes()


@dataclass(frozen=True, kw_only=True)
class ComputeSection(ReportPart):
    stage = "section"
    #: By the name of each dataset that the section reads.
    data: dict[str, Path] = reads(arrays_only=True)
    splits: dict[str, Path] = reads(arrays_only=True)
    #: By "<dataset>/<method>/<splits>".
    scores: dict[str, Path] = reads(arrays_only=True)
    tables: list[Path] = writes()
    section: str
    seed: int

    @property
    def part(self) -> str:
        return self.section


@dataclass(frozen=True, kw_only=True)
class Render(ReportPart):
    """A part of the report, made from the files in its folder."""

    provenance: Path = reads()
    sources: list[Path] = reads()
    written: list[Path] = writes()
    #: Those of `written` in the report's folder.
    names: list[str]

    def _report_folder(self) -> Path:
        return self.provenance.parent


class Tables(Render):
    stage = "tables"


class Figures(Render):
    stage = "figures"


class Pages(Render):
    stage = "pages"


@dataclass(frozen=True, kw_only=True)
class Publish(Task):
    """It declares no output: a committed one would make a fresh clone think the study done."""

    stage = "publish"
    provenance: Path = reads()
    sources: list[Path] = reads()
    target: Path = no_effect()
    #: The config's `publish`.
    extent: str
