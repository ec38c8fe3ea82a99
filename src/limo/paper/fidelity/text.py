"""What the report says of our agreement with the authors' code."""

from dataclasses import replace

import pandas as pd

from limo.analysis.ranks import measures_in
from limo.paper.fidelity.comparison import AUTHORS_CODE_ORIGIN, Z_LIMIT, authors_code, fidelity
from limo.paper.variants import unmodified_variants
from limo.report.blocks import Caution, Cell, Chapter, Choice, Finding, Paragraph, Table
from limo.report.results.folder import StudyFolder
from limo.report.sections.zero_division import other_convention
from limo.report.tables.cells import decimals_for, number
from limo.report.text.wording import counted, title


def _z_cell(z: float, is_flagged: bool) -> Cell:
    return replace(number(z, "+.1f", bold=is_flagged), tone="bad" if is_flagged else "")


def _table(study: StudyFolder, dataset: str, cells: pd.DataFrame) -> Table:
    specs = [f".{decimals_for(means)}f" for means in cells[["ours", "theirs"]].to_numpy()]
    signed = [f"+{spec}" for spec in specs]
    runs = zip(cells["our_splits"], cells["their_splits"], strict=True)
    columns = {
        "Method": cells["method"],
        "Measure": map(title, cells["measure"]),
        "Ours": map(number, cells["ours"], specs),
        "Theirs": map(number, cells["theirs"], specs),
        "Runs": [Cell(f"{ours} / {theirs}", theirs) for ours, theirs in runs],
        "Difference": map(number, cells["difference"], signed),
        "z": map(_z_cell, cells["z"], cells["flagged"]),
    }
    note = (
        "Theirs is a run of the authors' code, not a figure from their paper. Difference is our "
        "mean minus theirs, and z is that over its standard error, with the spread taken from our "
        f"splits. Bold marks z past ±{Z_LIMIT}."
    )
    if cells["same_split_difference"].notna().any():
        columns["Same splits"] = map(number, cells["same_split_difference"], signed)
        note += " Same splits is the mean difference on the splits that both ran."
    name = f"fidelity_{study.stored.dataset(dataset)}"
    heading = study.own.heading(f"Ours and the authors' code on {dataset}", cells["measure"])
    return Table.from_columns(name, heading, note, columns, cells, label_columns=2)


def chapter(study: StudyFolder) -> Chapter | None:
    runs = study.stored.table(study.from_catalog(study.own.runs))
    runs = runs[runs["method"].isin(unmodified_variants(study))]
    on_authors_splits = study.facts.index[study.facts["split_kind"] == "authors"]
    authors_splits = set(map(study.stored.dataset, on_authors_splits))
    cells = study.shown.table(fidelity(runs, authors_code(), authors_splits))
    if cells.empty:
        reason = "No unmodified LIMO variant shares a dataset and a measure with the authors' runs."
        return None if study.is_excerpt else Chapter("Fidelity", [Caution(reason)])
    by_dataset = cells.groupby("dataset", sort=False)
    options = {dataset: [_table(study, dataset, own)] for dataset, own in by_dataset}
    blocks = [Paragraph(AUTHORS_CODE_ORIGIN), *other_convention(study, measures_in(cells))]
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
