"""A report as one HTML file that asks for nothing else."""

import base64
from collections.abc import Mapping
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from limo.report.blocks import Document
from limo.report.folder import StudyFolder
from limo.report.formats.html_data import names_of, packed_data
from limo.report.formats.html_table import Subjects, html_table


def _data_url(svg: Path) -> str:
    return f"data:image/svg+xml;base64,{base64.b64encode(svg.read_bytes()).decode()}"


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
    environment.filters["kind"] = lambda block: type(block).__name__
    environment.filters["grid"] = lambda table: html_table(table, subjects)
    return environment.get_template("report.html.jinja").render(
        document=document,
        subjects=subjects,
        images={name: _data_url(path) for name, path in figures.items()},
        names=names_of(study),
        packed=packed_data(document, study),
    )
