"""Our results beside figures from other papers."""

import pandas as pd

from limo.analysis.published import beside_published, best_known, best_on_fixed_splits
from limo.analysis.ranks import measures_in
from limo.report.blocks import Block, Bullets, Caution, Cell, Chapter, Choice, Finding, Table
from limo.report.results.folder import StudyFolder
from limo.report.sections.zero_division import other_convention
from limo.report.tables.cells import ABSENT, mean_cell
from limo.report.text.splits import split_phrase
from limo.report.text.wording import DIRECTIONS, directed, listed

_CAUTION = (
    "We copied these figures from a few other papers, and did not run those methods. Their rows, "
    "splits and preprocessing may differ from ours, so a small gap either way shows nothing."
)


def _cells(study: StudyFolder, summary: pd.DataFrame, published: pd.DataFrame) -> pd.DataFrame:
    ours = study.stored.table(study.from_catalog(summary))
    n_labels = study.facts["labels"].rename(study.stored.dataset).to_dict()
    # The rival is another paper's method, whatever its name.
    return study.shown.table(beside_published(ours, published, n_labels), method_columns=["method"])


def _table(study: StudyFolder, name: str, dataset: str, cells: pd.DataFrame, digits: int) -> Table:
    rows = []
    for (measure, rival), ours in cells.groupby(["measure", "rival"], sort=False):
        theirs = ours.iloc[0]
        means = {
            r.method: mean_cell(r.mean, r.std, digits, bold=r.lead > 0) for r in ours.itertuples()
        }
        name_of_row = directed(measure) + (" (per label)" if theirs["per_label"] else "")
        published = mean_cell(theirs["published_mean"], theirs["published_std"], digits)
        own = [means.get(method, ABSENT) for method in study.methods]
        rows.append([Cell(f"{name_of_row}, {rival}"), published, *own])
    return Table(
        f"{name}_{study.stored.dataset(dataset)}",
        study.view.heading(f"Ours and published results on {dataset}", cells["measure"]),
        f"{DIRECTIONS} Bold marks our values that are better than the published one. Ours are from "
        f"{split_phrase(study.facts.loc[dataset])}. The published ones were copied from "
        f"{listed(cells['source'].unique())}. Their rows and protocols may differ from ours.",
        ["Measure and published method", "Published", *study.methods],
        rows,
        cells,
    )


def _blocks(study: StudyFolder, name: str, cells: pd.DataFrame, digits: int) -> list[Block]:
    digits = digits if study.layout.digits is None else study.layout.digits
    options: dict[str, list[Block]] = {}
    for dataset, own in cells.groupby("dataset", sort=False):
        sources = own.groupby(["source", "protocol"], sort=False)["rival"].unique()
        credits = [f"{listed(names)}: {source}; {how}." for (source, how), names in sources.items()]
        table = _table(study, name, dataset, own, digits)
        options[dataset] = [study.layout.arranged(table), Bullets(credits)]
    conventions = other_convention(study, measures_in(cells))
    return [Caution(_CAUTION), *conventions, Choice("Dataset", options)]


def published_results(study: StudyFolder) -> Chapter | None:
    cells = _cells(study, study.summary, best_known())
    if cells.empty:
        reason = "No published figure is on record for this study's datasets and measures."
        return None if study.is_excerpt else Chapter("Published results", [Caution(reason)])
    return Chapter("Published results", _blocks(study, "published", cells, digits=3))


def fixed_splits(study: StudyFolder) -> Chapter | None:
    """On the datasets' own training and test files, beside the best figures that we found."""
    given = study.facts.index[study.facts["split_kind"] == "given"]
    summary = study.summary[study.summary["dataset"].isin(given)]
    cells = _cells(study, summary, best_on_fixed_splits())
    if cells.empty:
        return None
    leads = cells[cells["method"] == study.control].groupby("dataset", sort=False)["lead"]
    tallies = [f"{(own > 0).sum()} of {own.count()} on {dataset}" for dataset, own in leads]
    finding = (
        f"Of the best published figures that we found for these splits, {study.control} passes "
        f"{listed(tallies or ['none'])}. Their rows and protocols may differ from ours."
    )
    blocks = _blocks(study, "fixed_split", cells, digits=4)
    return Chapter("Fixed splits", blocks, [Finding(finding)])
