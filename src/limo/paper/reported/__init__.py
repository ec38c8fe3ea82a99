"""The values that Wu and Zhou (ICML 2017) report, in the form of their Figures 2 to 4."""

from pathlib import Path

import pandas as pd

from limo._csv import read_csv
from limo.paper.variants import METHODS

#: In Figures 2 and 3, the method that holds the worst variant's absolute value.
WORST = "worst"
#: How far a value that was read from each figure may be off.
READING_ERRORS = {2: 0.03, 3: 0.1, 4: 0.2}
HOW_EXACT = {
    2: "The paper's relative values were read from its plot, to about 0.03. It prints the worst "
    "values.",
    3: "The paper's relative values were read from its plot, to about 0.03, and its small markers "
    "to about 0.1. It prints the worst values.",
    4: "The paper's ranks were read from its plot and rounded to 0.2. It lacks two markers, GFM's "
    "instance-F1 and BR's micro-F1, which follow from each measure's ranks adding up to 21.",
}


def paper_name(method: str) -> str:
    """Such as LIMO-inst-t(x) for limo-inst-t(x)."""
    return METHODS.get(method) or method.replace("limo", "LIMO")


def paper_values(figure: int) -> pd.DataFrame:
    """The columns measure, method and paper."""
    table = read_csv(Path(__file__).with_name(f"figure{figure}.csv"))
    table = table.rename(columns={"absolute_worst": WORST}).set_index("measure")
    return table.rename_axis(columns="method").stack().rename("paper").reset_index()


def beside_paper(figure: int, ours: pd.DataFrame) -> pd.DataFrame:
    """`paper_values` with the column ours, from a table of measure, method and ours."""
    return paper_values(figure).merge(ours[["measure", "method", "ours"]], how="left")
