"""A figure's files. They hold no date, so that a rerun gives the same bytes."""

import io
import multiprocessing
import re
import sys
from importlib import import_module
from pathlib import Path

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from limo.report.blocks import Plot
from limo.report.figures.style import with_footnote

_UNUSED = re.compile(r'<\?xml.*?>|<!DOCTYPE.*?>|<metadata>.*?</metadata>|(?<=<g) id="[^"]*"', re.S)
_TAG_AND_INDENT = re.compile(r"(<[^>]*>)(?:\n *)?")
_PAST_TWO_DECIMALS = re.compile(r"(?<=\d\.\d\d)\d+")
# A plot's function cannot be sent to another process, but a fork finds it here.
_waiting: list[tuple[Plot, Path]] = []


def _compact(svg: str) -> str:
    """Half the size, as the page embeds every figure. A hundredth of a point cannot be seen."""

    def shortened(tag: re.Match[str]) -> str:
        return " ".join(_PAST_TWO_DECIMALS.sub("", tag[1]).split())

    return _TAG_AND_INDENT.sub(shortened, _UNUSED.sub("", svg)).strip() + "\n"


def save(figure: Figure, stem: Path) -> None:
    """Write the PNG, the PDF and the SVG."""
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    # A palette makes the file a third of the size.
    image = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
    paletted = image.quantize(method=Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
    paletted.save(stem.with_suffix(".png"), dpi=(figure.dpi, figure.dpi))
    # The layout is done; running it again would double the time.
    figure.set_layout_engine(None)
    canvas.print_figure(stem.with_suffix(".pdf"), metadata={"CreationDate": None})
    svg = io.StringIO()
    canvas.print_figure(svg, format="svg", metadata={"Date": None})
    stem.with_suffix(".svg").write_bytes(_compact(svg.getvalue()).encode())


def _save_plot(number: int) -> None:
    plot, folder = _waiting[number]
    save(with_footnote(plot.draw(), plot.thresholds), folder / plot.name)


def save_all(plots: list[Plot], folder: Path, n_processes: int) -> None:
    """Draw and save each plot."""
    _waiting[:] = [(plot, folder) for plot in plots]
    # On macOS, a fork is not safe once these libraries are loaded.
    if n_processes > 1 and sys.platform == "linux":
        # Once for all processes, and so that the job notes it and seaborn, which it loads.
        import_module("scikit_posthocs")
        with multiprocessing.get_context("fork").Pool(n_processes) as pool:
            pool.map(_save_plot, range(len(plots)), chunksize=1)
    else:
        for number in range(len(plots)):
            _save_plot(number)
    _waiting.clear()
