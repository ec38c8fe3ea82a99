"""The margins that the methods reach on the benchmarks, and the threshold families compared."""

import pandas as pd

from limo.analysis.ranks import measures_in, summarise
from limo.measures.records import MEASURES
from limo.report.blocks import Block, Cell, Choice, Figures, Heading, Section, Table
from limo.report.cells import MEANS_NOTE, mean_cells, number
from limo.report.folder import StudyFolder
from limo.report.wording import capitalised, directed, family_title, in_margin_order, title


def _share_table(margins: pd.DataFrame) -> Table:
    columns = [
        (kind, part) for kind in ("label_share", "instance_share") for part in ("train", "test")
    ]
    runs = margins.groupby(["dataset", "method", "part"], sort=False)
    means = runs[["label_share", "instance_share"]].mean()
    shares = means.unstack("part", sort=False).reindex(columns=columns)
    return Table(
        "margin_shares",
        "Share of positive margins",
        "Mean over splits, among the rows or labels that have both classes. Tuned methods have "
        "none, as they pick a model for each measure.",
        [
            *("Dataset", "Method", "Label-wise, train", "Label-wise, test"),
            *("Instance-wise, train", "Instance-wise, test"),
        ],
        [
            [*map(Cell, run), *(number(share, ".1%") for share in values)]
            for run, values in shares.iterrows()
        ],
        means.reset_index(),
        label_columns=2,
        folded=True,
    )


def _family_table(summary: pd.DataFrame, measure: str) -> Table:
    record = MEASURES[measure]
    cells = summary[summary["measure"] == measure]
    families = list(cells["threshold"].unique())
    authors = family_title(str(record.authors_threshold))
    if measure == "instance_f1":
        authors += ", with the cut that is best for micro-F1, so its values differ from these"
    return Table(
        f"families_{measure}",
        f"{capitalised(directed(measure))} under each threshold family",
        f"The theory names {' or '.join(map(family_title, record.threshold_families))}; the "
        f"authors' code uses {authors}. {MEANS_NOTE}",
        ["Dataset", "Method", *(family_title(family).capitalize() for family in families)],
        [
            [*map(Cell, run), *mean_cells(found.set_index("threshold").reindex(families), measure)]
            for run, found in cells.groupby(["dataset", "method"], sort=False)
        ],
        cells,
        label_columns=2,
    )


def margins_and_thresholds(study: StudyFolder) -> Section | None:
    blocks: list[Block] = []
    if len(margins := study.data("margins")):
        blocks += [Figures(["margin_shares_test", "margin_shares_train"]), _share_table(margins)]
    if len(families := study.data("families")):
        summary = pd.concat(
            summarise(runs).assign(threshold=family)
            for family, runs in families.groupby("threshold", sort=False)
        )
        options: dict[str, list[Block]] = {
            title(key): [_family_table(summary, key)]
            for key in in_margin_order(measures_in(summary))
        }
        blocks += [Heading("The same scores under each family"), Choice("Measure", options)]
    return Section("Margins and thresholds", blocks) if blocks else None
