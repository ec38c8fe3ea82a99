"""Numbers as table cells."""

import math
from collections.abc import Iterable
from dataclasses import replace

import pandas as pd

from limo.analysis.ranks import TIE_DECIMALS, direction
from limo.analysis.significance import ALPHA
from limo.report.blocks import Cell

MISSING = Cell("n/a", math.nan)
ABSENT = Cell("–", math.nan)
ABSENT_NOTE = (
    "A dash means that the method is left out of that measure, as it has no values for it."
)
MEANS_NOTE = (
    "Mean ± standard deviation over splits (the mean alone for one split). Bold marks the best "
    "mean before rounding, not a significant lead."
)


def number(value: float, spec: str = ".3f", *, bold: bool = False) -> Cell:
    if pd.isna(value):
        return MISSING
    shown = format(value, spec).replace("inf", "∞").replace("-", "−")
    return Cell(shown, float(value), bold=bool(bold))


def numbers(values: Iterable[float], spec: str = ".3f") -> list[Cell]:
    return [number(value, spec) for value in values]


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
    if pd.isna(mean):
        return MISSING
    spread = "" if pd.isna(std) else f"{std:.{decimals}f}"
    return replace(number(mean, f".{decimals}f", bold=bold), spread=spread, std=float(std))


def seconds(value: float) -> Cell:
    cell = number(value, ".3f" if value < 1 else ".2f" if value < 10 else ",.1f")
    return replace(cell, direction=-1)


def _best_of(merits: pd.Series) -> list[bool]:
    merits = merits.astype(float).round(TIE_DECIMALS)
    return list((merits == merits.max()) & (merits.count() > 1))


def mean_cells(contenders: pd.DataFrame, measure: str, digits: int | None = None) -> list[Cell]:
    """A cell for each row's `mean` and `std`, and its `mark` if any, with the best in bold."""
    decimals = decimals_for(contenders["mean"]) if digits is None else digits
    better = direction(measure)
    best = _best_of(better * contenders["mean"])
    marks = contenders.get("mark", [None] * len(contenders))
    columns = zip(contenders["mean"], contenders["std"], best, marks, strict=True)
    return [
        replace(mean_cell(mean, std, decimals, bold=bold), mark=mark, direction=better)
        for mean, std, bold, mark in columns
    ]


def method_means(
    summary: pd.DataFrame, measure: str, methods: Iterable[str], digits: int | None
) -> list[Cell]:
    """Each method's mean on `measure`, from one dataset's part of a summary."""
    contenders = summary[summary["measure"] == measure]
    cells = dict(zip(contenders["method"], mean_cells(contenders, measure, digits), strict=True))
    return [cells.get(method, ABSENT) for method in methods]


def rank_cells(ranks: pd.DataFrame, measure: str, methods: Iterable[str]) -> list[Cell]:
    """Each method's average rank on `measure`."""
    values = ranks[ranks["measure"] == measure].set_index("method")["average_rank"]
    return tinted_ranks(values, methods)


def tinted_ranks(values: pd.Series, methods: Iterable[str]) -> list[Cell]:
    """Each method's rank in `values`, tinted more the better it is."""
    shades = ((len(values) - values) / max(len(values) - 1, 1)).fillna(0) ** 2
    cells = {}
    for method, bold in zip(values.index, _best_of(-values), strict=True):
        cell = number(values[method], ".2f", bold=bold)
        cells[method] = replace(cell, shade=shades[method], direction=-1)
    return [cells.get(method, ABSENT) for method in methods]
