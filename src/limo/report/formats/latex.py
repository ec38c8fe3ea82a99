"""A table as booktabs LaTeX, ready for \\input."""

from limo.report.blocks import Cell, Table
from limo.report.formats.latex_layout import (
    PAGE_WIDTH,
    ROW_GAP,
    Panel,
    Style,
    cell_width,
    pages,
    panels,
    wraps,
)
from limo.report.formats.latex_text import escape

# A word wider than this may break anywhere in a caption or a note.
_LONG_WORD = 120


def _cell(cell: Cell, style: Style, room: float, *, right: bool, anchor: str) -> str:
    text = escape(cell.text, style.size, room, bold=cell.bold)
    text = rf"\textbf{{{text}}}" if cell.bold else text
    if cell.spread and style.stacked:
        smaller = rf"\fontsize{{{style.size - 1}}}{{{style.leading:g}}}\selectfont"
        lines = rf"{text}\\[-1.5pt]{smaller}$\pm${cell.spread}"
        return rf"\begin{{tabular}}[t]{{@{{}}r@{{}}}}{lines}\end{{tabular}}"
    if cell.spread:
        return rf"{text}$\pm${cell.spread}"
    if cell_width(cell, style) > room:
        ragged = r"\raggedleft" if right else r"\raggedright"
        return rf"\parbox[{anchor}]{{{room:.1f}pt}}{{{ragged}\strut {text}\strut}}"
    return text


def _mark(cell: Cell) -> str:
    if cell.mark is None:
        return ""
    return rf"\,{escape(cell.mark)}" if cell.mark else r"\,\phantom{$\bullet$}"


def _row(row: list[Cell], numeric: list[bool], panel: Panel, anchor: str = "t") -> str:
    cells = [
        _cell(row[column], panel.style, room, right=numeric[column], anchor=anchor)
        + _mark(row[column])
        for column, room in panel.widths.items()
    ]
    return " & ".join(cells) + r" \\"


def _tabular(table: Table, panel: Panel, rows: list[list[Cell]], *, last: bool) -> list[str]:
    numeric = table.numeric
    alignment = "".join("r" if numeric[column] else "l" for column in panel.widths)
    footer = [_row(row, numeric, panel) for row in table.footer] if last else []
    tall = panel.style.stacked or wraps(rows, panel)
    gap = f"\n\\addlinespace[{ROW_GAP}pt]\n" if tall else "\n"
    # Spare width goes to the gaps, up to LaTeX's usual 6 pt a side.
    spare = (PAGE_WIDTH - sum(panel.widths.values())) / max(2 * (len(panel.widths) - 1), 1)
    return [
        rf"\fontsize{{{panel.style.size}}}{{{panel.style.leading:g}}}\selectfont",
        rf"\setlength{{\tabcolsep}}{{{min(6, int(spare))}pt}}",
        rf"\begin{{tabular}}{{@{{}}{alignment}@{{}}}}",
        r"\toprule",
        _row([*map(Cell, table.header)], numeric, panel, anchor="b"),
        r"\midrule",
        gap.join(_row(row, numeric, panel) for row in rows),
        *([r"\midrule", *footer] if footer else []),
        r"\bottomrule",
        r"\end{tabular}",
    ]


def _caption(table: Table, *, first: bool) -> list[str]:
    title = escape(table.title, room=_LONG_WORD)
    if first:
        return [rf"\caption{{{title}}}\label{{tab:{table.name}}}"]
    return [r"\addtocounter{table}{-1}", rf"\caption[]{{{title} (continued)}}"]


def _note(table: Table) -> list[str]:
    if not table.note:
        return []
    note = escape(table.note, room=_LONG_WORD)
    return [
        r"\par\smallskip",
        rf"\parbox{{\linewidth}}{{\fontsize{{8}}{{10}}\selectfont\raggedright {note}\par}}",
    ]


def latex_table(table: Table) -> str:
    """One float, or several under one number if the table is larger than a page."""
    lines = [r"% Needs \usepackage{booktabs}."]
    for panel_index, panel in enumerate(panels(table)):
        runs = pages(table, panel)
        for run_index, rows in enumerate(runs):
            lines += [
                r"\begin{table*}[tp]",
                r"\centering",
                *_caption(table, first=panel_index == run_index == 0),
                r"\smallskip",
                *_tabular(table, panel, rows, last=run_index == len(runs) - 1),
                *_note(table),
                r"\end{table*}",
            ]
    return "\n".join(lines) + "\n"
