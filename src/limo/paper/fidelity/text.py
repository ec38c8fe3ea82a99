"""What the report says of our agreement with the authors' code."""

from dataclasses import replace

import pandas as pd

from limo.analysis.ranks import measures_in
from limo.paper.fidelity.comparison import AUTHORS_CODE_ORIGIN, Z_LIMIT, authors_code, fidelity
from limo.paper.variants import unmodified_variants
from limo.report.blocks import Block, Caution, Cell, Chapter, Choice, Finding, Paragraph, Table
from limo.report.results.folder import StudyFolder
from limo.report.sections.zero_division import other_convention
from limo.report.tables.cells import decimals_for, number
from limo.report.text.wording import counted, title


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


def chapter(study: StudyFolder) -> Chapter | None:
    runs = study.stored.table(study.from_catalog(study.own.runs))
    runs = runs[runs["method"].isin(unmodified_variants(study))]
    on_authors_splits = study.facts.index[study.facts["split_kind"] == "authors"]
    authors_splits = set(map(study.stored.dataset, on_authors_splits))
    cells = study.shown.table(fidelity(runs, authors_code(), authors_splits))
    if cells.empty:
        reason = "No unmodified LIMO variant shares a dataset and a measure with the authors' runs."
        return None if study.is_excerpt else Chapter("Fidelity", [Caution(reason)])
    options: dict[str, list[Block]] = {
        dataset: [
            _fidelity_table(
                f"fidelity_{study.stored.dataset(dataset)}",
                study.own.heading(f"Ours and the authors' code on {dataset}", part["measure"]),
                part,
            )
        ]
        for dataset, part in cells.groupby("dataset", sort=False)
    }
    blocks: list[Block] = [
        Paragraph(AUTHORS_CODE_ORIGIN),
        *other_convention(study, measures_in(cells)),
    ]
    tested, flagged = cells.dropna(subset="z"), cells[cells["flagged"]]
    if len(flagged):
        where = "; ".join(
            f"{title(row.measure)} of {row.method} on {row.dataset} "
            f"(z = {number(row.z, '+.1f').text})"
            for row in flagged.itertuples()
        )
        blocks.append(Caution(f"More than {Z_LIMIT} standard errors from the reference: {where}."))
    if len(tested) < len(cells):
        blocks.append(Caution("With one split of ours, a comparison has no spread and no z."))
    finding = (
        f"Our LIMO variants are within {Z_LIMIT} standard errors of the authors' code in "
        f"{len(tested) - len(flagged)} of {counted(len(tested), 'comparison')}."
    )
    blocks.append(Choice("Dataset", options))
    return Chapter("Fidelity", blocks, [Finding(finding)] if len(tested) else [])
