"""A tuned parameter against the measures."""

import itertools
import math
from dataclasses import dataclass

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, NullLocator
from numpy.typing import ArrayLike

from limo.analysis.sensitivity import Setting, profile
from limo.report.figures.style import INK, Look, add_legend, dataset_looks, new_figure, wrapped
from limo.report.text.wording import directed

#: More lines than this cannot be told apart by colour.
MAX_NAMED_DATASETS = 6
#: More panels than this would not fit a page.
MAX_PANELS = 12
_MAX_COLUMNS = 3
# About how many characters of tick labels fit across the figure.
_CHARACTERS_ACROSS = 48
# Settings that span this ratio were most likely chosen by factors.
_LOG_RATIO = 10
_ONE_DATASET, _MEDIAN = Look("#aab2bd", "", "-"), Look(INK, "o", "-")


@dataclass(frozen=True)
class Scale:
    """Where a parameter's settings stand on the axis, and what they are called there."""

    positions: list[float]
    ticks: list[str]
    log: bool = False
    #: Whether the settings have an order, so that a line may join them.
    ordered: bool = True
    #: What the caption must say of it.
    note: str = ""


def _room(n_measures: int) -> int:
    return _CHARACTERS_ACROSS // _n_columns(n_measures)


def _n_columns(n_measures: int) -> int:
    return 2 if n_measures == 4 else min(n_measures, _MAX_COLUMNS)


def scale_for(settings: list[Setting], n_measures: int) -> Scale:
    names = [value if isinstance(value, str) else f"{value:g}" for value in settings]
    numbers = [value for value in settings if not isinstance(value, str)]
    steps = [float(place) for place in range(len(settings))]
    if len(numbers) < len(settings):
        if len(names) * (max(map(len, names)) + 1) <= _room(n_measures):
            return Scale(steps, names, ordered=False)
        ticks = [str(place + 1) for place in range(len(names))]
        key = "; ".join(f"{tick} is {name}" for tick, name in zip(ticks, names, strict=True))
        return Scale(steps, ticks, ordered=False, note=f"On the horizontal axis, {key}.")
    positive = [value for value in numbers if value > 0]
    if not positive or positive[-1] < _LOG_RATIO * positive[0]:
        return Scale(numbers, names)
    if len(positive) == len(numbers):
        return Scale(numbers, names, log=True, note="The horizontal axis is logarithmic.")
    return Scale(steps, names, note="The settings are evenly spaced, not to scale.")


def label_settings(axes: Axes, scale: Scale, room: int) -> None:
    """Label every setting, or every second or third if they do not fit side by side."""
    along = [math.log(x) if scale.log else x for x in scale.positions]
    characters = [room * (x - along[0]) / (along[-1] - along[0]) for x in along]
    for step in range(1, len(along) + 1):
        chosen = range(0, len(along), step)
        if all(
            characters[b] - characters[a] >= len(scale.ticks[a] + scale.ticks[b]) / 2 + 1
            for a, b in itertools.pairwise(chosen)
        ):
            break
    axes.set_xscale("log" if scale.log else "linear")
    axes.set_xticks([scale.positions[i] for i in chosen], [scale.ticks[i] for i in chosen])
    axes.xaxis.set_minor_locator(NullLocator())
    axes.margins(x=0.08 if scale.ordered else 0.3 / (len(along) - 1))


def _draw_panel(axes: Axes, lines: pd.DataFrame, scale: Scale, looks: dict[str, Look]) -> None:
    """Draw settings × datasets `lines`: in their `looks`, or in grey around their median."""

    def draw(x: ArrayLike, y: ArrayLike, look: Look, width: float, size: float) -> None:
        if not scale.ordered:
            look = look._replace(linestyle="none", marker=look.marker or ".")
        axes.plot(x, y, linewidth=width, markersize=size, **look._asdict())

    # Side by side if unordered, as the datasets that share a best setting all have the gap 0.
    shifts = 0.5 * ((np.arange(lines.shape[1]) + 0.5) / lines.shape[1] - 0.5)
    positions = np.add.outer(shifts * (not scale.ordered), scale.positions)
    if looks:
        for x, (dataset, line) in zip(positions, lines.items(), strict=True):
            draw(x, line, looks[dataset], 0.9, 2.6)
    else:
        # One line with gaps is quicker to draw and smaller to store than one for each dataset.
        x, y = (np.insert(rows, len(lines), np.nan, axis=1) for rows in (positions, lines.T.values))
        draw(x.ravel(), y.ravel(), _ONE_DATASET, 0.5, 2.6)
        draw(scale.positions, lines.median(axis=1), _MEDIAN, 1.1, 2.2)
    axes.yaxis.set_major_locator(MaxNLocator(3, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_formatter(lambda value, _: f"{round(value, 10) + 0:g}".replace("-", "−"))
    axes.tick_params(labelsize=5.5)
    axes.grid(axis="y")


def sensitivity(
    validation: pd.DataFrame, parameter: str, settings: list[Setting], measures: list[str]
) -> Figure:
    """One panel for each measure, and in it one line for each dataset of one method."""
    values, scale = profile(validation, parameter, settings), scale_for(settings, len(measures))
    datasets = list(validation["dataset"].unique())
    looks = dataset_looks(datasets) if len(datasets) <= MAX_NAMED_DATASETS else {}
    # Datasets lie far apart, which would flatten every line.
    shown = "value" if len(datasets) == 1 else "gap"
    n_columns = _n_columns(len(measures))
    n_rows = math.ceil(len(measures) / n_columns)
    figure = new_figure(0.3 + n_rows * {1: 1.6, 2: 1.15}.get(n_columns, 0.85))
    for index, key in enumerate(measures):
        axes = figure.add_subplot(n_rows, n_columns, index + 1)
        lines = values[values["measure"] == key].pivot(
            index="place", columns="dataset", values=shown
        )
        _draw_panel(axes, lines.reindex(range(len(settings))), scale, looks)
        label_settings(axes, scale, _room(len(measures)))
        # The arrow stays on the line of the last word.
        heading = directed(key)[:-2] + "\N{NO-BREAK SPACE}" + directed(key)[-1]
        axes.set_title(wrapped(heading, 57 // n_columns), fontsize=6)
    figure.supxlabel(wrapped(parameter, 55))
    figure.supylabel("validation value" + ("" if shown == "value" else " − best"))
    add_legend(figure, looks or {"one dataset": _ONE_DATASET, "median": _MEDIAN})
    return figure
