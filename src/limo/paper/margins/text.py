"""What the report says of the margins and of the threshold families."""

from functools import partial

import pandas as pd

from limo.analysis.ranks import measures_in, summarise
from limo.measures.records import MEASURES
from limo.paper.margins.figures import margin_shares
from limo.report.blocks import Block, Cell, Chapter, Choice, Figures, Heading, Plot, Table
from limo.report.cells import MEANS_NOTE, mean_cells, number
from limo.report.figures.style import method_looks
from limo.report.folder import StudyFolder
from limo.report.wording import capitalised, directed, family_title, title
from limo.thresholds.policy import AUTHORS, make_rule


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
        "Mean over splits, among the rows or labels that have both classes. A tuned method's are "
        "those of the model that it chose for micro-AUC, with out-of-fold scores on training rows.",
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
    rule = make_rule(AUTHORS, measure)
    authors = family_title(rule.family)
    if rule.measure != measure:
        authors += (
            f", with the cut that is best for {title(rule.measure)}, "
            "so its values differ from these"
        )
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


def _share_figures(study: StudyFolder, margins: pd.DataFrame) -> Figures:
    plots, looks = [], method_looks(study.methods)
    for part, shares in margins.groupby("part"):
        caption = (
            f"The share of positive margins on {'test' if part == 'test' else 'training'} rows, "
            "against the test measures that each margin should explain. A point is one method's "
            "mean on one dataset. Coverage is divided by the number of labels."
        )
        draw = partial(margin_shares, shares, study.summary, study.facts["labels"], looks)
        plots.append(Plot(f"margin_shares_{part}", caption, draw))
    return Figures(plots)


def chapter(study: StudyFolder) -> Chapter | None:
    blocks: list[Block] = []
    if len(margins := study.data("margins")):
        blocks += [_share_figures(study, margins), _share_table(margins)]
    if len(families := study.data("families")):
        summary = pd.concat(
            summarise(runs).assign(threshold=family)
            for family, runs in families.groupby("threshold", sort=False)
        )
        options: dict[str, list[Block]] = {
            title(key): [_family_table(summary, key)]
            for key in study.grouping.ordered(measures_in(summary))
        }
        blocks += [Heading("The same scores under each family"), Choice("Measure", options)]
    return Chapter("Margins and thresholds", blocks) if blocks else None
