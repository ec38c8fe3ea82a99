"""Gather the evaluations into a study's result tables, with where they came from."""

import json
from copy import deepcopy
from pathlib import Path
from typing import Any

import pandas as pd

from limo._csv import write_csv
from limo._files import write_text
from limo.store.archive import Reader
from limo.store.origins import origin_of
from limo.store.provenance import FORMAT_VERSION
from limo.store.split_table import split_table
from limo.store.tables import LABEL_COUNTS
from limo.store.written import replacing
from limo.study.environment import environment
from limo.study.jobs.report_tasks import Collect

_RUN = ["dataset", "method", "split"]
_VALUES = [*_RUN, "measure", "value", "threshold", "left_out"]
_COLUMNS = {
    "results": _VALUES,
    "calibrated": _VALUES,
    "families": _VALUES,
    "margins": [*_RUN, "part", "label_share", "instance_share"],
    "fits": [*_RUN, "fit_seconds", "duality_gap", "warnings", "threshold_scores"],
    "validation": [*_RUN, "candidate", "parameters", "measure", "value"],
    "tuning": [*_RUN, "measure", "candidate", "validation_value"],
}
# No choice is made from these again, and with six digits the tables are half the size.
_VALIDATION_VALUES = {"validation": "value", "tuning": "validation_value"}
_LABEL_COLUMNS = ["dataset", "method", "measure", "label", *LABEL_COUNTS]


def _in_order(task: Collect, rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """As the config lists datasets, methods and measures."""
    datasets = {name: place for place, name in enumerate(task.credits)}
    methods = {name: place for place, name in enumerate(task.description["methods"])}
    measures = {entry["key"]: place for place, entry in enumerate(task.description["measures"])}

    def place(row: dict[str, Any]) -> tuple[int, ...]:
        within_run = row.get("split", 0), measures.get(row.get("measure"), 0)
        return datasets[row["dataset"]], methods[row["method"]], *within_run

    return sorted(rows, key=place)


def _describe(name: str, credit: dict[str, Any], data: Reader, splits: Reader) -> dict[str, Any]:
    (n_rows, n_features, n_labels), test = data.meta["shape"], splits["test"]
    unknown = data.get("unknown")
    return {
        "dataset": name,
        "rows": n_rows,
        "features": n_features + len(data.meta["text_names"]),
        "labels": n_labels,
        "cardinality": data.meta["cardinality"],
        "density": data.meta["cardinality"] / n_labels,
        "splits": len(test),
        "split_kind": splits.meta["kind"],
        "test_share": float(test.mean()),
        **credit,
        "notes": "; ".join(data.meta["notes"]),
        "unlabelled_share": float((~data["Y"].any(axis=1)).mean()),
        "unknown_test_cells": 0 if unknown is None else int(unknown[test.any(axis=0)].sum()),
        "copies": splits.meta["copies"],
        "test_copies": splits.meta["test_copies"],
    }


def _scores_made_by(paths: list[Path]) -> dict[str, list[dict[str, str]]]:
    """For each method, the versions that trained it. Its jobs may have run at different times."""
    versions: dict[str, list[dict[str, str]]] = {}
    for path in paths:
        origin, meta = origin_of(path), Reader(path, "scores").meta
        method, outside = meta["method"], meta.get("outside")
        if origin and not outside and origin.made_by not in versions.setdefault(method, []):
            versions[method].append(origin.made_by)
    return versions


def _accepted(task: Collect) -> dict[str, list[str]]:
    """For each change that `--touch` accepted, the results that are older than it."""
    results = {
        path: f"the scores of {Reader(path, 'scores').meta['method']}" for path in task.scores
    }
    results |= dict.fromkeys(task.data.values(), "the parsed data")
    results |= dict.fromkeys(task.splits.values(), "the splits")
    results |= dict.fromkeys(task.evaluations, "the evaluation")
    accepted: dict[str, list[str]] = {}
    for path, result in results.items():
        origin = origin_of(path)
        for change in origin.accepted if origin else ():
            if result not in accepted.setdefault(change, []):
                accepted[change].append(result)
    return accepted


def _described(task: Collect) -> dict[str, Any]:
    """The study's description, with the parameters that each method was trained with."""
    description = deepcopy(task.description)
    for path in task.scores:
        meta = Reader(path, "scores").meta
        if "parameters" in meta:
            description["methods"][meta["method"]]["parameters"] = meta["parameters"]
    return description


def _label_table(rows: list[dict[str, Any]], names: dict[str, list[str]]) -> pd.DataFrame:
    """Each label's counts, summed over the splits."""
    splits = [pd.DataFrame(row).assign(number=lambda labels: labels.index) for row in rows]
    if not splits:
        return pd.DataFrame(columns=_LABEL_COLUMNS)
    counts = pd.concat(splits).reindex(columns=[*_LABEL_COLUMNS, "number"])
    labels = counts.groupby(["dataset", "method", "measure", "number"], sort=False)
    totals = labels[LABEL_COUNTS].sum(min_count=1).astype("Int64").reset_index()
    totals["label"] = [names[row.dataset][row.number] for row in totals.itertuples()]
    return totals[_LABEL_COLUMNS]


def _with_shared_thresholds(tables: dict[str, list[dict[str, Any]]]) -> list[dict[str, Any]]:
    of_scores = [row for row in tables.get("results", []) if row["threshold"] == "none"]
    return of_scores + tables.get("calibrated", [])


def _point_rows(
    point: dict[str, Any], meta: dict[str, Any], *, is_shared: bool
) -> list[dict[str, Any]]:
    """The values of a point of the sweep, from the evaluation that holds them."""
    place = {key: point[key] for key in ("dataset", "method")}
    value = {"kind": point["kind"] or "none", "setting": point["setting"]}
    if point["is_reused"]:
        return [row for row in meta["tables"]["sweep"] if (place | value).items() <= row.items()]
    tables = meta["variants"][point["variant"]] if point["variant"] else meta["tables"]
    found = _with_shared_thresholds(tables) if is_shared else tables.get("results", [])
    return [row | value for row in found if place.items() <= row.items()]


def _sweep_table(task: Collect, tables: dict[str, list[dict[str, Any]]]) -> pd.DataFrame:
    """The values at each point, under the thresholds by which the study ranks."""
    is_shared = task.description["config"].get("ranking") == "like_for_like"
    # As in the report, own thresholds stay if shared ones would leave a method with no value.
    ranked = {row["method"] for row in _with_shared_thresholds(tables)}
    is_shared &= ranked == {row["method"] for row in tables["results"]}
    stored = [Reader(path, "evaluation").meta for path in task.sweep_evaluations]
    rows = [
        row
        for point in task.sweep
        for row in _point_rows(point, stored[point["evaluation"]], is_shared=is_shared)
    ]
    return pd.DataFrame(
        _in_order(task, rows), columns=[*_RUN, "measure", "kind", "setting", "value"]
    )


def _write(task: Collect, folder: Path) -> None:
    files = {name: folder / path.relative_to(task.report) for name, path in task.tables.items()}
    evaluations = [Reader(path, "evaluation").meta["tables"] for path in task.evaluations]
    rows = {
        name: _in_order(task, [row for tables in evaluations for row in tables.get(name, [])])
        for name in (*_COLUMNS, "labels")
    }
    for name, columns in _COLUMNS.items():
        has_seeds = any("seed_std" in row for row in rows[name])
        table = pd.DataFrame(rows[name], columns=columns + ["seed_std"] * has_seeds)
        if column := _VALIDATION_VALUES.get(name):
            table[column] = table[column].astype(float).map("{:.6g}".format).astype(float)
        write_csv(files[name], table)
    described, test_rows, checksums, label_names = [], [], {}, {}
    for name, credit in task.credits.items():
        data = Reader(task.data[name], "data")
        splits = Reader(task.splits[name], "splits")
        described.append(_describe(name, credit, data, splits))
        checksums[name] = data.meta["checksums"] | splits.meta["checksums"]
        test_rows.append(split_table(name, splits["test"]))
        label_names[name] = data.meta["label_names"]
    write_csv(files["labels"], _label_table(rows["labels"], label_names))
    write_csv(files["sweep"], _sweep_table(task, rows))
    write_csv(files["splits"], pd.concat(test_rows))
    write_csv(files["datasets"], pd.DataFrame(described))
    provenance = {
        "format_version": FORMAT_VERSION,
        **_described(task),
        "checksums": checksums,
        **environment(),
        "scores_made_by": _scores_made_by(task.scores),
    }
    if accepted := _accepted(task):
        provenance["accepted"] = accepted
    text = json.dumps(provenance, indent=2, ensure_ascii=False)
    write_text(folder / task.provenance.relative_to(task.report), text + "\n")


def run(task: Collect) -> None:
    with replacing(task.report, task.part) as target:
        _write(task, target)
