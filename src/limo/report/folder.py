"""The files that a study leaves in its report folder."""

import json
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from limo._csv import read_csv
from limo.analysis.ranks import average_ranks, measures_in, summarise
from limo.report.grouping import UNGROUPED, Grouping
from limo.sections.registry import sections_of
from limo.sections.unit import Outline, Section

FORMAT_VERSION = 1


class StudyFolder:
    """A study's stored tables, each read when it is first needed."""

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path)
        source = self.path / "provenance.json"
        self.provenance: dict[str, Any] = json.loads(source.read_text(encoding="utf-8"))
        if (version := self.provenance.get("format_version")) != FORMAT_VERSION:
            raise ValueError(
                f"{source} has format version {version}, but this release reads version "
                f"{FORMAT_VERSION}: run the study again"
            )
        self.control: str = self.provenance["control"]
        self.results = read_csv(self.path / "results.csv")
        self.summary = read_csv(self.path / "summary.csv")
        self.ranks = read_csv(self.path / "ranks.csv")
        self.datasets: list[str] = list(self.summary["dataset"].unique())
        self.methods: list[str] = list(self.summary["method"].unique())
        self.measures = measures_in(self.summary)
        if self.control not in self.methods:
            raise ValueError(f"the control method {self.control!r} has no results in {self.path}")
        self.rivals = [method for method in self.methods if method != self.control]

    def data(self, name: str) -> pd.DataFrame:
        """The table `data/<name>.csv`."""
        return read_csv(self.path / "data" / f"{name}.csv")

    @cached_property
    def outline(self) -> Outline:
        # The config leaves out a key that has its default, and the default methods include LIMO.
        methods = self.provenance["config"].get("methods", [{"estimator": "limo.LIMO"}])
        estimators = tuple(method.get("estimator", "") for method in methods)
        return Outline(tuple(self.provenance["sections"]), estimators)

    @cached_property
    def sections(self) -> list[Section]:
        """Those that the config implies. A section's files alone may be left from before."""
        return sections_of(self.outline)

    @cached_property
    def grouping(self) -> Grouping:
        offered = [section.grouping() for section in self.sections if section.grouping]
        return offered[0] if offered else UNGROUPED

    @cached_property
    def ordered_measures(self) -> list[str]:
        return self.grouping.ordered(self.measures)

    @cached_property
    def facts(self) -> pd.DataFrame:
        """Each dataset's statistics, indexed by its name."""
        return self.data("datasets").set_index("dataset").loc[self.datasets]

    @cached_property
    def test_shares(self) -> dict[str, float]:
        return self.facts["test_share"].to_dict()

    @cached_property
    def calibrated_summary(self) -> pd.DataFrame:
        """Like-for-like means. A method with none keeps its place, as missing."""
        summary = summarise(self.data("calibrated"))
        cell = ["dataset", "method", "measure"]
        grid = self.summary.loc[self.summary["measure"].isin(summary["measure"]), cell]
        return grid.merge(summary, how="left", on=cell) if len(summary) else summary

    @cached_property
    def calibrated_ranks(self) -> pd.DataFrame:
        return average_ranks(self.calibrated_summary)

    def from_catalog(self, table: pd.DataFrame) -> pd.DataFrame:
        """The rows of public datasets. A user's own file may bear the name of one."""
        return table[table["dataset"].isin(self.facts.index[self.facts["in_catalog"]])]
