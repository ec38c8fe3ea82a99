"""The files that a study leaves in its report folder."""

from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from limo.analysis.ranks import measures_in, summarise
from limo.datasets.weak import TRUE_LABELS
from limo.report.outline import Outline, Section
from limo.report.registry import sections_of
from limo.report.results.grouping import UNGROUPED, Grouping
from limo.report.results.layout import Layout
from limo.report.results.names import Renaming, file_stems
from limo.report.results.views import View, shared_view
from limo.store.provenance import read_provenance
from limo.store.tables import RESULTS, read_table

# The config leaves out a key that has its default, and the default methods include these.
_DEFAULT_ESTIMATORS = dict.fromkeys(("limo", "limo-label", "limo-inst"), "limo.LIMO")
TOLD_RATE = "‡"


def outline_of(provenance: dict[str, Any]) -> Outline:
    if "methods" in provenance["config"]:
        estimators = [method.get("estimator") for method in provenance["config"]["methods"]]
    else:
        estimators = [_DEFAULT_ESTIMATORS.get(name) for name in provenance["methods"]]
    return Outline(tuple(provenance["sections"]), tuple(name or "" for name in estimators))


def layout_of(folder: Path, provenance: dict[str, Any]) -> Layout:
    try:
        return Layout(**provenance.get("layout", {}))
    except (TypeError, ValueError) as error:
        raise ValueError(f"{folder / 'provenance.json'} has no valid 'layout': {error}") from None


def listed_measures(provenance: dict[str, Any], table: pd.DataFrame) -> list[str]:
    """The table's measures, in the study's order."""
    listed, present = [entry["key"] for entry in provenance["measures"]], measures_in(table)
    return [key for key in dict.fromkeys(listed + present) if key in present]


def mark_of(method: dict[str, Any]) -> str:
    """What follows the name of a method that knew more than its training labels."""
    if method["entry"].get("true_labels"):
        return " (true labels)"
    return TOLD_RATE if method.get("told_rate") else ""


def display_names(folder: Path, provenance: dict[str, Any], results: pd.DataFrame) -> Renaming:
    labels = provenance["labels"]
    marked = {
        name: labels.get("methods", {}).get(name, name) + mark
        for name, method in provenance["methods"].items()
        if (mark := mark_of(method))
    }
    shown = Renaming(labels.get("methods", {}) | marked, labels.get("datasets", {}))
    for kind, rename in (("method", shown.method), ("dataset", shown.dataset)):
        names = [rename(name) for name in results[kind].unique()]
        for name in names:
            if names.count(name) > 1:
                raise ValueError(f"{folder / 'provenance.json'}: two {kind}s are shown as {name!r}")
    return shown


class StudyFolder:
    """A study's stored tables, each read when it is first needed.

    Methods and datasets go by their display names here. `stored` gives the names in the files.
    """

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path)
        self._tables: dict[str, pd.DataFrame] = {}
        self.provenance = read_provenance(self.path)
        self.layout = layout_of(self.path, self.provenance)
        results = read_table(self.path, RESULTS)
        self.shown = display_names(self.path, self.provenance, results)
        self.stored = self.shown.inverse()
        self.control = self.shown.method(self.provenance["control"])
        means = (read_table(self.path, name) for name in ("summary.csv", "ranks.csv"))
        runs, summary, ranks = map(self.shown.table, (results, *means))
        rank_by = tuple(self.provenance["config"].get("rank_by", ()))
        self.own = View(False, runs, summary, ranks, rank_by)
        self.datasets: list[str] = list(self.own.summary["dataset"].unique())
        self.methods: list[str] = list(self.own.summary["method"].unique())
        self.measures = listed_measures(self.provenance, summary)
        if self.control not in self.methods:
            raise ValueError(f"the control method {self.control!r} has no results in {self.path}")
        self.rivals = [method for method in self.methods if method != self.control]
        #: What 0/0 counts as.
        self.zero_division = int(self.provenance["zero_division"])
        #: Whether it holds only some of a study's methods, measures or datasets.
        self.is_excerpt = "excerpt" in self.provenance
        #: What every table, test and figure shows, as the config's `ranking` says.
        self.view = self.own
        # A method that brings only predictions may have no value with shared thresholds.
        is_shared = self.provenance["config"].get("ranking") == "like_for_like"
        if is_shared and self.shared and set(self.shared.summary["method"]) == set(self.methods):
            self.view = self.shared
        self.results, self.summary, self.ranks = self.view.runs, self.view.summary, self.view.ranks

    def data(self, name: str) -> pd.DataFrame:
        """The table `data/<name>.csv`."""
        if name not in self._tables:
            self._tables[name] = self.shown.table(self.stored_data(name))
        return self._tables[name].copy()

    def stored_data(self, name: str) -> pd.DataFrame:
        """The same table with no display names."""
        return read_table(self.path, f"data/{name}.csv")

    def recipe(self, dataset: str) -> dict[str, Any]:
        """How the dataset was read and split. It is empty if an older folder does not record it."""
        return self.provenance.get("datasets", {}).get(self.stored.dataset(dataset), {})

    def described(self, method: str) -> dict[str, Any]:
        return self.provenance["methods"][self.stored.method(method)]

    def entry(self, method: str) -> dict[str, Any]:
        """The method's config entry. It is empty if an older folder does not record it."""
        return self.described(method)["entry"]

    def parameters(self, method: str) -> dict[str, Any]:
        """Those of its "model" and "pipelines", with defaults. Empty if they are not recorded."""
        return self.described(method)["parameters"] or {}

    def is_outside(self, method: str) -> bool:
        """Whether the study was given the method's scores, and did not train it."""
        return self.described(method)["outside"]

    @cached_property
    def dataset_stems(self) -> dict[str, str]:
        stems = file_stems(map(self.stored.dataset, self.datasets))
        return {self.shown.dataset(name): stem for name, stem in stems.items()}

    @cached_property
    def method_stems(self) -> dict[str, str]:
        stems = file_stems(map(self.stored.method, self.methods))
        return {self.shown.method(name): stem for name, stem in stems.items()}

    @cached_property
    def measure_stems(self) -> dict[str, str]:
        return file_stems(self.measures)

    @cached_property
    def outline(self) -> Outline:
        return outline_of(self.provenance)

    @cached_property
    def sections(self) -> list[Section]:
        """Those that the config implies. A section's files alone may be left from before."""
        return sections_of(self.outline)

    @cached_property
    def grouping(self) -> Grouping:
        offered = [section.grouping() for section in self.sections if section.grouping]
        return replace(offered[0] if offered else UNGROUPED, order=tuple(self.measures))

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
    def repeated_splits(self) -> pd.DataFrame:
        """The `dataset` and `split` of each that has the test rows of an earlier one."""
        splits = self.data("splits")
        return splits.loc[splits.duplicated(["dataset", "test_rows"]), ["dataset", "split"]]

    def on_distinct_splits(self, runs: pd.DataFrame) -> pd.DataFrame:
        """For a significance test, to which a split says nothing new the second time."""
        places = pd.MultiIndex.from_frame(runs[["dataset", "split"]])
        return runs[~places.isin(list(self.repeated_splits.itertuples(index=False, name=None)))]

    @cached_property
    def references(self) -> pd.DataFrame:
        """The means of the methods that had the true training labels. They are never ranked."""
        runs = self.data("sweep")
        runs = runs[runs["kind"] == TRUE_LABELS]
        return summarise(runs) if len(runs) else self.summary.iloc[:0]

    @cached_property
    def shared(self) -> View | None:
        return shared_view(self.own, self.data("calibrated"))

    @property
    def other_view(self) -> View | None:
        return self.own if self.view.is_shared else self.shared

    @cached_property
    def both_views(self) -> tuple[View, View] | None:
        """The own and the shared view of those thresholded measures and methods that both have."""
        if not self.shared:
            return None
        pairs = self.shared.thresholded().summary[["method", "measure"]]
        return self.own.only(pairs), self.shared.only(pairs)

    @cached_property
    def label_counts(self) -> tuple[pd.DataFrame, View]:
        """Each label's counts, and their view. Older results have them only with own thresholds."""
        counts = self.data("labels")
        shared = counts.assign(
            predicted=counts["shared_predicted"], correct=counts["shared_correct"]
        )
        entered = self.summary.loc[self.summary["measure"].isin(counts["measure"]), "method"]
        shared = shared[shared["method"].isin(entered)]
        if self.view.is_shared and shared["correct"].notna().all():
            return shared, self.view
        return counts, self.own

    def from_catalog(self, table: pd.DataFrame) -> pd.DataFrame:
        """The rows of public datasets. A user's own file may bear the name of one."""
        return table[table["dataset"].isin(self.facts.index[self.facts["in_catalog"]])]
