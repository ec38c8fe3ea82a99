"""A table as booktabs LaTeX, ready for \\input.

A file that is input cannot load a package. So TeX itself measures the table, and takes the largest
type that fits the document's line.
"""

from collections.abc import Callable

from limo.report.blocks import Cell, Table
from limo.report.formats.latex_layout import Panel, pages_of, panels_of
from limo.report.text.latex import escape, length_of
from limo.report.text.latex_names import LatexNames

_Write = Callable[[str, int | None], str]
_EMS_PER_CHARACTER = 0.53
# A longer word may break anywhere in a caption or a note.
_LONG_WORD = 24
_STACKED = r"\def\stacked#1#2{\begin{tabular}[t]{@{}r@{}}#1\\[-2pt]#2\end{tabular}}"
FIT = r"""\count255=9
\loop\sbox0{\fontsize{\the\count255}{\the\numexpr\count255+2}\selectfont\tablebody}%
\ifnum\ifdim\wd0>\linewidth\count255\else0\fi>5 \advance\count255-1 \repeat
\ifdim\wd0>\linewidth\ifdefined\resizebox\sbox0{\resizebox{\linewidth}{!}{\usebox0}}\fi\fi
\usebox0"""


def _mark(cell: Cell) -> str:
    if cell.mark is None:
        return ""
    return rf"\,{escape(cell.mark)}" if cell.mark else r"\,\phantom{$\bullet$}"


def _cell(cell: Cell, width: int, write: _Write, *, stacked: bool, right: bool, anchor: str) -> str:
    wraps = length_of(cell.text) > width
    text = write(cell.text, width if wraps else None)
    text = rf"\textbf{{{text}}}" if cell.bold else text
    mark = _mark(cell)
    if cell.formula:
        lines = rf"\raggedright\strut {text}\\ $\displaystyle {cell.formula}$\smallskip"
        return rf"\parbox[{anchor}]{{{_EMS_PER_CHARACTER * width:.1f}em}}{{{lines}}}"
    if cell.spread and stacked:
        return rf"\stacked{{{text}}}{{$\pm${cell.spread}}}{mark}"
    if cell.spread:
        return rf"{text}$\pm${cell.spread}{mark}"
    if wraps:
        ragged, ems = r"\raggedleft" if right else r"\raggedright", _EMS_PER_CHARACTER * width
        return rf"\parbox[{anchor}]{{{ems:.1f}em}}{{{ragged}\strut {text}\strut}}"
    return text + mark


def _row(
    table: Table, row: list[Cell], panel: Panel, names: LatexNames, *, is_header: bool = False
) -> str:
    cells, anchor = [], "b" if is_header else "t"
    for column, width in panel.widths.items():
        # Further columns may hold descriptions, whose words are not names.
        write = names.phrase if is_header or column < table.label_columns else names.name
        cell, right = row[column], table.numeric[column]
        cells.append(_cell(cell, width, write, stacked=panel.stacked, right=right, anchor=anchor))
    return " & ".join(cells) + r" \\"


def _tabular(
    table: Table, panel: Panel, rows: list[list[Cell]], names: LatexNames, *, last: bool
) -> list[str]:
    alignment = "".join("r" if table.numeric[column] else "l" for column in panel.widths)
    footer = [_row(table, row, panel, names) for row in table.footer] if last else []
    return [
        *([_STACKED] if panel.stacked else []),
        r"\def\tablebody{\setlength{\tabcolsep}{0.5em}%",
        rf"\begin{{tabular}}{{@{{}}{alignment}@{{}}}}",
        r"\toprule",
        _row(table, [*map(Cell, table.header)], panel, names, is_header=True),
        r"\midrule",
        *(_row(table, row, panel, names) for row in rows),
        *([r"\midrule", *footer] if footer else []),
        r"\bottomrule",
        r"\end{tabular}}",
        "% The largest type from 9 pt down that fits the line.",
        FIT,
    ]


def _caption(table: Table, names: LatexNames, *, first: bool) -> list[str]:
    title = names.phrase(table.title, _LONG_WORD)
    if first:
        return [rf"\caption{{{title}}}\label{{tab:{table.name}}}"]
    return [r"\addtocounter{table}{-1}", rf"\caption[]{{{title} (continued)}}"]


def _note(table: Table, names: LatexNames) -> list[str]:
    if not table.whole_note:
        return []
    note = names.phrase(table.whole_note, _LONG_WORD)
    return [
        r"\par\smallskip",
        rf"\parbox{{\linewidth}}{{\fontsize{{8}}{{10}}\selectfont\raggedright {note}\par}}",
    ]


def latex_table(table: Table, names: LatexNames) -> str:
    """One float, or several under one number if the table is larger than a page."""
    lines = [r"% Needs \usepackage{booktabs}."]
    for panel_index, panel in enumerate(panels_of(table)):
        runs = pages_of(table, panel)
        for run_index, rows in enumerate(runs):
            lines += [
                r"\begin{table*}[tp]",
                r"\centering",
                *_caption(table, names, first=panel_index == run_index == 0),
                r"\smallskip",
                *_tabular(table, panel, rows, names, last=run_index == len(runs) - 1),
                *_note(table, names),
                r"\end{table*}",
            ]
    return "\n".join(lines) + "\n"
