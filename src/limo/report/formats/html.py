"""A report as one HTML file that asks for nothing else."""

import base64
from collections.abc import Mapping
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from limo.report.blocks import Chapter


def _data_url(png: Path) -> str:
    return f"data:image/png;base64,{base64.b64encode(png.read_bytes()).decode()}"


def html_page(title: str, scope: str, sections: list[Chapter], figures: Mapping[str, Path]) -> str:
    """The whole report, with those of its figures that are in `figures` embedded."""
    environment = Environment(
        loader=PackageLoader("limo.report.formats"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["kind"] = lambda block: type(block).__name__
    return environment.get_template("report.html.jinja").render(
        title=title,
        scope=scope,
        sections=sections,
        images={name: _data_url(path) for name, path in figures.items()},
    )
