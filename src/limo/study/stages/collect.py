"""Gather the evaluations into a study's result tables, with where they came from."""

import json
from pathlib import Path
from typing import Any

import pandas as pd

from limo._csv import write_csv
from limo._files import write_text
from limo.measures.records import MEASURES
from limo.study.archive import Reader
from limo.study.job import Job
from limo.study.provenance import environment

_RUN = ["dataset", "method", "split"]
_VALUES = [*_RUN, "measure", "value", "threshold", "left_out"]
_COLUMNS = {
    "results": _VALUES,
    "calibrated": _VALUES,
    "families": _VALUES,
    "margins": [*_RUN, "part", "label_share", "instance_share"],
    "fits": [*_RUN, "fit_seconds", "duality_gap", "warnings"],
    "tuning": [*_RUN, "measure", "candidate", "validation_value"],
}


def _table(name: str, evaluations: list[dict[str, Any]]) -> pd.DataFrame:
    rows: list[dict[str, Any]] = []
    order = list(MEASURES)
    for tables in evaluations:
        rows += sorted(
            tables.get(name, []),
            key=lambda row: (row["split"], order.index(row.get("measure", order[0]))),
        )
    return pd.DataFrame(rows, columns=_COLUMNS[name])


def _describe(entry: dict[str, Any], data: Reader, splits: Reader) -> dict[str, Any]:
    (n_rows, n_features, n_labels), test = data.meta["shape"], splits["test"]
    return {
        "dataset": entry["name"],
        "rows": n_rows,
        "features": n_features,
        "labels": n_labels,
        "cardinality": data.meta["cardinality"],
        "density": data.meta["cardinality"] / n_labels,
        "splits": len(test),
        "split_kind": splits.meta["kind"],
        "test_share": float(test.mean()),
        "in_catalog": entry["in_catalog"],
        "citation": entry["citation"],
        "notes": "; ".join(data.meta["notes"]),
    }


def run(job: Job) -> None:
    targets = {path.stem: path for path in job.outputs}
    paths = [path for path in job.inputs if path.parent.parent.parent.name == "evaluation"]
    evaluations = [Reader(path, "evaluation").meta["tables"] for path in paths]
    for name in _COLUMNS:
        write_csv(targets[name], _table(name, evaluations))
    described, checksums = [], {}
    for entry in job.spec["datasets"]:
        data, splits = Reader(Path(entry["data"]), "data"), Reader(Path(entry["splits"]), "splits")
        described.append(_describe(entry, data, splits))
        checksums[entry["name"]] = data.meta["checksums"] | splits.meta["checksums"]
    write_csv(targets["datasets"], pd.DataFrame(described))
    provenance = {"format_version": 1, **job.spec["study"], "checksums": checksums, **environment()}
    write_text(targets["provenance"], json.dumps(provenance, indent=2, ensure_ascii=False) + "\n")
