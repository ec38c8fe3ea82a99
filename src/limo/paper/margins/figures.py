"""The share of positive margins against the measures."""

import math
from collections.abc import Iterable, Mapping

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from limo.measures.records import INSTANCE_WISE, LABEL_WISE
from limo.paper.grouping import BY_MARGIN
from limo.report.figures.style import Look, add_legend, new_figure
from limo.report.text.wording import directed

_SHARES = {LABEL_WISE: "label_share", INSTANCE_WISE: "instance_share"}


def explained_by_one_margin(measures: Iterable[str]) -> list[str]:
    groups = BY_MARGIN.groups(measures)
    return groups.get(LABEL_WISE, []) + groups.get(INSTANCE_WISE, [])


def margin_shares(
    margins: pd.DataFrame,
    summary: pd.DataFrame,
    keys: list[str],
    label_counts: pd.Series,
    looks: Mapping[str, Look],
) -> Figure:
    """Each measure against the share of positive margins of its kind, on one part of the rows."""
    shares = margins.groupby(["dataset", "method"])[list(_SHARES.values())].mean()
    points = summary.join(shares, on=["dataset", "method"], how="inner")
    n_columns = min(len(keys), 3)
    n_rows = math.ceil(len(keys) / n_columns)
    figure = new_figure(0.5 + n_rows)
    for index, key in enumerate(keys):
        axes = figure.add_subplot(n_rows, n_columns, index + 1)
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
    add_legend(figure, looks)
    return figure
