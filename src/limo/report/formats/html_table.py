"""A table as HTML, with what the page's script needs to sort it and to follow the reader."""

import base64
import io
import math
import re

import matplotlib.style
from markupsafe import Markup, escape
from matplotlib.figure import Figure

from limo.report.blocks import Cell, Table
from limo.report.results.folder import StudyFolder
from limo.report.text.wording import directed, title

# Longer text may wrap.
_LONG_TEXT = 30
# With more method columns, a standard deviation goes under its mean.
_MANY_METHODS = 8
# A longer word must be able to break, or it would not fit a phone.
_HYPHENATED = re.compile(r"(?<![\w-])(?![\w-]{25})(\w+(?:-\w+)+)")


def whole_words(text: str) -> Markup:
    """`text` as HTML in which a line does not break at the hyphen of a name, such as rank-svm."""
    parts = _HYPHENATED.split(text)
    return Markup().join(
        Markup('<span class="whole">{}</span>').format(part) if place % 2 else part
        for place, part in enumerate(parts)
    )


class Subjects:
    """The number of each method, dataset and measure, by the text that shows it."""

    def __init__(self, study: StudyFolder) -> None:
        keys = study.ordered_measures
        self.grouping_column = study.grouping.column
        self._numbers = {
            "Method": {name: number for number, name in enumerate(study.methods)},
            "Dataset": {name: number for number, name in enumerate(study.datasets)},
            "Measure": {
                word(key): number for number, key in enumerate(keys) for word in (title, directed)
            },
        }

    def attribute(self, kind: str, text: str) -> Markup:
        """Such as ` data-method=2`; empty if `text` names nothing of this kind."""
        number = self._numbers.get(kind, {}).get(text)
        return Markup("" if number is None else f" data-{kind.lower()}={number}")


def _classes(*names: str) -> str:
    joined = " ".join(filter(None, names))
    return f' class="{joined}"' if joined else ""


def svg_url(svg: bytes) -> str:
    return f"data:image/svg+xml;base64,{base64.b64encode(svg).decode()}"


def _formula_image(formula: str) -> str:
    """Drawn, as a browser may have no font for mathematics."""
    figure, svg = Figure(), io.BytesIO()
    with matplotlib.style.context(["default", {"svg.hashsalt": "limo"}]):
        large = formula.replace(r"\frac", r"\,\dfrac").replace(r"\sum", r"\,\sum")
        figure.text(0, 0, f"${large}$", size=13, math_fontfamily="stix")
        figure.savefig(
            svg, format="svg", bbox_inches="tight", pad_inches=0.03, metadata={"Date": None}
        )
    return f'<img src="{svg_url(svg.getvalue())}" alt="{escape(formula)}">'


def _cell(cell: Cell, tag: str, *, numeric: bool, extra: str = "") -> str:
    # A large study has 20,000 cells, so the commonest kind has no class and no quotes.
    kind = "" if numeric else "long" if len(cell.text) > _LONG_TEXT else "text"
    attributes = extra + _classes(kind, cell.tone)
    if cell.value is not None and not math.isnan(cell.value):
        attributes += f" data-value={cell.value:.10g}".replace("inf", "Infinity")
    if cell.std is not None:
        attributes += " data-std" + ("" if math.isnan(cell.std) else f"={cell.std:.7f}")
    for name, given in (("title", cell.hint), ("data-formula", cell.formula)):
        attributes += f' {name}="{escape(given)}"' if given else ""
    if cell.shade:
        attributes += f' style="--shade:{cell.shade:.2f}"'
    text = whole_words(cell.text) if kind == "text" and tag == "th" else escape(cell.text)
    content = f"<b>{text}</b>" if cell.bold else f"{text}"
    if cell.spread:
        content += f"<small> ± {cell.spread}</small>"
    if cell.formula:
        content += _formula_image(cell.formula)
    if cell.mark is not None:
        content += f'<span class="mark">{escape(cell.mark)}</span>'
    return f"<{tag}{attributes}>{content}</{tag}>"


def _better(cells: list[Cell]) -> str:
    """An attribute that says which way is better, if all `cells` agree on it."""
    directions = {cell.direction for cell in cells if cell.value is not None} - {0}
    return f" data-better={directions.pop()}" if len(directions) == 1 else ""


def _row(table: Table, row: list[Cell], numeric: list[bool], subjects: Subjects) -> str:
    labels = zip(table.header[: table.label_columns], row, strict=False)
    about = "".join(subjects.attribute(heading, cell.text) for heading, cell in labels)
    better = _better(row) if table.methods_across else ""
    cells = [
        _cell(row[0], "th", numeric=numeric[0], extra=f" scope=row{better}"),
        *(_cell(cell, "td", numeric=flag) for cell, flag in zip(row[1:], numeric[1:], strict=True)),
    ]
    return f"<tr{about}>{''.join(cells)}</tr>"


def _heading(table: Table, column: int, subjects: Subjects, *, numeric: bool) -> str:
    text, attributes = table.header[column], _classes("" if numeric else "text")
    if table.methods_across:
        if column >= table.label_columns:
            attributes += str(subjects.attribute("Method", text))
    # Values of different measures have no order.
    elif numeric and "Measure" not in table.header[: table.label_columns]:
        attributes += _better([row[column] for row in table.rows]) or " data-better=0"
    return f"<th scope=col{attributes}><span>{whole_words(text)}</span></th>"


def html_table(table: Table, subjects: Subjects) -> Markup:
    numeric = table.numeric
    classes = _classes(
        "across" if table.methods_across else "",
        "crowded" if table.methods_across and sum(numeric) > _MANY_METHODS else "",
        "grouped" if table.methods_across and table.header[1] == subjects.grouping_column else "",
    )
    headings = (_heading(table, at, subjects, numeric=flag) for at, flag in enumerate(numeric))
    lines = [
        f'<table id="table-{table.name}"{classes} data-labels={table.label_columns}>',
        f"<thead><tr>{''.join(headings)}</tr></thead>",
    ]
    for part, rows in (("tbody", table.rows), ("tfoot", table.footer)):
        if rows or part == "tbody":
            lines += [f"<{part}>", *(_row(table, r, numeric, subjects) for r in rows), f"</{part}>"]
    return Markup("\n".join([*lines, "</table>"]))
