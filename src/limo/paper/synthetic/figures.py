"""Figures of the synthetic study."""

from collections.abc import Mapping

import pandas as pd
from matplotlib.figure import Figure

from limo.report.figures.style import INK, SERIES, Look, add_legend, new_figure


def synthetic_data(points: pd.DataFrame) -> Figure:
    figure = new_figure(3.3)
    grid = figure.subplots(2, 2, sharex=True, sharey=True)
    for axes, label in zip(grid.flat, points.columns.drop(["x1", "x2"]), strict=True):
        for value, color in enumerate(("#c9cfd8", SERIES[0].color)):
            chosen = points[points[label] == value]
            axes.plot(chosen["x1"], chosen["x2"], "o", color=color, markersize=1.6, mew=0)
        axes.set(title=label.replace("-", "−"), xticks=[-1, 0, 1], yticks=[-1, 0, 1], aspect=1)
        axes.set(xlabel="x1", ylabel="x2")
        axes.label_outer()
    return figure


def synthetic_margins(margins: pd.DataFrame, looks: Mapping[str, Look]) -> Figure:
    figure = new_figure(3.1)
    lines = {
        method: look._replace(linestyle=series.linestyle)
        for (method, look), series in zip(looks.items(), reversed(SERIES), strict=True)
    }
    kinds = margins.groupby("margin_kind", sort=False)
    for axes, (kind, of_kind) in zip(figure.subplots(len(kinds)), kinds, strict=True):
        axes.axvline(0, color=INK, linewidth=0.5)
        for method, curve in of_kind.groupby("method", sort=False):
            axes.plot(
                curve["margin"],
                curve["quantile"],
                drawstyle="steps-pre",
                markevery=(20, 40),
                markersize=3,
                **lines[method]._asdict(),
            )
        axes.set(xlabel=f"{kind} margin", ylabel="share at or below", yticks=[0, 0.5, 1])
        axes.grid(axis="y")
    add_legend(figure, lines)
    return figure
