"""Some of a study's methods, measures and datasets, as a report folder of their own."""

import copy
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from limo._names import unknown_name
from limo.measures.records import find_measure
from limo.report.outline import Outline, Section
from limo.report.registry import sections_of
from limo.report.results.folder import listed_measures, outline_of
from limo.store.tables import RESULTS, read_table

_KINDS = ("dataset", "method", "measure")
_MEASURE_FIELDS = ("key", "title", "higher_is_better", "input", "revision")
#: For each of "dataset", "method" and "measure", the names that stay, in order.
Kept = Mapping[str, list[str]]


@dataclass(frozen=True)
class Selection:
    """The names to keep, in the order to show them. None keeps all."""

    methods: Sequence[str] | None = None
    measures: Sequence[str] | None = None
    datasets: Sequence[str] | None = None
    control: str | None = None

    def of(self, kind: str) -> Sequence[str] | None:
        return {"dataset": self.datasets, "method": self.methods, "measure": self.measures}[kind]


def references_of(provenance: dict[str, Any]) -> list[str]:
    """The methods that had the true training labels. Their values are in the sweep's table."""
    return [name for name, own in provenance["methods"].items() if own["entry"].get("true_labels")]


def all_names(provenance: dict[str, Any], results: pd.DataFrame) -> Kept:
    names = {kind: list(results[kind].unique()) for kind in _KINDS}
    names["method"] += references_of(provenance)
    return names | {"measure": listed_measures(provenance, results)}


def with_measures(provenance: dict[str, Any], keys: Iterable[str]) -> dict[str, Any]:
    """The record of a study that had these built-in measures too."""
    record = copy.deepcopy(provenance)
    for measure in map(find_measure, keys):
        # The first release lists no measures, and their order is that of the results.
        if record["measures"]:
            record["measures"].append({name: getattr(measure, name) for name in _MEASURE_FIELDS})
        if "measures" in record["config"]:
            record["config"]["measures"].append(measure.key)
        if "measures" in record.get("excerpt", {}):
            whole = record["excerpt"]["measures"]
            record["excerpt"]["measures"] = list(dict.fromkeys([*whole, measure.key]))
    return record


def _check_name(
    source: Path, provenance: dict[str, Any], kind: str, name: str, valid: list[str]
) -> None:
    if name in valid:
        return
    for stored, label in provenance["labels"].get(f"{kind}s", {}).items():
        if label == name:
            raise ValueError(f"{source}: {name!r} is a display name; ask for the {kind} {stored!r}")
    raise ValueError(f"{source}: {unknown_name(kind, name, valid)}")


def kept_names(
    folder: Path, provenance: dict[str, Any], results: pd.DataFrame, selection: Selection
) -> Kept:
    """What `selection` keeps. A name that it asks for must have some results."""
    source, wanted = folder / RESULTS, {}
    for kind, valid in all_names(provenance, results).items():
        asked = selection.of(kind)
        for name in asked or []:
            _check_name(source, provenance, kind, name, valid)
        if kind == "method" and selection.control is not None:
            _check_name(source, provenance, kind, selection.control, list(results[kind].unique()))
        wanted[kind] = list(dict.fromkeys(asked or valid))
    rows, kept = selected_rows(results, wanted), {}
    for kind, names in wanted.items():
        present = set(rows[kind])
        if kind == "method" and present:
            present.update(references_of(provenance))
        kept[kind] = [name for name in names if name in present]
        for name in selection.of(kind) or []:
            if name not in present and (len(rows) or kind != "dataset"):
                raise ValueError(f"{source} has no value of the {kind} {name!r} in this selection")
    if selection.control not in (None, *kept["method"]):
        raise ValueError(
            f"{source}: the control {selection.control!r} is not among the selected methods "
            f"({', '.join(kept['method'])})"
        )
    return kept


def selected_rows(table: pd.DataFrame, kept: Kept) -> pd.DataFrame:
    """The rows of the kept names, in their order."""
    places = pd.DataFrame(index=table.index)
    for column in ("dataset", "method", "split", "measure"):
        if column in table:
            names = kept[column] if column in kept else table[column].unique()
            places[column] = table[column].map({name: i for i, name in enumerate(names)})
    return table.loc[places.dropna().sort_values(list(places), kind="stable").index]


def _only(mapping: Mapping[str, Any], names: list[str]) -> dict[str, Any]:
    return {name: mapping[name] for name in names if name in mapping}


def _entries(entries: list[Any], names: list[str]) -> list[Any]:
    """Those of a list's entries that have one of `names`. An entry may be a bare name."""
    named: dict[Any, Any] = {
        entry.get("name", entry.get("key")) if isinstance(entry, dict) else entry: entry
        for entry in entries
    }
    return list(_only(named, names).values())


def _has_lost_its_subject(
    folder: Path, section: Section, before: Outline, after: Outline, lost_datasets: set[str]
) -> bool:
    if section.subject and section.subject(before) and not section.subject(after):
        return True
    if section.computation and section.computation.reads_dataset:
        return set(read_table(folder, section.computation.tables[0])["dataset"]) <= lost_datasets
    return False


def selected_provenance(
    folder: Path, provenance: dict[str, Any], everything: Kept, kept: Kept
) -> dict[str, Any]:
    """The record of a study that ran only what is kept."""
    record = copy.deepcopy(provenance)
    config, labels = record["config"], record["labels"]
    for key, kind in (
        ("methods", "method"),
        ("scores_made_by", "method"),
        ("checksums", "dataset"),
        ("datasets", "dataset"),
    ):
        if key in record:
            record[key] = _only(record[key], kept[kind])
    record["measures"] = _entries(record["measures"], kept["measure"])
    for kind in _KINDS:
        key = f"{kind}s"
        if key in labels:
            labels[key] = _only(labels[key], kept[kind])
        if key in config and kept[kind] != everything[kind]:
            config[key] = _entries(config[key], kept[kind])
        if len(kept[kind]) < len(everything[kind]):
            # An excerpt of an excerpt still counts from the whole study.
            record.setdefault("excerpt", {}).setdefault(key, everything[kind])
            # It speaks of the whole study.
            config.pop("summary", None)
    before, after = outline_of(provenance), outline_of(record)
    lost_datasets = set(everything["dataset"]) - set(kept["dataset"])
    for section in sections_of(before):
        if section.optional and _has_lost_its_subject(
            folder, section, before, after, lost_datasets
        ):
            record["sections"].remove(section.name)
    if "sections" in config:
        config["sections"] = record["sections"]
    return record
