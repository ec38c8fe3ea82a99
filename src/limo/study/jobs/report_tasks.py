"""The tasks that turn results into a report. The rules of `tasks` hold here too."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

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


@dataclass(frozen=True)
class DatasetCredit:
    name: str
    in_catalog: bool
    citation: str


@dataclass(frozen=True)
class MethodCredit:
    builtin: bool
    description: str
    outside: bool
    #: Its whole config entry, with the keys that have their default.
    entry: dict[str, Any]
    #: The datasets that shaped its design.
    designed_on: list[str]
    #: Those that a finished study recorded. `collect` notes those of a method that is trained.
    parameters: dict[str, Any] | None


@dataclass(frozen=True)
class StudyDescription:
    """What `provenance.json` takes from the config."""

    study: str
    seed: int
    control: str
    sections: list[str]
    methods: dict[str, MethodCredit]
    measures: list[dict[str, Any]]
    zero_division: int
    #: The display names of "methods" and of "datasets".
    labels: dict[str, dict[str, str]]
    config: dict[str, Any]
    #: How each dataset is read and split.
    datasets: dict[str, dict[str, Any]]
    #: Each finished study that results are taken from, and why others are not.
    reused: list[dict[str, Any]]
    not_reused: list[str]


@dataclass(frozen=True)
class SweepPoint:
    """A method on a dataset, at one value of the sweep."""

    dataset: str
    method: str
    kind: str
    setting: str
    #: Its place in `Collect.sweep_evaluations`.
    evaluation: int


@dataclass(frozen=True, kw_only=True)
class ReportPart(Task):
    """A task that writes in the report's folder, where the user's own files may be too."""

    report: Path = no_effect()

    @property
    def part(self) -> str:
        """The name under which its files are listed."""
        return self.stage


@dataclass(frozen=True, kw_only=True)
class Collect(ReportPart):
    stage = "collect"
    #: By the name of the dataset.
    data: dict[str, Path] = reads()
    splits: dict[str, Path] = reads()
    scores: list[Path] = reads()
    evaluations: list[Path] = reads()
    sweep_evaluations: list[Path] = reads()
    sweep: list[SweepPoint]
    #: By the name of the table.
    tables: dict[str, Path] = writes()
    provenance: Path = writes()
    datasets: list[DatasetCredit]
    description: StudyDescription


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
    #: Only for a section that reads a dataset.
    data: Path | None = reads(arrays_only=True)
    splits: Path | None = reads(arrays_only=True)
    tables: list[Path] = writes()
    section: str
    dataset: str | None
    seed: int

    @property
    def part(self) -> str:
        return self.section


@dataclass(frozen=True, kw_only=True)
class Render(ReportPart):
    """A part of the report, made from the files in its folder."""

    module = "render"
    sources: list[Path] = reads()
    written: list[Path] = writes()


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
    sources: list[Path] = reads()
    report: Path = no_effect()
    target: Path = no_effect()
    #: The config's `publish`.
    extent: str
