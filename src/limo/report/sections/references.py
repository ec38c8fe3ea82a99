"""Our results beside the authors' code and beside other papers."""

from dataclasses import replace

import pandas as pd

from limo.analysis import references
from limo.analysis.references import AUTHORS_CODE_ORIGIN, Z_LIMIT
from limo.report.blocks import Block, Bullets, Caution, Cell, Choice, Paragraph, Section, Table
from limo.report.cells import decimals_for, mean_cell, number
from limo.report.folder import StudyFolder
from limo.report.wording import DIRECTIONS, counted, directed, file_stems, listed, title


def _from_catalog(study: StudyFolder, table: pd.DataFrame) -> pd.DataFrame:
    """A user's own file may bear a public dataset's name, and must not be compared as it."""
    return table[table["dataset"].isin(study.facts.index[study.facts["in_catalog"]])]


def _fidelity_table(name: str, heading: str, cells: pd.DataFrame) -> Table:
    paired = bool(cells["same_split_difference"].notna().any())
    rows = []
    for row in cells.itertuples():
        spec = f".{decimals_for([row.ours, row.theirs])}f"
        z = number(row.z, "+.1f", bold=row.flagged)
        rows.append(
            [
                *(Cell(row.method), Cell(title(row.measure))),
                *(number(row.ours, spec), number(row.theirs, spec)),
                Cell(f"{row.our_splits} / {row.their_splits}", row.their_splits),
                number(row.difference, f"+{spec}"),
                replace(z, tone="bad") if row.flagged else z,
                *([number(row.same_split_difference, f"+{spec}")] if paired else []),
            ]
        )
    return Table(
        name,
        heading,
        "Theirs is a run of the authors' code, not a figure from their paper. Difference is our "
        "mean minus theirs, and z is that over its standard error, with the spread taken from our "
        f"splits. Bold marks z past ±{Z_LIMIT}."
        + (" Same splits is the mean difference on the splits that both ran." if paired else ""),
        ["Method", "Measure", "Ours", "Theirs", "Runs", "Difference", "z"]
        + (["Same splits"] if paired else []),
        rows,
        cells,
        label_columns=2,
    )


def fidelity(study: StudyFolder) -> Section | None:
    if not study.has("fidelity"):
        return None
    runs = _from_catalog(study, study.results[study.results["method"].isin(study.variants)])
    authors_splits = set(study.facts.index[study.facts["split_kind"] == "authors"])
    cells = references.fidelity(runs, references.authors_code(), authors_splits)
    if cells.empty:
        reason = "No unmodified LIMO variant ran on a dataset that the authors' code was run on."
        return Section("Fidelity", [Caution(reason)])
    options: dict[str, list[Block]] = {
        dataset: [
            _fidelity_table(f"fidelity_{dataset}", f"Ours and the authors' code on {dataset}", part)
        ]
        for dataset, part in cells.groupby("dataset", sort=False)
    }
    blocks: list[Block] = [Paragraph(AUTHORS_CODE_ORIGIN)]
    tested, flagged = cells.dropna(subset="z"), cells[cells["flagged"]]
    if len(flagged):
        where = "; ".join(
            f"{title(row.measure)} of {row.method} on {row.dataset} "
            f"(z = {number(row.z, '+.1f').text})"
            for row in flagged.itertuples()
        )
        blocks.append(Caution(f"More than {Z_LIMIT} standard errors from the reference: {where}."))
    if len(tested) < len(cells):
        blocks.append(Caution("A cell with one split of ours has no spread, and so no z."))
    finding = (
        f"Our LIMO variants are within {Z_LIMIT} standard errors of the authors' code in "
        f"{len(tested) - len(flagged)} of {counted(len(tested), 'cell')}."
    )
    blocks.append(Choice("Dataset", options))
    return Section("Fidelity", blocks, [finding] if len(tested) else [])


def _published_table(study: StudyFolder, dataset: str, rival: str, cells: pd.DataFrame) -> Table:
    rows = []
    for measure, ours in cells.groupby("measure", sort=False):
        theirs = ours.iloc[0]
        rows.append(
            [
                Cell(directed(measure) + (" (per label)" if theirs["per_label"] else "")),
                mean_cell(theirs["published_mean"], theirs["published_std"], 3),
                *(mean_cell(r.mean, r.std, 3, bold=r.lead > 0) for r in ours.itertuples()),
            ]
        )
    facts = study.facts.loc[dataset]
    return Table(
        f"published_{dataset}_{file_stems([rival])[rival]}",
        f"Ours and published results on {dataset}",
        f"{DIRECTIONS} Bold marks our means that are better than the published one. The protocols "
        f"differ. Ours: {counted(facts['splits'], 'split')}, testing on "
        f"{facts['test_share']:.0%} of the rows. Published: {listed(cells['protocol'].unique())} "
        f"({listed(cells['source'].unique())}).",
        ["Measure", f"{rival} (published)", *study.methods],
        rows,
        cells,
    )


def published_results(study: StudyFolder) -> Section | None:
    if not study.has("published"):
        return None
    cells = references.beside_published(
        _from_catalog(study, study.summary),
        references.best_known(),
        study.facts["labels"].to_dict(),
    )
    if cells.empty:
        reason = "No published figure is on record for this study's datasets."
        return Section("Published results", [Caution(reason)])
    sources = cells[["rival", "source", "protocol"]].drop_duplicates()
    options: dict[str, list[Block]] = {
        f"{dataset} ({rival})": [_published_table(study, dataset, rival, part)]
        for (dataset, rival), part in cells.groupby(["dataset", "rival"], sort=False)
    }
    blocks: list[Block] = [
        Caution(
            "These figures were copied from other papers, not rerun. Their splits, training-set "
            "sizes and preprocessing differ from ours, so a small gap either way shows nothing."
        ),
        Bullets([f"{row.rival}: {row.source}; {row.protocol}." for row in sources.itertuples()]),
        Choice("Dataset", options),
    ]
    leads = cells.loc[cells["method"] == study.control, "lead"].dropna()
    finding = (
        f"Beside published results for {listed(sources['rival'].unique())}, whose protocol "
        f"differs, {study.control} has the better mean in {(leads > 0).sum()} of "
        f"{counted(len(leads), 'cell')}."
    )
    return Section("Published results", blocks, [finding] if len(leads) else [])
