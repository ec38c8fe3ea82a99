"""Our results beside figures from other papers."""

import pandas as pd

from limo.analysis.published import (
    beside_best_published,
    beside_published,
    best_known,
    on_fixed_splits,
)
from limo.analysis.ranks import measures_in
from limo.report.blocks import Block, Bullets, Caution, Cell, Chapter, Choice, Finding, Table
from limo.report.results.folder import StudyFolder
from limo.report.results.names import file_stems
from limo.report.sections.zero_division import other_convention
from limo.report.tables.cells import ABSENT, mean_cell, number
from limo.report.text.splits import split_phrase
from limo.report.text.wording import DIRECTIONS, directed, listed


def _sources(cells: pd.DataFrame) -> Bullets:
    sources = cells.groupby(["source", "protocol"], sort=False)["rival"].unique()
    return Bullets(
        [f"{listed(names)}: {source}; {how}." for (source, how), names in sources.items()]
    )


def _published_table(study: StudyFolder, dataset: str, rival: str, cells: pd.DataFrame) -> Table:
    rows, digits = [], 3 if study.layout.digits is None else study.layout.digits
    for measure, ours in cells.groupby("measure", sort=False):
        theirs = ours.iloc[0]
        means = {
            r.method: mean_cell(r.mean, r.std, digits, bold=r.lead > 0) for r in ours.itertuples()
        }
        rows.append(
            [
                Cell(directed(measure) + (" (per label)" if theirs["per_label"] else "")),
                mean_cell(theirs["published_mean"], theirs["published_std"], digits),
                *(means.get(method, ABSENT) for method in study.methods),
            ]
        )
    facts = study.facts.loc[dataset]
    return Table(
        f"published_{study.stored.dataset(dataset)}_{file_stems([rival])[rival]}",
        study.view.heading(f"Ours and published results on {dataset}", cells["measure"]),
        f"{DIRECTIONS} Bold marks our means that are better than the published one. The protocols "
        f"differ. Ours: {split_phrase(facts)}. "
        f"Published: {listed(cells['protocol'].unique())} "
        f"({listed(cells['source'].unique())}).",
        ["Measure", f"{rival} (published)", *study.methods],
        rows,
        cells,
    )


def _same_methods(study: StudyFolder, cells: pd.DataFrame) -> list[Block]:
    """Our runs of the built-in methods that the other papers ran too."""
    is_built_in = cells["method"].map(lambda name: study.described(name)["builtin"])
    same = cells[
        is_built_in & (cells["method"].map(study.stored.method) == cells["rival"].str.lower())
    ]
    if same.empty:
        return []
    keys, rows = study.grouping.ordered(measures_in(same)), []
    for (dataset, method), own in same.groupby(["dataset", "method"], sort=False):
        values = own.set_index("measure").reindex(keys)
        for column, whose in (("mean", "ours"), ("published_mean", "published")):
            rows.append([Cell(dataset), Cell(method), Cell(whose), *map(number, values[column])])
    heading = study.view.heading("The same methods, here and as published", keys)
    header = ["Dataset", "Method", "Run", *map(directed, keys)]
    note = f"{DIRECTIONS} The splits, the scaling, the grids and the thresholds differ."
    return [Table("published_same_methods", heading, note, header, rows, same, label_columns=3)]


def published_results(study: StudyFolder) -> Chapter | None:
    cells = beside_published(
        study.stored.table(study.from_catalog(study.summary)),
        best_known(),
        study.facts["labels"].rename(study.stored.dataset).to_dict(),
    )
    # The rival is another paper's method, whatever its name.
    cells = study.shown.table(cells, method_columns=["method"])
    if cells.empty:
        reason = "No published figure is on record for this study's datasets and measures."
        return None if study.is_excerpt else Chapter("Published results", [Caution(reason)])
    options: dict[str, list[Block]] = {}
    for (dataset, rival), part in cells.groupby(["dataset", "rival"], sort=False):
        table = _published_table(study, dataset, rival, part)
        options.setdefault(dataset, []).append(study.layout.arranged(table))
    blocks: list[Block] = [
        Caution(
            "These figures were copied from other papers, not rerun. Their splits, training-set "
            "sizes and preprocessing differ from ours, so a small gap either way shows nothing."
        ),
        *other_convention(study, measures_in(cells)),
        _sources(cells),
        *_same_methods(study, cells),
        Choice("Dataset", options),
    ]
    return Chapter("Published results", blocks)


def _beside_best(study: StudyFolder) -> pd.DataFrame:
    given = study.facts.index[study.facts["split_kind"] == "given"]
    summary = study.from_catalog(study.summary[study.summary["dataset"].isin(given)])
    cells = beside_best_published(study.stored.table(summary), on_fixed_splits())
    # The rival is another paper's method, whatever its name.
    return study.shown.table(cells, method_columns=["method"])


def _fixed_split_table(study: StudyFolder, dataset: str, cells: pd.DataFrame) -> Table:
    rows, spec = [], f".{4 if study.layout.digits is None else study.layout.digits}f"
    for measure, ours in cells.groupby("measure", sort=False):
        theirs = ours.iloc[0]
        values = {r.method: number(r.mean, spec, bold=r.lead > 0) for r in ours.itertuples()}
        rows.append(
            [
                Cell(directed(measure)),
                *(values.get(method, ABSENT) for method in study.methods),
                number(theirs["published"], spec),
                Cell(theirs["rival"]),
            ]
        )
    return Table(
        f"fixed_split_{study.stored.dataset(dataset)}",
        study.view.heading(f"Ours and the best published figures on {dataset}", cells["measure"]),
        f"{DIRECTIONS} Bold marks our values that are better than the published one. Ours are from "
        "one run on the dataset's own test rows. The published figures were copied, not rerun, and "
        "their rows and protocols may differ.",
        ["Measure", *study.methods, "Best published", "By"],
        rows,
        cells,
        methods_across=True,
    )


def fixed_splits(study: StudyFolder) -> Chapter | None:
    """On the datasets' own training and test files, beside the best figures that we found."""
    cells = _beside_best(study)
    if cells.empty:
        return None
    blocks: list[Block] = [
        Caution(
            "These are the best figures that we found in a few papers, not a survey. Each is on a "
            "single split, so a small gap either way shows nothing."
        ),
        *other_convention(study, measures_in(cells)),
    ]
    tallies = []
    for dataset, own in cells.groupby("dataset", sort=False):
        blocks.append(_fixed_split_table(study, dataset, own))
        blocks.append(_sources(own))
        leads = own.loc[own["method"] == study.control, "lead"].dropna()
        tallies.append(f"{(leads > 0).sum()} of {len(leads)} on {dataset}")
    finding = (
        f"Of the best published figures that we found for these splits, {study.control} passes "
        f"{listed(tallies)}. Their rows and protocols may differ from ours."
    )
    return Chapter("Fixed splits", blocks, [Finding(finding)])
