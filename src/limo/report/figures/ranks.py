"""Average ranks, and critical-difference diagrams."""

import math
from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from limo.analysis.ranks import measures_in
from limo.analysis.significance import ALPHA, control_difference, critical_difference
from limo.report.figures.style import GRID, INK, Look, add_legend, new_figure, wrapped
from limo.report.results.grouping import Grouping
from limo.report.text.wording import capitalised, title

_ROW_INCHES = 0.215
# The height that each further tied method needs in its row.
_TIE_INCHES = 0.07
# Half a marker's width, as a share of the rank axis.
_MARKER_SHARE = 0.015


def _near_ties(values: pd.Series, width: float) -> pd.Series:
    """In rising order, a number for each run of values that lie less than `width` apart."""
    return (~(values.sort_values(kind="stable").diff() < width)).cumsum()


def tie_offsets(values: pd.Series, width: float, step: float, room: float = math.inf) -> pd.Series:
    """Heights that put near ties a `step` apart, or closer if they would need more than `room`."""
    runs = _near_ties(values, width)
    tied = runs.groupby(runs)
    gaps = tied.transform("size") - 1
    offsets = (tied.cumcount() - gaps / 2) * np.minimum(step, room / np.maximum(gaps, 1))
    return offsets.reindex(values.index)


def draw_measure_rows(axes: Axes, keys: list[str]) -> None:
    """A grey band for each measure, from the top down."""
    for row in range(len(keys)):
        axes.axhspan(row - 0.44, row + 0.44, color="#f3f5f8", linewidth=0, zorder=0)
    axes.set_ylim(len(keys) - 0.5, -0.5)
    axes.set_yticks(range(len(keys)), map(title, keys))
    axes.tick_params(length=0, labelsize=7)
    axes.grid(axis="x", color="#d5dae1")
    axes.spines[:].set_visible(False)


def _draw_group(
    axes: Axes, ranks: pd.DataFrame, keys: list[str], looks: Mapping[str, Look]
) -> None:
    for method, own in ranks[ranks["measure"].isin(keys)].dropna().groupby("method", sort=False):
        heights = own["measure"].map(keys.index) + own["offset"]
        look = looks[method]._asdict()
        axes.plot(own["average_rank"], heights, markersize=5.2, mew=0.3, mec="white", **look)
    for row, key in enumerate(keys):
        if key not in set(ranks.dropna()["measure"]):
            axes.text(1, row, "n/a", va="center")
    draw_measure_rows(axes, keys)


def average_ranks(ranks: pd.DataFrame, grouping: Grouping, looks: Mapping[str, Look]) -> Figure:
    groups = grouping.groups(measures_in(ranks))
    sizes = [len(keys) for keys in groups.values()]
    by_measure, width = ranks.groupby("measure")["average_rank"], _MARKER_SHARE * len(looks)
    ranks = ranks.assign(offset=by_measure.transform(tie_offsets, width, step=0.36, room=0.7))
    most_tied = by_measure.apply(_near_ties, width).groupby("measure").value_counts().max()
    row_inches = max(_ROW_INCHES, _TIE_INCHES * (most_tied - 1))
    figure = new_figure(0.35 + row_inches * sum(sizes) + 0.19 * len(groups))
    panels = figure.subplots(len(groups), sharex=True, height_ratios=sizes, squeeze=False)[:, 0]
    for axes, (group, keys) in zip(panels, groups.items(), strict=True):
        _draw_group(axes, ranks, keys, looks)
        axes.set_title(capitalised(grouping.titles[group]), loc="left", fontweight="bold")
    panels[-1].set(xlim=(0.7, len(looks) + 0.3), xlabel="average rank (1 is best)")
    panels[-1].xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    add_legend(figure, looks)
    return figure


def _draw_ruler(axes: Axes, gap: float) -> None:
    """A line as long as the critical difference, from rank 1."""
    axes.plot([1, 1 + gap], [0, 0], color=INK, linewidth=0.9, marker="|", clip_on=False)
    axes.text(1 + gap / 2, 0.2, f"CD = {gap:.2f}", ha="center", va="bottom", size=6.5)
    axes.set_ylim(-0.2, 1.2)
    axes.set_axis_off()


def critical_difference_diagram(
    ranks: pd.DataFrame, measure: str, looks: Mapping[str, Look], control: str | None = None
) -> Figure:
    """Nemenyi's test on datasets × methods `ranks`, or Bonferroni–Dunn's against a `control`."""
    import scikit_posthocs

    n_datasets, n_methods = ranks.shape
    labels = {method: wrapped(method, 14) for method in ranks.columns}
    label_lines = 1 + max(label.count("\n") for label in labels.values())
    height = 0.45 + n_methods * (0.07 + 0.09 * label_lines)
    figure = new_figure(0.4 + height)
    grid = figure.add_gridspec(2, height_ratios=[0.17, height - 0.2])
    axes, ruler = figure.add_subplot(grid[1]), figure.add_subplot(grid[0])
    average = ranks.mean()
    if control is None:
        gap = critical_difference(n_methods, n_datasets)
        p_values = scikit_posthocs.posthoc_nemenyi_friedman(ranks)
    else:
        gap = control_difference(n_methods, n_datasets)
        # Rivals are not tested against each other, so no bar may join them.
        p_values = pd.DataFrame(np.eye(n_methods), ranks.columns, ranks.columns)
    artists = scikit_posthocs.critical_difference_diagram(
        average,
        p_values,
        alpha=ALPHA,
        ax=axes,
        color_palette={method: looks[method].color for method in ranks.columns},
        label_fmt_left="{label}",
        label_fmt_right="{label}",
        marker_props={"visible": False},
        elbow_props={"linewidth": 0.9},
        crossbar_props={"color": INK, "linewidth": 1.8, "marker": "|", "markersize": 3},
    )
    if control is not None:
        reach = np.clip([average[control] - gap, average[control] + gap], 1, n_methods)
        axes.plot(reach, [0, 0], color=INK, linewidth=3, solid_capstyle="butt", clip_on=False)
        axes.axvspan(*reach, color=GRID, linewidth=0, zorder=0)
    # Elbows run to the ends of the rank axis, so that labels stand outside it at any spread.
    ends = {"right": 0.8, "left": max(n_methods, 1 + gap) + 0.2}
    depths = []
    for label, elbow in zip(artists["labels"], artists["elbows"], strict=True):
        method, side = label.get_text(), label.get_horizontalalignment()
        # Each method has its marker at a depth of its own, so tied ones cannot hide each other.
        rank, depth = average[method], label.get_position()[1] - (0.5 if side == "left" else 0)
        elbow.set_data([ends[side], rank, rank], [depth, depth, 0])
        # Where stems coincide, the shorter lies on top, and a part of each shows.
        elbow.set_zorder(1 - 1 / depth)
        axes.plot(rank, depth, markersize=4, zorder=4, clip_on=False, **looks[method]._asdict())
        label.set(text=f" {labels[method]} ({rank:.2f}) ", color=INK, position=(ends[side], depth))
        if method == control:
            label.set_fontweight("bold")
        depths.append(depth)
    ticks = MaxNLocator(integer=True).tick_values(1, n_methods)
    axes.set_xticks([tick for tick in ticks if 1 <= tick <= n_methods])
    axes.set(xlim=tuple(ends.values()), ylim=(min(depths) - 0.5, 0))
    axes.spines["top"].set_visible(True)
    _draw_ruler(ruler, gap)
    ruler.set_xlim(axes.get_xlim())
    figure.suptitle(wrapped(f"{capitalised(title(measure))}: {n_datasets} datasets", 55), size=7)
    return figure
