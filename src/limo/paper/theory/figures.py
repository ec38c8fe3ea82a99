"""Figures of the theory's experiments."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, NullLocator

from limo.measures.records import EFFECTIVENESS, THRESHOLDED
from limo.report.figures.style import INK, SERIES, add_legend, new_figure
from limo.report.text.wording import family_title, title


def micro_auc_curve(curve: pd.DataFrame) -> Figure:
    curve = curve.replace("normal cuts", "normal thresholds")
    figure = new_figure(1.8)
    axes = figure.subplots()
    looks = dict(zip(curve["distribution"].unique(), SERIES, strict=False))
    for distribution, points in curve.groupby("distribution", sort=False):
        error = points["std"] / np.sqrt(points["repeats"])
        look = looks[distribution]._asdict()
        axes.errorbar(points["rows"], points["mean"], error, elinewidth=0.6, markersize=3, **look)
    axes.axhline(1, color=INK, linewidth=0.5)
    axes.set(xscale="log", xlabel="rows", ylabel=title("micro_auc"))
    axes.set_xticks(curve["rows"].unique(), map(str, curve["rows"].unique()))
    axes.xaxis.set_minor_locator(NullLocator())
    axes.grid(axis="y")
    add_legend(figure, looks)
    return figure


def threshold_shifts(shifts: pd.DataFrame) -> Figure:
    figure = new_figure(3.8)
    grid = figure.subplots(len(THRESHOLDED), len(EFFECTIVENESS), sharex=True, sharey="row")
    looks = dict(zip(shifts["threshold"].unique(), SERIES, strict=True))
    for (key, kind, family), line in shifts.groupby(["measure", "effectiveness", "threshold"]):
        axes = grid[THRESHOLDED.index(key), EFFECTIVENESS.index(kind)]
        axes.plot(line["shift"], line["value"], markersize=2, **looks[family]._asdict())
        axes.grid(True, axis="y")
    for axes, kind in zip(grid[0], EFFECTIVENESS, strict=True):
        axes.set_title(kind)
        axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))
    for axes, key in zip(grid[:, 0], THRESHOLDED, strict=True):
        axes.set_ylabel(title(key))
        axes.yaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
    figure.supxlabel("positions that each threshold is moved")
    add_legend(figure, {family_title(family): look for family, look in looks.items()})
    return figure
