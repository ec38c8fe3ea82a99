"""How much a method's values vary when only its seed changes."""

import pandas as pd

from limo.report.blocks import Cell, Chapter, Choice, Paragraph, Table
from limo.report.results.folder import StudyFolder
from limo.report.tables.cells import numbers
from limo.report.text.settings import seed_sentences
from limo.report.text.wording import title


def _table(study: StudyFolder, dataset: str, cells: pd.DataFrame) -> Table:
    spreads = cells.pivot(index="measure", columns="method", values="seed_std")
    spreads = spreads.loc[study.grouping.ordered(spreads.index), cells["method"].unique()]
    table = Table(
        f"seeds_{study.dataset_stems[dataset]}",
        study.view.heading(f"The spread that the seed alone causes on {dataset}"),
        "The standard deviation over the seeds of one split, pooled over the splits. It is 0 if a "
        "method draws nothing at random, or if its own code fixes its seed.",
        ["Measure", *spreads.columns],
        [[Cell(title(key)), *numbers(row, ".4f")] for key, row in spreads.iterrows()],
        cells,
    )
    return study.layout.arranged(table)


def seeds(study: StudyFolder) -> Chapter | None:
    if not (sentences := seed_sentences(study)):
        return None
    runs = study.results.dropna(subset="seed_std")
    by_cell = runs.groupby(["dataset", "method", "measure"], sort=False)["seed_std"]
    pooled = by_cell.agg(lambda spreads: (spreads**2).mean() ** 0.5).reset_index()
    lead = (
        f"{' '.join(sentences)} Seeds do not count as more splits: a test, and the ± beside a "
        "mean, use one value for each split. Fit times, margins, tuned choices and the counts for "
        "each label are those of the first seed."
    )
    by_dataset = pooled.groupby("dataset", sort=False)
    options = {dataset: [_table(study, dataset, cells)] for dataset, cells in by_dataset}
    return Chapter("Seeds", [Paragraph(lead), Choice("Dataset", options)])
