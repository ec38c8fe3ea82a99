"""Average ranks, and critical-difference diagrams."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from limo.analysis.ranks import TIE_DECIMALS, measures_in
from limo.analysis.significance import ALPHA, critical_difference
from limo.report.figures.style import INK, Look, add_legend, new_figure, wrapped
from limo.report.grouping import Grouping
from limo.report.wording import capitalised, title

_ROW_INCHES = 0.215


def _tie_offsets(ranks: pd.DataFrame) -> pd.Series:
    """Separate tied methods vertically, so that no marker hides another."""
    tied = ranks.groupby(["measure", ranks["average_rank"].round(TIE_DECIMALS)])["method"]
    size = tied.transform("size")
    return (tied.cumcount() - (size - 1) / 2) * np.minimum(0.36, 0.7 / np.maximum(size - 1, 1))


def _draw_group(
    axes: Axes, ranks: pd.DataFrame, keys: list[str], looks: Mapping[str, Look]
) -> None:
    import seaborn as sns

    ranked = ranks[ranks["measure"].isin(keys)].dropna()
    if len(ranked):
        sns.scatterplot(
            ranked.assign(row=ranked["measure"].map(keys.index) + _tie_offsets(ranked)),
            x="average_rank",
            y="row",
            hue="method",
            style="method",
            palette={method: look.color for method, look in looks.items()},
            markers={method: look.marker for method, look in looks.items()},
            s=27,
            linewidth=0.3,
            legend=False,
            ax=axes,
        )
    for row, key in enumerate(keys):
        axes.axhspan(row - 0.44, row + 0.44, color="#f3f5f8", linewidth=0, zorder=0)
        if key not in set(ranked["measure"]):
            axes.text(1, row, "n/a", va="center")
    axes.set(xlabel="", ylabel="", ylim=(len(keys) - 0.5, -0.5))
    axes.set_yticks(range(len(keys)), map(title, keys))
    axes.tick_params(length=0, labelsize=7)
    axes.grid(axis="x", color="#d5dae1")
    axes.spines[:].set_visible(False)


def average_ranks(ranks: pd.DataFrame, grouping: Grouping, looks: Mapping[str, Look]) -> Figure:
    groups = grouping.groups(measures_in(ranks))
    sizes = [len(keys) for keys in groups.values()]
    figure = new_figure(0.35 + _ROW_INCHES * sum(sizes) + 0.19 * len(groups))
    panels = figure.subplots(len(groups), sharex=True, height_ratios=sizes, squeeze=False)[:, 0]
    for axes, (group, keys) in zip(panels, groups.items(), strict=True):
        _draw_group(axes, ranks, keys, looks)
        axes.set_title(capitalised(grouping.titles[group]), loc="left", fontweight="bold")
    panels[-1].set(xlim=(0.7, len(looks) + 0.3), xlabel="average rank (1 is best)")
    panels[-1].xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    add_legend(figure, looks)
    return figure


def critical_difference_diagram(
    ranks: pd.DataFrame, measure: str, looks: Mapping[str, Look]
) -> Figure:
    """Nemenyi's test on datasets × methods `ranks`."""
    import scikit_posthocs

    n_datasets, n_methods = ranks.shape
    labels = {method: wrapped(method, 14) for method in ranks.columns}
    label_lines = 1 + max(label.count("\n") for label in labels.values())
    figure = new_figure(0.65 + n_methods * (0.07 + 0.09 * label_lines))
    axes = figure.subplots()
    average = ranks.mean()
    artists = scikit_posthocs.critical_difference_diagram(
        average,
        scikit_posthocs.posthoc_nemenyi_friedman(ranks),
        alpha=ALPHA,
        ax=axes,
        color_palette={method: look.color for method, look in looks.items()},
        label_fmt_left="{label}",
        label_fmt_right="{label}",
        marker_props={"s": 14, "clip_on": False},
        elbow_props={"linewidth": 0.9},
        crossbar_props={"color": INK, "linewidth": 1.8, "marker": "|", "markersize": 3},
    )
    # Elbows run to the ends of the rank axis, so that labels stand outside it at any spread.
    ends = {"right": 0.8, "left": n_methods + 0.2}
    for label, elbow in zip(artists["labels"], artists["elbows"], strict=True):
        method, end = label.get_text(), ends[label.get_horizontalalignment()]
        elbow.set_xdata([end, *elbow.get_xdata()[1:]])
        label.set(text=f" {labels[method]} ({average[method]:.2f}) ", color=INK, x=end)
    axes.set_xlim(*ends.values())
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.spines["top"].set_visible(True)
    axes.set_ylim(top=0)
    gap = critical_difference(n_methods, n_datasets)
    figure.suptitle(f"{capitalised(title(measure))}: {n_datasets} datasets, CD = {gap:.2f}", size=7)
    return figure
