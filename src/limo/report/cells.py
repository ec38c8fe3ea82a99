"""Numbers as table cells, and the kinds of table that several sections share."""

import math
from collections.abc import Iterable
from dataclasses import replace

import pandas as pd

from limo.analysis.ranks import TIE_DECIMALS, direction, measures_in
from limo.analysis.significance import ALPHA
from limo.measures.records import find_measure
from limo.report.blocks import Cell, Table
from limo.report.grouping import Grouping
from limo.report.wording import DIRECTIONS, directed, title

MISSING = Cell("n/a", math.nan)
MEANS_NOTE = (
    "Mean ± standard deviation over splits (the mean alone for one split). Bold marks the best "
    "mean before rounding, not a significant lead."
)


def text(value: object) -> Cell:
    return Cell("" if pd.isna(value) else str(value))


def number(value: float, spec: str = ".3f", *, bold: bool = False) -> Cell:
    if pd.isna(value):
        return MISSING
    shown = format(value, spec).replace("inf", "∞")
    return Cell(_with_minus_sign(shown), float(value), bold=bool(bold))


def _with_minus_sign(shown: str) -> str:
    return f"−{shown[1:]}" if shown.startswith("-") else shown


def count(value: float) -> Cell:
    return number(value, ",.0f")


def p_value(value: float) -> Cell:
    if value < 0.001:
        return Cell("<0.001", value, bold=True)
    return number(value, bold=value < ALPHA)


def decimals_for(values: Iterable[float]) -> int:
    """Three decimals, with one more for small values and fewer for large ones."""
    largest = max((abs(value) for value in values if not math.isnan(value)), default=1.0)
    return 4 if largest < 0.1 else 3 if largest < 10 else 2 if largest < 100 else 1


def mean_cell(mean: float, std: float, decimals: int, *, bold: bool = False) -> Cell:
    cell = number(mean, f".{decimals}f", bold=bold)
    return cell if pd.isna(mean) or pd.isna(std) else replace(cell, spread=f"{std:.{decimals}f}")


def _best_of(merits: pd.Series) -> list[bool]:
    merits = merits.astype(float).round(TIE_DECIMALS)
    return list((merits == merits.max()) & (merits.count() > 1))


def mean_cells(contenders: pd.DataFrame, measure: str) -> list[Cell]:
    """A cell for each row's `mean` and `std`, with the best in bold."""
    decimals = decimals_for(contenders["mean"])
    best = _best_of(direction(measure) * contenders["mean"])
    return [
        mean_cell(mean, std, decimals, bold=bold)
        for mean, std, bold in zip(contenders["mean"], contenders["std"], best, strict=True)
    ]


def rank_cells(ranks: pd.DataFrame, measure: str) -> list[Cell]:
    """Each method's average rank on `measure`, tinted more the better it is."""
    values = ranks.loc[ranks["measure"] == measure, "average_rank"]
    shades = ((len(values) - values) / max(len(values) - 1, 1)).fillna(0) ** 2
    return [
        replace(number(value, ".2f", bold=bold), shade=shade)
        for value, bold, shade in zip(values, _best_of(-values), shades, strict=True)
    ]


def rank_table(name: str, heading: str, ranks: pd.DataFrame, grouping: Grouping) -> Table:
    """Measures × methods average ranks."""
    note = (
        "Methods are ranked by their mean on each dataset, and the ranks averaged. 1 is best, and "
        "ties share the mean rank."
    )
    header, keys = ["Measure"], grouping.ordered(measures_in(ranks))
    labels = {key: [Cell(title(key))] for key in keys}
    if grouping.column:
        note += f" {grouping.column} is {grouping.explanation}."
        header.append(grouping.column)
        for key in keys:
            labels[key].append(Cell(grouping.group_of(key)))
    rows = [[*labels[key], *rank_cells(ranks, key)] for key in keys]
    return Table(name, heading, note, [*header, *ranks["method"].unique()], rows, ranks)


def measure_table(
    name: str, heading: str, summary: pd.DataFrame, ranks: pd.DataFrame, measure: str
) -> Table:
    """Datasets × methods means of one measure, above the average ranks."""
    cells = summary[summary["measure"] == measure]
    better = "Higher" if find_measure(measure).higher_is_better else "Lower"
    return Table(
        name,
        heading,
        f"{better} is better. {MEANS_NOTE}",
        ["Dataset", *cells["method"].unique()],
        [
            [Cell(dataset), *mean_cells(contenders, measure)]
            for dataset, contenders in cells.groupby("dataset", sort=False)
        ],
        cells,
        footer=[[Cell("average rank"), *rank_cells(ranks, measure)]],
    )


def dataset_table(name: str, heading: str, cells: pd.DataFrame, grouping: Grouping) -> Table:
    """Measures × methods means, from one dataset's part of a summary."""
    return Table(
        name,
        heading,
        f"{DIRECTIONS} {MEANS_NOTE}",
        ["Measure", *cells["method"].unique()],
        [
            [Cell(directed(key)), *mean_cells(cells[cells["measure"] == key], key)]
            for key in grouping.ordered(measures_in(cells))
        ],
        cells,
    )
