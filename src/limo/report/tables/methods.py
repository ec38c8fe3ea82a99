"""The tables of means and of ranks, which set the methods side by side."""

from dataclasses import replace

import numpy as np
import pandas as pd

from limo.analysis.ranks import absent_methods, measures_in
from limo.analysis.resampled import against_control
from limo.analysis.significance import ALPHA
from limo.report.blocks import Cell, Table
from limo.report.results.folder import StudyFolder
from limo.report.results.grouping import Grouping
from limo.report.results.layout import Layout
from limo.report.tables.cells import (
    ABSENT,
    ABSENT_NOTE,
    MEANS_NOTE,
    mean_cell,
    method_means,
    rank_cells,
)
from limo.report.text.wording import DIRECTIONS, directed, title


def rank_table(
    study: StudyFolder, name: str, heading: str, ranks: pd.DataFrame, caveat: str = ""
) -> Table:
    """Measures × methods average ranks."""
    note = (
        "Methods are ranked by their mean on each dataset, and the ranks averaged. 1 is best, and "
        "ties share the mean rank."
    )
    grouping = study.grouping
    header, keys = ["Measure"], grouping.ordered(measures_in(ranks))
    labels = {key: [Cell(title(key))] for key in keys}
    if grouping.column and not study.layout.transpose:
        note += f" {grouping.column} is {grouping.explanation}."
        header.append(grouping.column)
        for key in keys:
            labels[key].append(Cell(grouping.group_of(key)))
    methods = [method for method in study.methods if method in set(ranks["method"])]
    if absent_methods(ranks, methods):
        note += f" {ABSENT_NOTE} The others are then ranked among themselves."
    rows = [[*labels[key], *rank_cells(ranks, key, methods)] for key in keys]
    table = Table(name, heading, note, [*header, *methods], rows, ranks, len(header), caveat=caveat)
    return study.layout.arranged(table)


def dataset_table(
    name: str,
    heading: str,
    cells: pd.DataFrame,
    grouping: Grouping,
    layout: Layout,
    notes: list[str],
) -> Table:
    """Measures × methods means, from one dataset's part of a summary."""
    methods, rows = list(cells["method"].unique()), []
    for key in grouping.ordered(measures_in(cells)):
        rows.append([Cell(directed(key)), *method_means(cells, key, methods, layout.digits)])
    if absent_methods(cells, methods):
        notes = [*notes, ABSENT_NOTE]
    note = " ".join([DIRECTIONS, MEANS_NOTE, *notes])
    return Table(name, heading, note, ["Measure", *methods], rows, cells)


def with_references(
    study: StudyFolder, table: Table, places: list[tuple[str, str] | None]
) -> Table:
    """`table` with a last column for each method that had the true training labels.

    `places` has each row's dataset and measure, and None for a row of ranks.
    """
    if study.references.empty:
        return table
    means = study.references.set_index(["method", "dataset", "measure"])
    names, rows = list(study.references["method"].unique()), []
    for row, place in zip(table.rows + table.footer, places, strict=True):
        decimals = max(len(cell.text.partition(".")[2]) for cell in row if cell.value is not None)
        found = [means.loc[name, *place] for name in names] if place else []
        cells = [mean_cell(cell["mean"], cell["std"], decimals) for cell in found]
        rows.append(row + (cells or [ABSENT] * len(names)))
    shown = pd.DataFrame(filter(None, places), columns=["dataset", "measure"]).drop_duplicates()
    return replace(
        table,
        header=table.header + names,
        rows=rows[: len(table.rows)],
        footer=rows[len(table.rows) :],
        note=f"{table.note} A method with the true labels is a reference, and is not ranked.",
        data=pd.concat([table.data, study.references.merge(shown)]),
    )


CONTROL_BETTER, CONTROL_WORSE = "•", "○"


def marks_note(control: str) -> str:
    return (
        f"{CONTROL_BETTER} means that {control} is significantly better, and {CONTROL_WORSE} that "
        f"it is significantly worse (corrected resampled t-test at {ALPHA}, not adjusted; it needs "
        f"two splits and a value of {control})."
    )


def with_marks(
    study: StudyFolder, summary: pd.DataFrame, runs: pd.DataFrame, control: str
) -> pd.DataFrame:
    """`summary` with the `p_value` of each mean against the control's, and its `mark`."""
    tests = against_control(study.on_distinct_splits(runs), control, study.test_shares)
    if tests.empty:
        return summary.assign(p_value=np.nan, mark="")
    marks = np.select([tests["low"] > 0, tests["high"] < 0], [CONTROL_BETTER, CONTROL_WORSE], "")
    cell = ["dataset", "method", "measure"]
    tested = tests.assign(method=tests["rival"], mark=marks)[[*cell, "p_value", "mark"]]
    return summary.merge(tested, how="left", on=cell).fillna({"mark": ""})
