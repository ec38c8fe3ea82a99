"""Means by measure and by dataset, under each method's threshold rule."""

import pandas as pd

from limo.analysis.ranks import measures_in
from limo.measures.records import find_measure
from limo.report.blocks import Block, Caution, Cell, Chapter, Choice, Table
from limo.report.cells import dataset_table, measure_table, number
from limo.report.folder import StudyFolder
from limo.report.wording import (
    capitalised,
    counted,
    directed,
    family_title,
    file_stems,
    listed,
    title,
)


def missing_cells(summary: pd.DataFrame) -> list[Block]:
    """A caution that names every missing mean, if there is one."""
    gaps: dict[tuple[str, str], list[str]] = {}
    n_measures = summary["measure"].nunique()
    missing = summary[summary["mean"].isna()]
    for (dataset, method), keys in missing.groupby(["dataset", "method"], sort=False)["measure"]:
        lacking = "every measure" if len(keys) == n_measures else listed(map(title, keys))
        gaps.setdefault((dataset, lacking), []).append(method)
    if not gaps:
        return []
    where = "; ".join(
        f"{lacking} of {listed(methods)} on {dataset}"
        for (dataset, lacking), methods in gaps.items()
    )
    return [
        Caution(
            f"Missing, and shown as n/a: {where}. A mean is missing if the method lacks a split "
            "that another has, or if no split has a value. That dataset is then left out of that "
            "measure's ranks, for every method."
        )
    ]


def _undefined_splits(study: StudyFolder) -> list[Block]:
    defined = study.results.dropna(subset="value").groupby(["dataset", "measure"], sort=False)
    short = [
        f"{title(measure)} on {dataset} ({n_splits} of {study.facts.at[dataset, 'splits']})"
        for (dataset, measure), n_splits in defined["split"].nunique().items()
        if n_splits < study.facts.at[dataset, "splits"]
    ]
    sentence = "Some means rest on fewer splits, as no method has a value on the others"
    return [Caution(f"{sentence}: {listed(short)}.")] if short else []


def _left_out(study: StudyFolder) -> list[Block]:
    means = study.results.groupby(["dataset", "measure"], sort=False)["left_out"].mean()
    keys = study.grouping.ordered(measures_in(means[means > 0].reset_index()))
    if not keys:
        return []
    table = Table(
        "left_out",
        "Test rows and labels on which a measure is undefined",
        "Mean count per split: of labels with one class for macro-AUC, and otherwise of rows. They "
        "are left out of that measure's mean.",
        ["Dataset", *map(title, keys)],
        [
            [Cell(dataset), *(number(means.get((dataset, key)), ".1f") for key in keys)]
            for dataset in study.datasets
        ],
        means.reset_index(),
        folded=True,
    )
    return [table]


def _threshold_rules(study: StudyFolder) -> list[Block]:
    keys = [key for key in study.ordered_measures if find_measure(key).thresholded]
    if not keys:
        return []
    used = study.results.loc[study.results["measure"].isin(keys)]
    rules = used[["method", "measure", "threshold"]].drop_duplicates()
    named = rules.groupby(["method", "measure"])["threshold"].agg(", ".join).map(family_title)
    table = Table(
        "threshold_rules",
        "How each method's scores become predictions",
        "Own is the method's own decision rule. The others are thresholds fitted on training rows.",
        ["Method", *map(title, keys)],
        [
            [Cell(method), *(Cell(named.get((method, key), "n/a")) for key in keys)]
            for method in study.methods
        ],
        rules,
        folded=True,
    )
    return [table]


def by_measure(
    study: StudyFolder, prefix: str, suffix: str, summary: pd.DataFrame, ranks: pd.DataFrame
) -> Choice:
    options: dict[str, list[Block]] = {}
    for key in study.grouping.ordered(measures_in(summary)):
        heading = capitalised(directed(key)) + suffix
        options[title(key)] = [measure_table(f"{prefix}_{key}", heading, summary, ranks, key)]
    return Choice("Measure", options)


def results(study: StudyFolder) -> Chapter:
    stems = file_stems(study.datasets)
    by_dataset: dict[str, list[Block]] = {
        dataset: [
            dataset_table(
                f"dataset_{stems[dataset]}", f"Results on {dataset}", cells, study.grouping
            )
        ]
        for dataset, cells in study.summary.groupby("dataset", sort=False)
    }
    blocks = [
        *missing_cells(study.summary),
        *_undefined_splits(study),
        by_measure(study, "measure", "", study.summary, study.ranks),
        Choice("Dataset", by_dataset),
        *_threshold_rules(study),
        *_left_out(study),
    ]
    n_missing = int(study.summary["mean"].isna().sum())
    finding = (
        f"Missing: {counted(n_missing, 'mean')} of {len(study.summary)}. A dataset with a missing "
        "mean is left out of that measure's ranks; the results name each one."
    )
    return Chapter("Results", blocks, [finding] if n_missing else [])
