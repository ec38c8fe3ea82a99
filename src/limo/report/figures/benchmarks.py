"""Fit time and margins, each against quality."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from limo.measures.records import INSTANCE_WISE, LABEL_WISE, MEASURES
from limo.report.figures.style import Look, add_legend, label_log_axis, new_figure
from limo.report.wording import by_margin, directed

# A fit faster than the clock's resolution still needs a place on a log axis.
_SHORTEST_SECONDS = 1e-4
_SHARES = {LABEL_WISE: "label_share", INSTANCE_WISE: "instance_share"}


def fit_time(fits: pd.DataFrame, ranks: pd.DataFrame, looks: Mapping[str, Look]) -> Figure:
    medians = fits.groupby(["dataset", "method"])["fit_seconds"].median().unstack()
    complete = medians.reindex(columns=list(looks)).dropna().clip(lower=_SHORTEST_SECONDS)
    seconds = np.exp(np.log(complete).mean()).dropna()
    quality = ranks.groupby("method")["average_rank"].mean()
    figure = new_figure(1.9)
    axes = figure.subplots()
    for method, taken in seconds.items():
        axes.plot(taken, quality[method], markersize=5.5, **looks[method]._asdict())
    axes.set(xscale="log", xlabel="seconds to fit one split", ylabel="mean rank (1 is best)")
    if len(seconds):
        axes.set_xlim(seconds.min() / 2, seconds.max() * 2)
    axes.set_ylim(len(looks) + 0.3, 0.7)
    axes.yaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    label_log_axis(axes.xaxis, axes.get_xlim())
    axes.grid()
    add_legend(figure, looks)
    return figure


def margin_shares(
    margins: pd.DataFrame, summary: pd.DataFrame, label_counts: pd.Series, looks: Mapping[str, Look]
) -> Figure:
    """Each measure against the share of positive margins of its kind, on one part of the rows."""
    shares = margins.groupby(["dataset", "method"])[list(_SHARES.values())].mean()
    points = summary.join(shares, on=["dataset", "method"], how="inner")
    groups = by_margin(MEASURES)
    keys = groups[LABEL_WISE] + groups[INSTANCE_WISE]
    figure = new_figure(3.5)
    for axes, key in zip(figure.subplots(3, 3).flat, keys, strict=True):
        margin = MEASURES[key].margin
        for method, runs in points[points["measure"] == key].groupby("method", sort=False):
            scale = runs["dataset"].map(label_counts) if key == "coverage" else 1
            axes.plot(
                runs[_SHARES[margin]],
                runs["mean"] / scale,
                markersize=3,
                markeredgewidth=0,
                alpha=0.85,
                **looks[method]._asdict(),
            )
        axes.set_title(directed(key), fontsize=6.5)
        axes.set_xlabel(margin, fontsize=6.5)
        axes.xaxis.set_major_locator(MaxNLocator(2, steps=[1, 2, 4, 5, 10]))
        axes.yaxis.set_major_locator(MaxNLocator(3, steps=[1, 2, 5, 10]))
        axes.xaxis.set_major_formatter("{x:g}")
        if not points[_SHARES[margin]].max() > 0:
            axes.set_xlim(-0.05, 1)
    rows = "training" if margins["part"].iloc[0] == "train" else "test"
    figure.supxlabel(f"share of positive margins on {rows} rows")
    add_legend(
        figure, {name: look for name, look in looks.items() if name in set(points["method"])}
    )
    return figure
