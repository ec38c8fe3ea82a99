"""Fit time against quality."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from limo.report.figures.style import Look, add_legend, label_log_axis, new_figure

# A fit faster than the clock's resolution still needs a place on a log axis.
_SHORTEST_SECONDS = 1e-4


def median_seconds(fits: pd.DataFrame) -> pd.Series:
    """For each dataset and timed method, the median over splits."""
    timed = fits.dropna(subset="fit_seconds").astype({"fit_seconds": float})
    medians = timed.groupby(["dataset", "method"])["fit_seconds"].median()
    return medians.clip(lower=_SHORTEST_SECONDS)


def typical_seconds(fits: pd.DataFrame) -> pd.Series:
    """Each timed method's geometric mean, over the datasets, of its median over splits."""
    return np.exp(np.log(median_seconds(fits).unstack().dropna()).mean()).dropna()


def fit_time(seconds: pd.Series, quality: pd.Series, looks: Mapping[str, Look]) -> Figure:
    """Each method's mean rank in `quality` against its `seconds`."""
    figure = new_figure(1.9)
    axes = figure.subplots()
    for method, taken in seconds.items():
        axes.plot(taken, quality[method], markersize=5.5, **looks[method]._asdict())
    axes.set(xscale="log", xlabel="seconds to fit one split", ylabel="mean rank (1 is best)")
    axes.set_xlim(seconds.min() / 2, seconds.max() * 2)
    axes.set_ylim(len(quality) + 0.3, 0.7)
    axes.yaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    label_log_axis(axes.xaxis, axes.get_xlim())
    axes.grid()
    add_legend(figure, looks)
    return figure
