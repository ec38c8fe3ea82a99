"""The paper's dot plots, with its values above ours on each measure."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from limo.paper.reported import WORST, paper_name
from limo.paper.variants import METHODS
from limo.report.figures.ranks import draw_measure_rows, tie_offsets
from limo.report.figures.style import Look, add_legend, method_looks, new_figure

#: Where each side's markers stand in a measure's row, which is 1 high.
_LANES = {"paper": -0.21, "ours": 0.21}
#: A figure of few measures gets taller rows, in which its markers can be told apart.
_ROW_INCHES, _LEAST_INCHES = 0.36, 3.2
# A marker's width as a share of the axis, and how far apart markers stand that would overlap.
_MARKER_SHARE, _TIE_STEP = 0.02, 0.13


def _look(method: str) -> Look:
    """A variant has one colour and marker. It is hollow with the threshold `-t`."""
    variant = method.removesuffix("-t(x)").removesuffix("-t")
    look = method_looks(list(METHODS))[variant]
    return look._replace(fillstyle="none") if method.endswith("-t") else look


def _draw_row(axes: Axes, row: int, cells: pd.DataFrame, span: float, size: float) -> None:
    offsets = cells[list(_LANES)].apply(tie_offsets, width=_MARKER_SHARE * span, step=_TIE_STEP)
    heights = row + offsets + pd.Series(_LANES)
    for method, values in cells.iterrows():
        look = _look(method)
        points = values[list(_LANES)].to_list(), heights.loc[method].to_list()
        axes.plot(*points, color=look.color, linewidth=0.5, alpha=0.6)
        axes.plot(*points, markersize=size, markeredgewidth=size / 6, zorder=3, **look._asdict())


def _dot_plot(
    cells: pd.DataFrame, ticks: list[float], label: str, lane_names: Mapping[tuple[str, str], str]
) -> Figure:
    rows = dict(iter(cells.set_index("method").groupby("measure", sort=False)))
    height = max(_ROW_INCHES * len(rows), _LEAST_INCHES)
    figure, span = new_figure(0.5 + height), ticks[-1] - ticks[0]
    axes = figure.subplots()
    for row, of_measure in enumerate(rows.values()):
        _draw_row(axes, row, of_measure, span, size=min(6.5, 10.5 * height / len(rows)))
    draw_measure_rows(axes, list(rows))
    axes.set(xticks=ticks, xlabel=label)
    axes.set_xlim(ticks[0] - 0.04 * span, ticks[-1] + 0.04 * span)
    axes.tick_params(labeltop=True)
    lanes = axes.secondary_yaxis("right")
    lanes.set_yticks(
        np.add.outer(range(len(rows)), list(_LANES.values())).ravel(),
        [lane_names.get((key, side), side) for key in rows for side in _LANES],
    )
    lanes.tick_params(length=0, labelsize=6)
    lanes.spines[:].set_visible(False)
    looks = {paper_name(method): _look(method) for method in cells["method"].unique()}
    add_legend(figure, looks, most_columns=3)
    return figure


def average_ranks(figure_4: pd.DataFrame, our_lane: str) -> Figure:
    names = {(key, "ours"): our_lane for key in figure_4["measure"]}
    return _dot_plot(figure_4, [*range(1, len(METHODS) + 1)], "average rank (1 is best)", names)


def relative_values(cells: pd.DataFrame) -> Figure:
    """Figure 2 or 3. Each side's worst absolute value stands beside its markers."""
    is_worst = cells["method"] == WORST
    worst = cells[is_worst].set_index("measure")[list(_LANES)].stack()
    names = {(key, side): f"{side}: {value:.3f}" for (key, side), value in worst.items()}
    label = "relative value (0 is worst, 1 is best)"
    figure = _dot_plot(cells[~is_worst], [0, 0.25, 0.5, 0.75, 1], label, names)
    figure.axes[0].text(1.03, 1, "worst value", size=6, transform=figure.axes[0].transAxes)
    return figure
