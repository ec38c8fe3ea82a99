"""One look for every figure: a column wide, colour-blind safe, and with names kept as text."""

import itertools
import textwrap
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axis import Axis
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, LogLocator, NullLocator

from limo.report.results.folder import StudyFolder

#: One column of a two-column paper, in inches.
WIDTH = 3.4
INK = "#1c2430"
GRID = "#e3e7ec"
STYLE: dict[str, Any] = {
    "figure.dpi": 300,
    "figure.constrained_layout.h_pad": 0.03,
    "figure.constrained_layout.w_pad": 0.03,
    "figure.labelsize": 7,
    "font.size": 7,
    "text.color": INK,
    "text.parse_math": False,
    # Publishers refuse the default Type 3 fonts.
    "pdf.fonttype": 42,
    "font.sans-serif": ["DejaVu Sans"],
    "svg.fonttype": "none",
    # Fixes the identifiers, which are else random.
    "svg.hashsalt": "limo",
    "axes.titlesize": 7,
    "axes.titlepad": 3,
    "axes.labelpad": 2,
    "axes.linewidth": 0.5,
    "axes.axisbelow": True,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "grid.color": GRID,
    "grid.linewidth": 0.5,
    "lines.linewidth": 1.1,
    "lines.markersize": 4,
    "legend.frameon": False,
    "legend.handletextpad": 0.3,
    "legend.columnspacing": 1.0,
    "legend.borderaxespad": 0.1,
    "xtick.labelsize": 6.5,
    "ytick.labelsize": 6.5,
    "xtick.major.size": 2,
    "ytick.major.size": 2,
    "xtick.major.width": 0.5,
    "ytick.major.width": 0.5,
    "xtick.major.pad": 2,
    "ytick.major.pad": 2,
}


class Look(NamedTuple):
    """A colour is always paired with a marker, so that neither has to do alone."""

    color: str
    marker: str
    linestyle: str = "none"
    fillstyle: str = "full"


# Okabe and Ito's palette for the built-in methods, and Paul Tol's muted one for the rest.
_BUILT_IN = {
    "limo": Look("#D55E00", "o"),
    "limo-label": Look("#E69F00", "^"),
    "limo-inst": Look("#CC79A7", "v"),
    "br": Look("#0072B2", "s"),
    "ml-knn": Look("#009E73", "D"),
    "rank-svm": Look("#56B4E9", "P"),
    "gfm": Look("#444444", "X"),
}
_COLORS = ("#332288", "#999933", "#882255", "#44AA99", "#AA4499", "#117733", "#CC6677")
_MARKERS = ("p", "<", ">", "h", "d", "*")
#: For lines that are not methods.
SERIES = (Look("#332288", "o", "-"), Look("#999933", "s", "--"), Look("#882255", "^", ":"))


def method_looks(methods: list[str]) -> dict[str, Look]:
    """A look for each method. A built-in one has the same in every study."""
    general = map(Look, itertools.cycle(_COLORS), itertools.cycle(_MARKERS))
    unused = [look for method, look in _BUILT_IN.items() if method not in methods]
    # A colour comes a second time only when all are taken.
    spare = itertools.chain(itertools.islice(general, len(_COLORS)), unused, general)
    return {method: _BUILT_IN.get(method) or next(spare) for method in methods}


def dataset_looks(datasets: list[str]) -> dict[str, Look]:
    """A line for each of a few datasets."""
    looks = map(Look, itertools.cycle(_COLORS), itertools.cycle("os^Dvp"), itertools.repeat("-"))
    return dict(zip(datasets, looks, strict=False))


def wrapped(name: str, width: int = 26) -> str:
    return textwrap.fill(name, width)


def new_figure(height: float) -> Figure:
    return Figure(figsize=(WIDTH, height), layout="constrained")


def add_legend(figure: Figure, looks: Mapping[str, Look], most_columns: int = 4) -> None:
    """Put a legend above the axes, and make the figure taller by as much."""
    labels = [wrapped(name) for name in looks]
    handles = [Line2D([], [], **look._asdict()) for look in looks.values()]
    lines = any(look.linestyle != "none" for look in looks.values())
    for n_columns in range(min(len(labels), most_columns), 0, -1):
        legend = figure.legend(
            handles,
            labels,
            loc="outside upper center",
            ncols=n_columns,
            handlelength=2.4 if lines else 1,
        )
        extent = legend.get_window_extent(FigureCanvasAgg(figure).get_renderer())
        if extent.width <= figure.bbox.width or n_columns == 1:
            break
        legend.remove()
    figure.set_figheight(figure.get_figheight() + extent.height / figure.dpi)


def with_footnote(figure: Figure, text: str) -> Figure:
    """`figure` with a line of text at its foot, if there is any."""
    if text:
        figure.supxlabel(f"{figure.get_supxlabel()}\n({text})".strip())
        figure.set_figheight(figure.get_figheight() + 0.14)
    return figure


def label_log_axis(axis: Axis, values: Iterable[float], most_ticks: int = 6) -> None:
    """Label a log axis with plain numbers, as mathematical text is off."""
    decades = np.ptp(np.log10(list(values)))
    steps = (1,) if decades > 2 else (1, 3) if decades > 1 else (1, 2, 5)
    axis.set_major_locator(LogLocator(subs=steps, numticks=most_ticks if decades > 2 else None))
    axis.set_minor_locator(NullLocator())
    axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))


def looks_of(study: StudyFolder, drawn: Iterable[str] | None = None) -> dict[str, Look]:
    """The look of each method, or of those that are `drawn`, by its display name."""
    looks = method_looks([study.stored.method(method) for method in study.methods])
    kept = set(study.methods if drawn is None else drawn)
    return {name: looks[study.stored.method(name)] for name in study.methods if name in kept}
