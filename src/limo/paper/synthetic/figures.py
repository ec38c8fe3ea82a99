"""The synthetic data: the paper's Figure 1."""

import pandas as pd
from matplotlib.figure import Figure

from limo.paper.synthetic import TRIANGLES
from limo.report.figures.style import INK, add_legend, method_looks, new_figure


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
