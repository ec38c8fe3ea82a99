"""A report as one HTML file that asks for nothing else."""

import base64
import re
from collections.abc import Mapping
from itertools import accumulate
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from limo.report.blocks import Document, plots_in
from limo.report.formats.html_data import names_of, packed_data
from limo.report.formats.html_table import Subjects, html_table, svg_url, whole_words
from limo.report.results.folder import StudyFolder

# Past this total, figures are compressed to a tenth, and then show only with scripts.
MAX_PLAIN_FIGURE_BYTES = 500_000


def _shape(svg: str) -> str:
    """Its width over its height. The page keeps that room free, so that nothing moves later."""
    return " / ".join(re.findall(r'viewBox="0 0 (\S+) (\S+)"', svg)[0])


def _largest(svgs: dict[str, str]) -> dict[str, str]:
    """The figures that do not fit `MAX_PLAIN_FIGURE_BYTES` beside the smaller ones."""
    names = sorted(svgs, key=lambda name: len(svgs[name]))
    totals = accumulate(len(svgs[name]) for name in names)
    beyond = {name for name, n in zip(names, totals, strict=True) if n > MAX_PLAIN_FIGURE_BYTES}
    return {name: svg for name, svg in svgs.items() if name in beyond}


def html_page(document: Document, study: StudyFolder, figures: Mapping[str, Path]) -> str:
    """The whole report, with those of its figures that are in `figures` embedded."""
    environment = Environment(
        loader=PackageLoader("limo.report.formats"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    subjects = Subjects(study)
    shown = {plot.name for chapter in document.chapters for plot in plots_in(chapter.blocks)}
    svgs = {name: figures[name].read_text(encoding="utf-8") for name in sorted(shown & {*figures})}
    packed = _largest(svgs)
    pdfs = {name: figures[name].with_suffix(".pdf").read_bytes() for name in svgs}
    environment.filters["kind"] = lambda block: type(block).__name__
    environment.filters["words"] = whole_words
    environment.filters["grid"] = lambda table: html_table(table, subjects)
    return environment.get_template("report.html.jinja").render(
        document=document,
        subjects=subjects,
        images={
            name: None if name in packed else svg_url(svg.encode()) for name, svg in svgs.items()
        },
        shapes={name: _shape(svg) for name, svg in svgs.items()},
        pdfs={name: base64.b64encode(pdf).decode() for name, pdf in pdfs.items()},
        names=names_of(study),
        packed=packed_data(document, study, packed),
    )
