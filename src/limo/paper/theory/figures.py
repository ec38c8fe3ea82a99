"""Micro-AUC against the number of rows."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator

from limo.report.figures.style import INK, SERIES, add_legend, new_figure
from limo.report.text.wording import title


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
