"""Figures of the synthetic study."""

import pandas as pd
from matplotlib.figure import Figure

from limo.paper.reported import paper_name
from limo.paper.synthetic import TRIANGLES
from limo.paper.variants import VARIANTS
from limo.report.figures.style import INK, SERIES, add_legend, method_looks, new_figure


def triangles(points: pd.DataFrame) -> Figure:
    """Our points, in one colour for each set of labels, under the paper's regions."""
    labels = points.columns.drop(["x1", "x2"])
    sets = points[labels].apply(lambda row: ", ".join(labels[row == 1]), axis=1)
    figure, looks = new_figure(3.2), method_looks(sorted(sets.unique()))
    axes = figure.subplots()
    for name, chosen in points.groupby(sets):
        axes.plot(chosen["x1"], chosen["x2"], markersize=2.6, mew=0, **looks[name]._asdict())
    axes.set(xlabel="x1", ylabel="x2", xticks=[-1, 0, 1], yticks=[-1, 0, 1], aspect=1)
    axes.plot([-1, 1], [[-1, 1], [1, -1]], color=INK, linewidth=0.7)
    for region, (x1, x2) in TRIANGLES.items():
        box = {"facecolor": "white", "edgecolor": INK, "linewidth": 0.5, "boxstyle": "round"}
        axes.text(0.62 * x1, 0.62 * x2, ", ".join(region), ha="center", va="center", bbox=box)
    add_legend(figure, looks)
    return figure


def synthetic_margins(margins: pd.DataFrame) -> Figure:
    figure, looks = new_figure(3.1), method_looks(list(VARIANTS.values()))
    lines = {
        paper_name(method): look._replace(linestyle=series.linestyle)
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
