"""The share of positive margins against the measures."""

from collections.abc import Mapping

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from limo.measures.records import INSTANCE_WISE, LABEL_WISE, MEASURES
from limo.paper.grouping import BY_MARGIN
from limo.report.figures.style import Look, add_legend, new_figure
from limo.report.wording import directed

_SHARES = {LABEL_WISE: "label_share", INSTANCE_WISE: "instance_share"}


def margin_shares(
    margins: pd.DataFrame, summary: pd.DataFrame, label_counts: pd.Series, looks: Mapping[str, Look]
) -> Figure:
    """Each measure against the share of positive margins of its kind, on one part of the rows."""
    shares = margins.groupby(["dataset", "method"])[list(_SHARES.values())].mean()
    points = summary.join(shares, on=["dataset", "method"], how="inner")
    groups = BY_MARGIN.groups(MEASURES)
    keys = groups[LABEL_WISE] + groups[INSTANCE_WISE]
    figure = new_figure(3.5)
    for axes, key in zip(figure.subplots(3, 3).flat, keys, strict=True):
        margin = BY_MARGIN.group_of(key)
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
