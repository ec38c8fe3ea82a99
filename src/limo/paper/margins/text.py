"""What the report says of the margins and of the threshold families."""

from functools import partial

import pandas as pd

from limo.analysis.ranks import measures_in, summarise
from limo.measures.records import find_measure
from limo.paper.margins.figures import explained_by_one_margin, margin_shares
from limo.report.blocks import Block, Cell, Chapter, Choice, Heading, Paragraph, Plot, Table
from limo.report.figures.style import looks_of
from limo.report.results.folder import StudyFolder
from limo.report.tables.cells import MEANS_NOTE, mean_cells
from limo.report.text.wording import capitalised, directed, family_title, listed, title
from limo.thresholds.policy import AUTHORS, make_rule


def _introduction(study: StudyFolder) -> Paragraph:
    text = (
        "The table data/margins.csv has each split's shares of positive margins, among the rows or "
        "labels that have both classes. On training rows, they are of the scores that thresholds "
        "are fitted on, which some methods hold out."
    )
    if len(study.data("tuning")):
        measures = study.provenance.get("excerpt", {}).get("measures", study.measures)
        chosen_for = "micro-AUC" if "micro_auc" in measures else "one of the study's measures"
        text += f" A tuned method's are those of the model that it chose for {chosen_for}."
    return Paragraph(text)


def _what_the_paper_uses(measure: str) -> str:
    """A sentence on the measure's threshold family. Only the paper's measures are compared."""
    rule = make_rule(AUTHORS, measure)
    authors = family_title(rule.family)
    if rule.measure != measure:
        authors += (
            f", with the threshold that is best for {title(rule.measure)}, "
            "so its values differ from these"
        )
    named = " or ".join(map(family_title, find_measure(measure).threshold_families))
    return f"The theory names {named}; the authors' code uses {authors}."


def _family_table(study: StudyFolder, summary: pd.DataFrame, measure: str) -> Table:
    cells = summary[summary["measure"] == measure]
    families, rows = list(cells["threshold"].unique()), []
    for run, found in cells.groupby(["dataset", "method"], sort=False):
        contenders = found.set_index("threshold").reindex(families)
        rows.append([*map(Cell, run), *mean_cells(contenders, measure, study.layout.digits)])
    return Table(
        f"families_{study.measure_stems[measure]}",
        f"{capitalised(directed(measure))} under each threshold family",
        f"{_what_the_paper_uses(measure)} {MEANS_NOTE}",
        ["Dataset", "Method", *(family_title(family).capitalize() for family in families)],
        rows,
        cells,
        label_columns=2,
    )


def _share_figures(study: StudyFolder, margins: pd.DataFrame) -> list[Plot]:
    plots, keys = [], explained_by_one_margin(study.measures)
    if not keys:
        return []
    for part, shares in margins.groupby("part"):
        caption = (
            f"The share of positive margins on {'test' if part == 'test' else 'training'} rows, "
            "against the test measures that each margin should explain. A point is one method's "
            "mean on one dataset."
        )
        if "coverage" in keys:
            caption += " Coverage is divided by the number of labels."
        if lacking := [name for name in study.methods if name not in set(shares["method"])]:
            caption += f" Left out, as there are no scores of these rows: {listed(lacking)}."
        n_labels, looks = study.facts["labels"], looks_of(study, shares["method"])
        draw = partial(margin_shares, shares, study.summary, keys, n_labels, looks)
        plots.append(Plot(f"margin_shares_{part}", caption, draw))
    return plots


def chapter(study: StudyFolder) -> Chapter | None:
    blocks: list[Block] = []
    if len(margins := study.data("margins")):
        blocks += [_introduction(study), *_share_figures(study, margins)]
    if len(families := study.data("families")):
        summary = pd.concat(
            summarise(runs).assign(threshold=family)
            for family, runs in families.groupby("threshold", sort=False)
        )
        options: dict[str, list[Block]] = {
            title(key): [_family_table(study, summary, key)]
            for key in study.grouping.ordered(measures_in(summary))
        }
        blocks += [Heading("The same scores under each family"), Choice("Measure", options)]
    return Chapter("Margins and thresholds", blocks) if blocks else None
