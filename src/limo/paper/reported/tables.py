"""The numbers behind the paper's Figures 2 to 4, with ours."""

import pandas as pd

from limo.paper.reported import HOW_EXACT, READING_ERRORS, WORST, paper_name
from limo.report.blocks import Block, Cell, Paragraph, Table
from limo.report.tables.cells import number, numbers
from limo.report.text.wording import title

UNKNOWN = "cause unknown"


def figure_table(figure: int, heading: str, note: str, cells: pd.DataFrame) -> Table:
    """Two rows for each measure: the paper's values, and ours."""
    methods, rows = list(cells["method"].unique()), []
    spec = ".1f" if figure == 4 else ".2f"
    for key, of_measure in cells.set_index("method").groupby("measure", sort=False):
        for side in ("paper", "ours"):
            values = of_measure[side]
            shown = [number(values[name], ".3f" if name == WORST else spec) for name in methods]
            rows.append([Cell(title(key)), Cell(side), *shown])
    return Table(
        f"paper_figure_{figure}",
        f"The numbers of Figure {figure}: {heading}",
        f"{note} {HOW_EXACT[figure]}",
        ["Measure", "From", *("Worst" if name == WORST else paper_name(name) for name in methods)],
        rows,
        cells,
        label_columns=2,
        folded=True,
    )


def is_far(figure: int, gaps: pd.Series, spreads: pd.Series) -> pd.Series:
    """Whether gaps to the paper's values exceed the reading error and our spread together."""
    return gaps.abs().round(9) > READING_ERRORS[figure] + 2 * spreads


def difference_table(figure: int, cells: pd.DataFrame) -> list[Block]:
    """Those `cells` that are far from the paper's. Each has its `spread` and its `cause`."""
    if cells["spread"].isna().all():
        return []
    far = cells[is_far(figure, cells["ours"] - cells["paper"], cells["spread"])]
    limit = (
        f"the error of reading its plot ({READING_ERRORS[figure]:g}) plus twice our standard "
        "deviation (SD) over splits"
    )
    if far.empty:
        return [
            Paragraph(f"No value differs from the paper's Figure {figure} by more than {limit}.")
        ]
    spec = ".1f" if figure == 4 else ".2f"
    columns = {
        "Measure": map(title, far["measure"]),
        "Variant" if figure < 4 else "Among the six": map(paper_name, far["method"]),
        "Paper": numbers(far["paper"], spec),
        "Ours": numbers(far["ours"], spec),
        "SD": numbers(far["spread"], ".2f"),
        "Cause": far["cause"],
    }
    name, heading = f"paper_differences_{figure}", f"What does not repeat in Figure {figure}"
    note = (
        f"The differences that exceed {limit}: {len(far)} of the figure's {len(cells)} values. "
        "Any other difference, even a reversed order, may be noise."
    )
    return [Table.from_columns(name, heading, note, columns, far, label_columns=2)]
