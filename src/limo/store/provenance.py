"""A report folder's `provenance.json`, and where its tables are. None of this needs pandas."""

import json
from pathlib import Path
from typing import Any

from limo.measures import records

#: Of `provenance.json`, and of the tables beside it.
FORMAT_VERSION = 2
# Up to version 1, these had their thresholds fitted on training scores by default.
_ON_TRAINING_SCORES = (
    *("limo.LIMO", "limo.LIMO.for_measure", "limo.LIMOCV", "limo.RankSVM"),
    *("limo.LogisticRelevance", "limo.BinaryRelevance", "limo.LabelPrior"),
)
_TYPES: dict[str, type] = {
    **dict.fromkeys(("study", "control", "hardware"), str),
    **dict.fromkeys(("methods", "config", "checksums", "versions"), dict),
    **dict.fromkeys(("seed", "commit"), object),
    "sections": list,
}


def table_name(name: str) -> str:
    """The table's path in a report folder."""
    return "results.csv" if name == "results" else f"data/{name}.csv"


def table_file(folder: Path, name: str) -> Path:
    """The table at the path `name`, or its compressed copy if the folder has only that."""
    plain, compressed = folder / name, folder / f"{name}.gz"
    return compressed if compressed.is_file() and not plain.is_file() else plain


def _from_first_release(record: dict[str, Any]) -> dict[str, Any]:
    """`record` with the keys that limo 0.1.0 did not write."""
    lacking: dict[str, Any] = {
        "measures": [],
        "zero_division": 0,
        "labels": {"methods": {}, "datasets": {}},
        "reused": [],
        "not_reused": [],
        "scores_made_by": {},
    }
    # That release noted a method's entry only in the config, and without these defaults.
    defaults = {"preprocessing": [{"estimator": "max_abs"}], "inner_folds": 3}
    entries = {entry.get("name"): defaults | entry for entry in record["config"].get("methods", [])}
    for name, method in record["methods"].items():
        credit = {"outside": False, "designed_on": [], "parameters": None}
        for key, value in (credit | {"entry": entries.get(name, {})}).items():
            method.setdefault(key, value)
    return record | {key: value for key, value in lacking.items() if key not in record}


def _from_version_1(record: dict[str, Any]) -> dict[str, Any]:
    """`record` with the defaults of its time spelled out, as they have changed."""
    record = _from_first_release(record)
    for recipe in record.get("datasets", {}).values():
        if recipe["splits"]:
            recipe["splits"]["group_duplicates"] = False
    for entry in (method["entry"] for method in record["methods"].values()):
        is_plain = not any(map(entry.get, ("grid", "preprocessing_grid", "out_of_fold")))
        is_linear = entry.get("estimator") in _ON_TRAINING_SCORES
        if is_plain and is_linear and not entry.get("params", {}).get("estimator"):
            entry["out_of_fold"] = False
    return record | {"format_version": FORMAT_VERSION}


def load_provenance(folder: Path) -> dict[str, Any]:
    """A folder's `provenance.json`, as this release would have written it."""
    source = folder / "provenance.json"
    if not folder.is_dir():
        raise ValueError(f"{folder} is not a folder. A report is in reports/, beside its config")
    if not source.is_file():
        raise ValueError(f"{folder} is not a report folder: it has no {source.name}")
    try:
        record = json.loads(source.read_bytes())
    except ValueError as error:
        raise ValueError(f"{source} is not valid JSON: {error}") from None
    version = record.get("format_version") if isinstance(record, dict) else None
    if version not in (1, FORMAT_VERSION):
        raise ValueError(
            f"{source} has format version {version}, but this release reads up to version "
            f"{FORMAT_VERSION}: upgrade limo, or run the study again"
        )
    for key, kind in _TYPES.items():
        if key not in record or not isinstance(record[key], kind):
            raise ValueError(f"{source} has no valid {key!r}")
    return _from_version_1(record) if version == 1 else record


def read_provenance(folder: Path) -> dict[str, Any]:
    """`load_provenance`, after which `find_measure` knows the study's own measures."""
    record = load_provenance(folder)
    try:
        for entry in record["measures"]:
            key, title, direction = entry["key"], entry["title"], entry["higher_is_better"]
            records.declare(records.Measure(key, title, direction, input=entry["input"]))
    except (KeyError, TypeError):
        needed = "key, title, higher_is_better and input"
        raise ValueError(
            f"{folder / 'provenance.json'}: each of 'measures' needs {needed}"
        ) from None
    return record
