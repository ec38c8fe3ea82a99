"""How long the fits took, and what they warned of."""

from textwrap import shorten

import pandas as pd

from limo.report.blocks import Block, Cell, Chapter, Finding, Paragraph, Table
from limo.report.results.folder import StudyFolder
from limo.report.tables.cells import count, seconds
from limo.report.text.reused import time_caveat
from limo.report.text.wording import counted, listed


def _time_table(study: StudyFolder, fits: pd.DataFrame) -> Table:
    timed = [method for method in study.methods if method in set(fits["method"])]
    medians = fits.groupby(["dataset", "method"], sort=False)["fit_seconds"].median()
    grid = medians.unstack().reindex(index=study.datasets, columns=timed)
    return Table(
        "fit_seconds",
        "Seconds to fit one split",
        f"Median over splits, with tuning and without prediction, on "
        f"{study.provenance['hardware']}. Times depend on what else the machine was running.",
        ["Dataset", *timed],
        [[Cell(name), *map(seconds, row)] for name, row in grid.iterrows()],
        medians.reset_index(),
        caveat=time_caveat(study),
    )


def _warning_table(warned: pd.DataFrame) -> Table:
    runs = warned.groupby(["dataset", "method"], sort=False)["warnings"]
    counts = runs.agg(fits="size", first_warning="first").reset_index()
    columns = {
        "Dataset": counts["dataset"],
        "Method": counts["method"],
        "Fits": map(count, counts["fits"]),
        "First warning": [shorten(text, 300, placeholder="…") for text in counts["first_warning"]],
    }
    heading = "Fits that gave a warning"
    note = "Their results are included. In the report's folder data/, the table fits has them all."
    return Table.from_columns("warnings", heading, note, columns, counts, label_columns=2)


def fit_time(study: StudyFolder) -> Chapter | None:
    fits = study.data("fits")
    timed, blocks = fits.dropna(subset="fit_seconds"), list[Block]()
    if len(timed):
        blocks.append(study.layout.arranged(_time_table(study, timed)))
    elif fits["warnings"].isna().all():
        return None
    if outside := [method for method in study.methods if study.is_outside(method)]:
        blocks.append(Paragraph(f"Trained elsewhere, and so not timed: {listed(outside)}."))
    warned = fits.dropna(subset="warnings")
    if warned.empty:
        return Chapter("Fit time", [*blocks, Paragraph("No fit gave a warning.")])
    finding = (
        f"{len(warned)} of {counted(len(fits), 'fit')} gave a warning "
        f"({listed(warned['method'].unique())})."
    )
    return Chapter("Fit time", [*blocks, _warning_table(warned)], [Finding(finding, "warnings")])
