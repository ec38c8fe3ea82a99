"""What changed between two report folders."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from limo.analysis.ranks import average_ranks, direction
from limo.analysis.resampled import corrected_t_test
from limo.analysis.significance import ALPHA
from limo.report.results.folder import StudyFolder
from limo.report.text.weak import labels_phrase
from limo.report.text.wording import counted, listed
from limo.store.provenance import table_file
from limo.store.tables import RESULTS, RUN_TABLES, read_runs

MAX_NAMES, MAX_ROWS = 10, 60
_CELL = ["dataset", "method", "measure"]
# Means, ranks and tests follow from these. Fit times differ from run to run.
_COMPARED = (
    (RESULTS, "value"),
    ("data/calibrated.csv", "value"),
    ("data/families.csv", "value"),
    ("data/sweep.csv", "value"),
    ("data/margins.csv", "label_share"),
    ("data/margins.csv", "instance_share"),
    ("data/tuning.csv", "validation_value"),
    ("data/validation.csv", "value"),
)
Pair = Sequence[StudyFolder]


@dataclass(frozen=True)
class Comparison:
    same: bool
    #: What changed and where, and then the verdict.
    lines: list[str]


def _side_by_side(tables: Sequence[pd.DataFrame], keys: Sequence[str], column: str) -> pd.DataFrame:
    """The `keys`, the values `before` and `after`, their `gap`, and where they are `found`.

    Two undefined values are the same. The gap between a defined and an undefined one is infinite.
    """
    left, right = (
        table[list(keys)].astype(object).assign(**{side: table[column].astype(float)})
        for side, table in zip(("before", "after"), tables, strict=True)
    )
    cells = left.drop_duplicates(keys).merge(
        right.drop_duplicates(keys), "outer", indicator="found"
    )
    before, after = cells["before"], cells["after"]
    is_equal = (before == after) | (before.isna() & after.isna())
    return cells.assign(gap=(before - after).abs().fillna(np.inf).mask(is_equal, 0.0))


def _listing(heading: str, table: pd.DataFrame, size: pd.Series) -> list[str]:
    """The rows of `table`, or as many as fit of those with the largest `size`."""
    if table.empty:
        return []
    shown = table.loc[size.fillna(0).nlargest(MAX_ROWS).index].sort_index()
    more = f"and {len(table) - len(shown):,} more, none of them clearer"
    return [heading, shown.to_string(index=False), *[more] * (len(shown) < len(table)), ""]


def _with_other_splits(studies: Pair, *, common: bool) -> list[str]:
    """The datasets whose splits differ between the reports, so that they cannot be paired."""
    left, right = (study.stored_data("splits") for study in studies)
    both = left.merge(right, "inner" if common else "outer", on=["dataset", "split"])
    is_other = both["test_rows_x"] != both["test_rows_y"]
    shared = set(left["dataset"]) & set(right["dataset"])
    return [name for name in both.loc[is_other, "dataset"].unique() if name in shared]


def _mean_row(
    studies: Pair, cell: tuple[str, str, str], runs: pd.DataFrame, unpaired: list[str]
) -> dict[str, Any]:
    """The two means of one dataset, method and measure, from the values of their splits."""
    (dataset, _, measure), first = cell, studies[0]
    repeated = first.stored.table(first.repeated_splits).query("dataset == @dataset")
    paired = runs[~runs["split"].isin(repeated["split"]) & (dataset not in unpaired)]
    differences = (paired["after"] - paired["before"]).to_numpy()
    test = corrected_t_test(differences, first.test_shares[first.shown.dataset(dataset)])
    before, after = runs["before"].mean(), runs["after"].mean()
    change = "better" if direction(measure) * test.effect > 0 else "worse"
    return dict(zip(_CELL, cell, strict=True)) | {
        "before": f"{before:.4f}",
        "after": f"{after:.4f}",
        "difference": f"{after - before:+.4f}",
        "95% interval": "n/a" if math.isnan(test.low) else f"{test.low:+.4f} to {test.high:+.4f}",
        "clearly": change if test.p_value < ALPHA else "",
        "clarity": 1 - test.p_value,
    }


def _changed_means(studies: Pair, tolerance: float, *, common: bool) -> list[str]:
    results = [study.stored.table(study.results) for study in studies]
    runs = _side_by_side(results, [*_CELL, "split"], "value")
    runs = runs[runs["found"] == "both"] if common else runs
    in_both = runs.loc[runs["found"] == "both", _CELL].drop_duplicates()
    changed = runs.loc[runs["gap"] > tolerance, _CELL].drop_duplicates().merge(in_both)
    runs = runs.dropna(subset=["before", "after"], how="all").merge(changed)
    if runs.empty:
        return []
    unpaired = _with_other_splits(studies, common=common)
    table = pd.DataFrame(
        _mean_row(studies, cell, own, unpaired) for cell, own in runs.groupby(_CELL)
    )
    views = " before, and with ".join(dict.fromkeys(study.view.name for study in studies))
    heading = f"Means that changed, with {views}:"
    if unpaired:
        heading += (
            f"\nThe reports have other splits of {listed(unpaired)}. That alone changes a mean, "
            "and allows no interval."
        )
    weak = [labels_phrase(study) or "training labels: the true ones" for study in studies]
    if weak[0] != weak[1]:
        heading += f"\nBefore, {weak[0]}. After, {weak[1]}."
    return _listing(heading, table, table.pop("clarity"))


def _changed_ranks(studies: Pair) -> list[str]:
    summaries = [study.stored.table(study.summary) for study in studies]
    common = summaries[0][_CELL].merge(summaries[1][_CELL])
    ranks = [average_ranks(common.merge(summary)) for summary in summaries]
    cells = _side_by_side(ranks, ["measure", "method"], "average_rank").query("gap > 1e-9")
    heading = "Average ranks that changed, among the methods and datasets of both (1 is best):"
    table = cells[["measure", "method", "before", "after"]].round(2)
    return _listing(heading, table, cells["gap"]) or ["No average rank changed.", ""]


def _names(cells: pd.DataFrame) -> str:
    """The datasets, methods and measures of some cells."""
    parts = []
    for kind in cells.columns.intersection(_CELL):
        names = list(cells[kind].unique())
        more = f" and {len(names) - MAX_NAMES} more" if len(names) > MAX_NAMES else ""
        parts.append(f"{kind} {', '.join(names[:MAX_NAMES])}{more}")
    return "; ".join(parts)


def _describe(place: str, cells: pd.DataFrame, studies: Pair, tolerance: float) -> list[str]:
    lines, shared = [], cells[cells["found"] == "both"]
    if len(differing := shared[shared["gap"] > tolerance]):
        lines.append(
            f"{place}: different in {len(differing):,} of {counted(len(shared), 'value')}, by at "
            f"most {differing['gap'].max():.3g} ({_names(differing)})"
        )
    for found, study in zip(("left_only", "right_only"), studies, strict=True):
        if len(alone := cells[cells["found"] == found]):
            lines.append(
                f"{place}: {counted(len(alone), 'value')} only in {study.path} ({_names(alone)})"
            )
    return lines


def compare_folders(
    first: str | Path, second: str | Path, tolerance: float = 0.0, *, common: bool = False
) -> Comparison:
    """Compare every split's values. With `common`, one that only one folder has is ignored."""
    if not 0 <= tolerance < math.inf:
        raise ValueError(f"the tolerance must be a finite number of at least 0, not {tolerance}")
    studies = [StudyFolder(first), StudyFolder(second)]
    tables = [read_runs(study.path, study.provenance) for study in studies]
    details, n_values, n_same = [], 0, 0
    for name, column in _COMPARED:
        # An older release did not write an optional table, which says nothing about its values.
        if not all(table_file(study.path, name).is_file() for study in studies):
            continue
        cells = _side_by_side([own[name] for own in tables], RUN_TABLES[name].keys, column)
        cells = cells[cells["found"] == "both"] if common else cells
        if name == RESULTS and cells.empty:
            raise ValueError(f"{Path(first, name)} and {Path(second, name)} share no result")
        details += _describe(
            name if column == "value" else f"{name}, {column}", cells, studies, tolerance
        )
        n_values += len(cells)
        n_same += ((cells["found"] == "both") & (cells["gap"] <= tolerance)).sum()
    values, is_same = counted(n_values, "value"), n_same == n_values
    verdict = f"The reports differ in {n_values - n_same:,} of {values}."
    if is_same:
        within = f" to within {tolerance:g}" if tolerance else ""
        verdict = f"The reports agree{within} on all {values}{' that both have' * common}."
    # Each report stores the values under both kinds of thresholds, and shows one of them.
    if is_same and studies[0].view.name == studies[1].view.name:
        return Comparison(True, [verdict])
    means = _changed_means(studies, tolerance, common=common)
    return Comparison(is_same, [*means, *_changed_ranks(studies), *details, verdict])
