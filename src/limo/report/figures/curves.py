"""Test values against the quantity of a sweep."""

import itertools
import math

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from limo.report.figures.sensitivity import Scale, label_settings
from limo.report.figures.style import INK, Look, add_legend, new_figure, wrapped
from limo.report.text.wording import directed

_CHARACTERS_ACROSS = 48


def curves(
    summary: pd.DataFrame,
    references: pd.DataFrame,
    settings: list[str],
    scale: Scale,
    quantity: str,
    looks: dict[str, Look],
) -> Figure:
    """One measure: a panel for each dataset, and in it each method's means and their spread."""
    panels = summary.groupby("dataset", sort=False)
    n_columns = min(len(panels), 2)
    n_rows = math.ceil(len(panels) / n_columns)
    figure = new_figure(0.3 + n_rows * (1.8 if n_columns == 1 else 1.2))
    style = "-" if scale.ordered else "none"
    lines = {name: look._replace(linestyle=style) for name, look in looks.items()}
    dashes = zip(references["method"].unique(), itertools.cycle(["--", ":", "-."]), strict=False)
    lines |= {name: Look(INK, "", dash) for name, dash in dashes}
    for index, (dataset, cells) in enumerate(panels, start=1):
        axes = figure.add_subplot(n_rows, n_columns, index)
        for row in references[references["dataset"] == dataset].dropna(subset="mean").itertuples():
            axes.axhline(row.mean, linewidth=0.7, **lines[row.method]._asdict())
        for method, own in cells.groupby("method", sort=False):
            own, look = own.set_index("setting").reindex(settings), lines[method]
            axes.errorbar(
                scale.positions, own["mean"], own["std"].fillna(0), elinewidth=0.5, capsize=1.5,
                linewidth=0.9, markersize=2.8, **look._asdict(),
            )  # fmt: skip
        label_settings(axes, scale, _CHARACTERS_ACROSS // n_columns)
        axes.yaxis.set_major_locator(MaxNLocator(4))
        axes.set_title(wrapped(dataset))
        axes.grid(axis="y")
    figure.supxlabel(wrapped(quantity, 55))
    figure.supylabel(directed(summary["measure"].iloc[0]))
    add_legend(figure, lines)
    return figure
