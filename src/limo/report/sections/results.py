"""Means by measure and by dataset."""

from dataclasses import replace

import pandas as pd

from limo.analysis.ranks import measures_in
from limo.measures.records import find_measure
from limo.report.blocks import Block, Caution, Cell, Chapter, Choice, Finding, Table, Weight
from limo.report.results.folder import StudyFolder
from limo.report.results.views import View
from limo.report.sections.zero_division import cap_notes, zero_division_notes
from limo.report.tables.cells import MEANS_NOTE, mean_cells, rank_cells
from limo.report.tables.methods import dataset_table, marks_note, with_marks, with_references
from limo.report.text.absent import absences
from limo.report.text.settings import seed_sentences
from limo.report.text.winners import dataset_caveat, measure_caveats
from limo.report.text.wording import capitalised, counted, directed, listed, title


def missing_cells(summary: pd.DataFrame) -> list[Block]:
    """A caution that names every missing mean, if there is one."""
    gaps: dict[tuple[str, str], list[str]] = {}
    n_measures = summary["measure"].nunique()
    missing = summary[summary["mean"].isna()]
    for (dataset, method), keys in missing.groupby(["dataset", "method"], sort=False)["measure"]:
        lacking = "every measure" if len(keys) == n_measures else listed(map(title, keys))
        gaps.setdefault((dataset, lacking), []).append(method)
    if not gaps:
        return []
    where = "; ".join(
        f"{lacking} of {listed(methods)} on {dataset}"
        for (dataset, lacking), methods in gaps.items()
    )
    return [
        Caution(
            f"Missing, and shown as n/a: {where}. A mean is missing if the method lacks a split "
            "that another has, or if no split has a value. That dataset is then left out of that "
            "measure's ranks, for every method."
        )
    ]


def _undefined_splits(study: StudyFolder) -> list[Block]:
    defined = study.results.dropna(subset="value").groupby(["dataset", "measure"], sort=False)
    short = [
        f"{title(measure)} on {dataset} ({n_splits} of {study.facts.at[dataset, 'splits']})"
        for (dataset, measure), n_splits in defined["split"].nunique().items()
        if n_splits < study.facts.at[dataset, "splits"]
    ]
    sentence = "Some means rest on fewer splits, as no method has a value on the others"
    return [Caution(f"{sentence}: {listed(short)}.")] if short else []


def _marked(study: StudyFolder, view: View) -> pd.DataFrame:
    """The means, with the marks against the control if the layout asks for them."""
    if not study.layout.mark:
        return view.summary
    return with_marks(study, view.summary, view.runs, study.control)


def _notes(study: StudyFolder) -> list[str]:
    return seed_sentences(study) + ([marks_note(study.control)] if study.layout.mark else [])


def _measure_table(study: StudyFolder, view: View, prefix: str, cells: pd.DataFrame) -> Table:
    """Datasets × methods means, from one measure's part of a summary, above the average ranks."""
    (key,), methods = measures_in(cells), list(cells["method"].unique())
    better = "Higher" if find_measure(key).higher_is_better else "Lower"
    notes = _notes(study) + absences(study, cells, view) + cap_notes(study, [key])
    return Table(
        f"{prefix}_{study.measure_stems[key]}",
        view.heading(capitalised(directed(key)), [key]),
        " ".join([f"{better} is better.", MEANS_NOTE, *notes]),
        ["Dataset", *methods],
        [
            [Cell(dataset), *mean_cells(contenders, key, study.layout.digits)]
            for dataset, contenders in cells.groupby("dataset", sort=False)
        ],
        cells,
        footer=[[Cell("average rank"), *rank_cells(view.ranks, key, methods)]],
    )


def by_measure(study: StudyFolder, view: View, prefix: str = "measure") -> Choice:
    """A table for each measure."""
    summary = _marked(study, view)
    options: dict[str, list[Block]] = {}
    caveats = measure_caveats(study)
    for key in study.grouping.ordered(measures_in(summary)):
        cells = summary[summary["measure"] == key]
        table = _measure_table(study, view, prefix, cells)
        if view.is_shared == study.view.is_shared:
            places = [(dataset, key) for dataset in cells["dataset"].unique()]
            table = with_references(study, table, [*places, None])
        options[title(key)] = [study.layout.arranged(replace(table, caveat=caveats.get(key, "")))]
    return Choice("Measure", options)


def _by_dataset(study: StudyFolder) -> Choice:
    options: dict[str, list[Block]] = {}
    for dataset, cells in _marked(study, study.view).groupby("dataset", sort=False):
        name = f"dataset_{study.dataset_stems[dataset]}"
        heading = study.view.heading(f"Results on {dataset}")
        notes = _notes(study) + cap_notes(study, study.measures, [dataset])
        table = dataset_table(name, heading, cells, study.grouping, study.layout, notes)
        keys = study.grouping.ordered(measures_in(cells))
        table = with_references(study, table, [(dataset, key) for key in keys])
        table = replace(table, caveat=dataset_caveat(study, dataset))
        options[dataset] = [study.layout.arranged(table)]
    return Choice("Dataset", options)


def results(study: StudyFolder) -> Chapter:
    blocks = [
        *missing_cells(study.summary),
        *_undefined_splits(study),
        by_measure(study, study.view),
        _by_dataset(study),
        *zero_division_notes(study),
    ]
    warnings = []
    if absent := absences(study, study.summary):
        warnings.append(" ".join(absent))
    if n_missing := int(study.summary["mean"].isna().sum()):
        warnings.append(
            f"Missing: {counted(n_missing, 'mean')} of {len(study.summary)}. A dataset with a "
            "missing mean is left out of that measure's ranks."
        )
    return Chapter("Results", blocks, [Finding(text, weight=Weight.WARNING) for text in warnings])
