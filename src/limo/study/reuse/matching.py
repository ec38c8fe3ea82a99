"""Which results of a finished study a new one can take, and why not the others."""

import json
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from limo.datasets.catalog import remote_file
from limo.datasets.weak import TRUE_LABELS
from limo.measures.records import built_in_measure
from limo.report.text.wording import listed
from limo.store.hashes import sha256
from limo.study.config import DatasetEntry, MeasureEntry, StudyConfig
from limo.study.reuse.finished import FinishedStudy
from limo.study.reuse.recipes import dataset_recipe, measure_recipe, method_recipe
from limo.study.sources import Source
from limo.study.variants import Point
from limo.training.entry import MethodEntry


@dataclass
class Reuse:
    finished: FinishedStudy
    #: The datasets whose splits are taken.
    datasets: list[str] = field(default_factory=list)
    #: The methods whose results are taken, on each of those datasets.
    methods: list[str] = field(default_factory=list)
    #: Sentences on what the finished study has, and is trained all the same.
    refusals: list[str] = field(default_factory=list)

    def takes(self, dataset: str, method: str) -> bool:
        return dataset in self.datasets and method in self.methods

    def takes_point(self, config: StudyConfig, entry: DatasetEntry, point: Point) -> bool:
        """For a dataset and a method that it takes."""
        if point.kind == TRUE_LABELS:
            return True
        record = self.finished.provenance
        ours, theirs = config.sweep, record["config"].get("sweep", {})
        if not (ours and ours.varies_labels and _ranks_alike(record, config)):
            return False
        return (
            not theirs.get("methods")
            and ours.parameter == theirs.get("parameter")
            and point.kind in ("", *theirs.get("kinds", [entry.training_labels.kind]))
            and point.setting in map(str, theirs["values"])
        )

    def refuse(self, fault: str, what: str) -> None:
        study = self.finished.provenance["study"]
        self.refusals.append(f"Not reused from {study}, as {fault}: {what}.")

    def origins(self) -> list[dict[str, Any]]:
        """For the provenance: each study that made some results, with its methods' datasets."""
        runs: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        for method in self.methods:
            for dataset in self.datasets:
                runs[json.dumps(self.finished.origin_of(dataset, method))][method].append(dataset)
        return [json.loads(origin) | {"runs": dict(own)} for origin, own in runs.items()]


def _as_stored(value: Any) -> Any:
    return json.loads(json.dumps(value, default=str))


def _checksums(entry: DatasetEntry, source: Source) -> list[str]:
    files = [*source.parts, *source.label_files, *filter(None, [source.weak_file])]
    if entry.path:
        return [sha256(file) for file in files]
    return [remote_file(entry.name, file.name).sha256 for file in files]


def _dataset_fault(
    entry: DatasetEntry, source: Source, config: StudyConfig, record: dict[str, Any]
) -> str | None:
    ours, theirs = _as_stored(dataset_recipe(entry, source, config)), record["datasets"][entry.name]
    checksums = _checksums(entry, source)
    # A file of the authors' splits comes after the data's files.
    if checksums != list(record["checksums"][entry.name].values())[: len(checksums)]:
        return "its files have other checksums"
    if ours["reading"].get("training_labels") != theirs["reading"].get("training_labels"):
        return "it has other training labels"
    if ours["reading"] != theirs["reading"]:
        return "its files are read with other options"
    if not ours["splits"] or ours["splits"] != theirs["splits"]:
        return "it is split in another way"
    return "the study has another seed" if config.seed != record["seed"] else None


def _measure_fault(config: StudyConfig, record: dict[str, Any]) -> str | None:
    if config.zero_division != record["zero_division"]:
        return "0/0 counts as another value there"
    revisions = {measure["key"]: measure.get("revision") for measure in record["measures"]}
    for wanted in config.measures:
        # If its values follow from those of another measure, that is the one to check.
        known = built_in_measure(wanted.name)
        source = known.normalises if known and wanted.name not in revisions else None
        entry = MeasureEntry(name=source) if source and source in revisions else wanted
        if entry.name not in revisions:
            return f"it has no values of {entry.name}"
        if entry.function:
            return f"the code of {entry.name} cannot be checked"
        if measure_recipe(entry)["revision"] != revisions[entry.name]:
            return f"the definition of {entry.name} has changed"
    return None


def _ranks_alike(record: dict[str, Any], config: StudyConfig) -> bool:
    """The table of a sweep and of the references holds only the thresholds that rank."""
    return config.ranking == record["config"].get("ranking", "protocol")


def _method_fault(
    entry: MethodEntry, config: StudyConfig, has_own_code: bool, record: dict[str, Any]
) -> str | None:
    if has_own_code or entry.scores:
        return "its code or its scores are your own"
    if entry.true_labels and not _ranks_alike(record, config):
        return "that study has another `ranking`"
    is_same = _as_stored(method_recipe(entry, config)) == record["methods"][entry.name]["entry"]
    return None if is_same else "its settings differ"


def match(
    finished: FinishedStudy,
    config: StudyConfig,
    sources: Mapping[str, Source],
    with_own_code: set[str],
) -> Reuse:
    """`sources` and `with_own_code` go by the names of datasets and of methods."""
    record, reuse = finished.provenance, Reuse(finished)
    faults: dict[str, list[str]] = defaultdict(list)
    for dataset in config.datasets:
        if dataset.name not in record["checksums"]:
            faults["it is not in that study"].append(dataset.name)
        elif fault := _dataset_fault(dataset, sources[dataset.name], config, record):
            faults[fault].append(dataset.name)
        else:
            reuse.datasets.append(dataset.name)
    if config.retrain:
        return reuse
    if fault := _measure_fault(config, record):
        reuse.refusals = [f"No result of {record['study']} is reused, as {fault}."]
        return reuse
    for method in config.methods:
        if method.name not in record["methods"]:
            continue
        if fault := _method_fault(method, config, method.name in with_own_code, record):
            faults[fault].append(method.name)
        else:
            reuse.methods.append(method.name)
    for fault, names in faults.items():
        reuse.refuse(fault, listed(names))
    return reuse
