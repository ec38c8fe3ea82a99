"""Means over splits, and average ranks over datasets."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from limo.measures.records import find_measure

#: Means that agree to this many decimals tie, so that the order of a sum never decides a rank.
TIE_DECIMALS = 12


def direction(measure: str) -> int:
    """1 if a higher value of `measure` is better, else -1."""
    return 1 if find_measure(measure).higher_is_better else -1


def measures_in(table: pd.DataFrame) -> list[str]:
    """The measures that `table` holds, in its order."""
    return list(table["measure"].unique())


def summarise(results: pd.DataFrame) -> pd.DataFrame:
    """The mean and sample standard deviation over splits, for every dataset, method and measure.

    A split on which no method has a value is left out. A method that lacks a split which another
    has gets NaN, as means over different splits cannot be compared. A method that has no rows
    at all for a measure gets none here, and so is left out of that measure.
    """
    cell = ["dataset", "method", "measure"]
    repeated = results[results.duplicated([*cell, "split"])]
    if len(repeated):
        first = repeated.iloc[0][[*cell, "split"]].to_dict()
        raise ValueError(f"the results hold more than one value for {first}")
    defined = results.astype({"value": float})
    defined = defined[np.isfinite(defined["value"])]
    splits = defined.groupby(["dataset", "measure"])["split"].transform("nunique")
    complete = defined[defined.groupby(cell)["split"].transform("size") == splits]
    grid = pd.MultiIndex.from_product(
        [results["dataset"].unique(), results["method"].unique(), measures_in(results)], names=cell
    )
    entered = pd.MultiIndex.from_frame(results[["method", "measure"]].drop_duplicates())
    grid = grid[grid.droplevel("dataset").isin(entered)]
    return complete.groupby(cell)["value"].agg(["mean", "std"]).reindex(grid).reset_index()


def absent_methods(table: pd.DataFrame, methods: Iterable[str]) -> dict[str, list[str]]:
    """Those of `methods` that have no row for some of the table's measures, and these measures."""
    entered, keys = set(zip(table["method"], table["measure"], strict=True)), measures_in(table)
    lacking = {method: [key for key in keys if (method, key) not in entered] for method in methods}
    return {method: lacked for method, lacked in lacking.items() if lacked}


def merit_matrix(summary: pd.DataFrame, measure: str) -> pd.DataFrame:
    """Datasets × methods means of `measure`, in the summary's order; NaN where missing.

    They are signed so that higher is better, and rounded so that ties are equal.
    """
    # A report asks for hundreds of these, and `pivot` takes three times as long.
    is_own = (summary["measure"] == measure).to_numpy()
    rows, datasets = summary["dataset"].factorize()
    columns, methods = summary["method"][is_own].factorize()
    means = np.full((len(datasets), len(methods)), np.nan)
    means[rows[is_own], columns] = summary["mean"].to_numpy(float)[is_own]
    merits = (direction(measure) * means).round(TIE_DECIMALS)
    return pd.DataFrame(merits, datasets.rename("dataset"), methods.rename("method"))


def dataset_ranks(summary: pd.DataFrame, measure: str) -> pd.DataFrame:
    """Each method's rank (1 is best) on the datasets where every method has a mean."""
    return merit_matrix(summary, measure).dropna().rank(axis=1, ascending=False)


def average_ranks(summary: pd.DataFrame) -> pd.DataFrame:
    """Each method's rank by its mean, averaged over datasets. Ties share the mean rank.

    A dataset on which any method lacks a measure is left out of that measure for all methods.
    """
    rows = [
        (measure, method, rank)
        for measure in measures_in(summary)
        for method, rank in dataset_ranks(summary, measure).mean().items()
    ]
    return pd.DataFrame(rows, columns=["measure", "method", "average_rank"])


def measures_of_all(ranks: pd.DataFrame) -> list[str]:
    """The measures that no method is left out of."""
    n_methods = ranks.groupby("measure", sort=False)["method"].size()
    return list(n_methods.index[n_methods == ranks["method"].nunique()])


def mean_ranks(ranks: pd.DataFrame) -> pd.Series:
    """Each method's mean over `measures_of_all`: a rank among fewer methods is lower by itself."""
    comparable = ranks["average_rank"].where(ranks["measure"].isin(measures_of_all(ranks)))
    return comparable.groupby(ranks["method"], sort=False).mean().round(TIE_DECIMALS)


def best_rank_counts(ranks: pd.DataFrame) -> pd.DataFrame:
    """On how many measures each method has the best average rank, alone and shared.

    A measure that only one method has counts for none.
    """
    rank = ranks["average_rank"].round(TIE_DECIMALS)
    by_measure = rank.groupby(ranks["measure"])
    best = (rank == by_measure.transform("min")) & (by_measure.transform("size") > 1)
    alone = best & (best.groupby(ranks["measure"]).transform("sum") == 1)
    marked = ranks.assign(alone=alone, shared=best & ~alone)
    counts = marked.groupby("method", sort=False)[["alone", "shared"]].sum()
    return counts.assign(mean_rank=mean_ranks(ranks)).reset_index()
