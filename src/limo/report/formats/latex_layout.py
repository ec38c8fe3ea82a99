"""Fitting a table to a page without scaling it, which would need a package and shrink the type.

In order: smaller type, the spread under the mean, wrapped text, and then several tables.
"""

import math
from dataclasses import dataclass

from limo.report.blocks import Cell, Table
from limo.report.formats.latex_text import pieces, width

#: The text block of LaTeX's 10 pt article, in points. Conference styles have more room.
PAGE_WIDTH = 345
PAGE_HEIGHT = 550
#: Between rows of more than one line.
ROW_GAP = 3
# Half the least gap between two columns.
_PADDING = 3
_NARROWEST_TEXT = 66
_NARROWEST_HEADING = 44


@dataclass(frozen=True)
class Style:
    size: int
    #: Whether a spread goes under its mean, not beside it.
    stacked: bool = False

    @property
    def leading(self) -> float:
        return 1.25 * self.size


@dataclass(frozen=True)
class Panel:
    """Some of a table's columns: their widths by index, in one style."""

    style: Style
    widths: dict[int, float]


_STYLES = (Style(9), Style(8), Style(7), Style(8, stacked=True), Style(7, stacked=True))


def cell_width(cell: Cell, style: Style) -> float:
    mean = width(cell.text, style.size, bold=cell.bold)
    spread = width(f"±{cell.spread}", style.size) if cell.spread else 0
    mark = 0 if cell.mark is None else width(" •", style.size)
    return (max(mean, spread) if style.stacked else mean + spread) + mark


def _limits(table: Table, column: int, style: Style) -> tuple[float, float]:
    """The least width that a column reads well in, and the width at which nothing wraps."""
    heading = table.header[column]
    body = max((cell_width(row[column], style) for row in table.rows + table.footer), default=0)
    word = max((width(piece.strip(), style.size) for piece in pieces(heading)), default=0)
    least = body if table.numeric[column] else min(body, _NARROWEST_TEXT)
    return max(least, min(word, _NARROWEST_HEADING)), max(body, width(heading, style.size))


def _fit(table: Table, columns: list[int], style: Style) -> Panel | None:
    limits = {column: _limits(table, column, style) for column in columns}
    room = PAGE_WIDTH - 2 * _PADDING * (len(columns) - 1)
    # The widest columns give way first.
    for cap in range(PAGE_WIDTH, -1, -1):
        widths = {column: max(least, min(full, cap)) for column, (least, full) in limits.items()}
        if sum(widths.values()) <= room:
            return Panel(style, widths)
    return None


def wraps(rows: list[list[Cell]], panel: Panel) -> bool:
    """Whether a cell of `rows` is wider than its column."""
    return any(
        cell_width(row[column], panel.style) > room
        for row in rows
        for column, room in panel.widths.items()
    )


def _flaws(table: Table, layout: list[Panel]) -> tuple[bool, ...]:
    """What makes a layout harder to read, the worst first."""
    style = layout[0].style
    return (
        any(wraps(table.rows + table.footer, panel) for panel in layout),
        style.stacked,
        style.size < 8,
        any(wraps([[*map(Cell, table.header)]], panel) for panel in layout),
    )


def panels(table: Table) -> list[Panel]:
    """The table's columns in as few panels as fit the page, each with the label columns."""
    labels = list(range(table.label_columns))
    others = list(range(table.label_columns, len(table.header)))
    for per_panel in sorted({math.ceil(len(others) / n) for n in range(1, len(others) + 1)})[::-1]:
        groups = [others[start : start + per_panel] for start in range(0, len(others), per_panel)]
        tries = [[_fit(table, labels + group, style) for group in groups] for style in _STYLES]
        fitting = [[panel for panel in found if panel] for found in tries if all(found)]
        if fitting:
            return min(fitting, key=lambda layout: _flaws(table, layout))
    raise ValueError(f"a column of the table {table.name!r} is wider than a page")


def count_lines(text: str, size: float, room: float, *, bold: bool = False) -> int:
    """How many lines `text` takes when wrapped to `room` points."""
    lines, used = 1, 0.0
    for piece in pieces(text):
        needed = width(piece, size, bold=bold) + width("-", size) * piece.endswith(" ")
        if used and used + needed > room:
            lines, used = lines + 1, 0.0
        spilled, used = divmod(used + needed, room)
        lines += int(spilled)
    return lines


def row_height(row: list[Cell], panel: Panel) -> float:
    style = panel.style
    lines = [
        count_lines(row[column].text, style.size, room, bold=row[column].bold)
        if cell_width(row[column], style) > room
        else 1 + (style.stacked and bool(row[column].spread))
        for column, room in panel.widths.items()
    ]
    return max(lines) * style.leading + ROW_GAP


def pages(table: Table, panel: Panel) -> list[list[list[Cell]]]:
    """The table's rows in runs that each fit a page, with the caption, header and note."""
    rules_and_gaps = 50
    room: float = PAGE_HEIGHT - rules_and_gaps
    room -= 15 * count_lines(f"Table 100: {table.title} (continued)", 12, PAGE_WIDTH)
    room -= 10 * count_lines(table.note, 8, PAGE_WIDTH)
    room -= sum(row_height(row, panel) for row in [[*map(Cell, table.header)], *table.footer])
    runs: list[list[list[Cell]]] = [[]]
    used = 0.0
    for row in table.rows:
        height = row_height(row, panel)
        if runs[-1] and used + height > room:
            runs.append([])
            used = 0.0
        runs[-1].append(row)
        used += height
    return runs
