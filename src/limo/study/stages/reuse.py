"""Take a finished study's rows in place of training and evaluating."""

from typing import Any

import pandas as pd

from limo.analysis.derived import derivable, with_derived
from limo.store.archive import Reader, writing
from limo.store.provenance import load_provenance, table_name
from limo.store.tables import LABEL_COUNTS, check_unedited, label_counts, read_table
from limo.study.jobs.report_tasks import ReuseResults


def _taken(task: ReuseResults, name: str) -> pd.DataFrame:
    table = read_table(task.report, table_name(name))
    kept = table["dataset"].isin(task.splits) & table["method"].isin(task.methods)
    if "measure" not in table:
        return table[kept]
    sources = derivable(task.measures, set(table["measure"]))
    table = with_derived(table[kept], sources, label_counts(task.report))
    return table[table["measure"].isin(task.measures)]


def _check_whole(task: ReuseResults, results: pd.DataFrame) -> None:
    counts = results.groupby(["dataset", "method"]).size()
    described = load_provenance(task.report)["methods"]
    ranked = [name for name in task.methods if not described[name]["entry"].get("true_labels")]
    for dataset, splits in task.splits.items():
        expected = len(Reader(splits, "splits")["test"]) * len(task.measures)
        for method in ranked:
            if (found := counts.get((dataset, method), 0)) != expected:
                raise ValueError(
                    f"{task.tables['results']} has {found} values of {method} on {dataset}, not "
                    f"{expected}. Set `retrain: true` to train it"
                )


def _label_rows(labels: pd.DataFrame) -> list[dict[str, Any]]:
    """As the evaluation gives them: each count is a list over the labels."""
    run = ["dataset", "method", "measure"]
    return [
        dict(zip(run, key, strict=True)) | own[LABEL_COUNTS].dropna(axis=1).to_dict("list")
        for key, own in labels.groupby(run, sort=False)
    ]


def run(task: ReuseResults) -> None:
    check_unedited(task.report)
    tables = {name: _taken(task, name) for name in task.tables}
    _check_whole(task, tables["results"])
    rows = {name: table.to_dict("records") for name, table in tables.items()}
    with writing(task.evaluation, "evaluation") as writer:
        writer.meta["tables"] = rows | {"labels": _label_rows(tables["labels"])}
