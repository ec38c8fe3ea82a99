"""A finished study's report folder, as far as planning needs it. This reads no table."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from limo.store.provenance import load_provenance, table_file, table_name
from limo.study.paths import SHIPPED_STUDIES, check_no_braces, local_path, shipped_report
from limo.training.inheritance import COSMETIC_KEYS

#: The tables whose rows are always taken over.
TABLES = ("results", "calibrated", "families", "margins", "fits", "tuning", "labels")


@dataclass(frozen=True)
class FinishedStudy:
    folder: Path
    provenance: dict[str, Any]

    def table(self, name: str) -> Path:
        return table_file(self.folder, table_name(name))

    def origin_of(self, dataset: str, method: str) -> dict[str, str]:
        """The study, version and hardware that made a result, which it may have reused itself."""
        for earlier in self.provenance["reused"]:
            if dataset in earlier["runs"].get(method, []):
                return {key: value for key, value in earlier.items() if key != "runs"}
        return {
            "study": self.provenance["study"],
            "version": self.provenance["versions"]["limo"],
            "hardware": self.provenance["hardware"],
        }


def find_finished(reuse: str, config_folder: Path) -> FinishedStudy:
    """The study that a config's `reuse` names: one that comes with limo, or a report folder."""
    folder = local_path(shipped_report(reuse) if reuse in SHIPPED_STUDIES else reuse, config_folder)
    source = folder / "provenance.json"
    check_no_braces(folder)
    if not source.is_file():
        raise ValueError(
            f"{folder} is not a report folder: it has no {source.name}. "
            f"The studies that come with limo are: {', '.join(SHIPPED_STUDIES)}"
        )
    finished = FinishedStudy(folder, load_provenance(folder))
    if "datasets" not in finished.provenance or not finished.table("splits").is_file():
        raise ValueError(f"{folder} does not record its splits: run that study again")
    for name in TABLES:
        if not finished.table(name).is_file():
            raise ValueError(f"{finished.table(name)} is missing")
    return finished


def _with_its_splits(entry: Any, finished: FinishedStudy) -> Any:
    entry = {"name": entry} if isinstance(entry, str) else entry
    if not isinstance(entry, Mapping) or "splits" in entry:
        return entry
    known = finished.provenance["datasets"].get(str(entry.get("name")).lower())
    return {**entry, "splits": known["splits"]} if known and known["splits"] else entry


def _as_it_was(entry: Any, finished: FinishedStudy, study_keys: set[str]) -> Any:
    """A built-in method that is only named, with the settings that it had in the finished study."""
    given = {"name": entry} if isinstance(entry, str) else entry
    if not isinstance(given, Mapping) or not given.keys() <= COSMETIC_KEYS - {"base"}:
        return entry
    then = finished.provenance["methods"].get(str(given.get("name")))
    if not (then and then["builtin"]):
        return entry
    # Thresholds on training scores are not brought back.
    left_out = {"out_of_fold", *(["preprocessing"] if then["entry"]["preprocessing_grid"] else [])}
    left_out |= study_keys & {"seeds"}
    keys = {key: value for key, value in then["entry"].items() if key not in left_out}
    keys = {key: value for key, value in keys.items() if value not in (None, [], {})}
    return keys | {key: then[key] for key in ("description", "designed_on")} | dict(given)


def with_defaults_of(finished: FinishedStudy, given: Mapping[str, Any]) -> dict[str, Any]:
    """The config `given`, where each key that it leaves out is as in the finished study."""
    record = finished.provenance
    defaults = {
        "seed": record["seed"],
        "zero_division": record["zero_division"],
        "ranking": record["config"].get("ranking", "protocol"),
        # Only a built-in measure has a revision. The user's own need their files.
        "measures": [measure["key"] for measure in record["measures"] if measure.get("revision")],
        "datasets": [
            name for name in record["checksums"] if record["datasets"][name]["in_catalog"]
        ],
    }
    if given["reuse"] in SHIPPED_STUDIES:
        # A benchmark is its labels too. Any other study may be reused just for its splits.
        defaults |= {
            key: record["config"][key] for key in {"training_labels", "sweep"} & {*record["config"]}
        }
    if "measures" not in given:
        ranked_by = record["config"].get("rank_by", [])
        defaults["rank_by"] = [key for key in ranked_by if key in defaults["measures"]]
    config = defaults | dict(given)
    if isinstance(weak := given.get("training_labels"), Mapping) and set(weak) == {"clean_share"}:
        config["training_labels"] = {**defaults.get("training_labels", {}), **weak}
    if "splits" not in given:
        datasets = config["datasets"]
        listed = datasets if isinstance(datasets, list | tuple) else [datasets]
        config["datasets"] = [_with_its_splits(entry, finished) for entry in listed]
    if isinstance(config.get("methods"), list | tuple) and not config.get("retrain"):
        config["methods"] = [_as_it_was(entry, finished, set(given)) for entry in config["methods"]]
    return config
