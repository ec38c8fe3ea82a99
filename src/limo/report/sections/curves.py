"""A sweep: test values against one quantity, with a table and ranks for each of its values."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

import pandas as pd

from limo.analysis.ranks import average_ranks, measures_in, summarise
from limo.analysis.sensitivity import Setting
from limo.datasets.weak import TRUE_LABELS
from limo.report.blocks import Block, Cell, Chapter, Choice, Heading, Paragraph, Plot, Table
from limo.report.figures.curves import curves
from limo.report.figures.sensitivity import scale_for
from limo.report.figures.style import looks_of
from limo.report.results.folder import StudyFolder
from limo.report.tables.cells import MEANS_NOTE, mean_cells, rank_cells
from limo.report.tables.methods import with_references
from limo.report.text.settings import seed_sentences
from limo.report.text.weak import with_labels_named
from limo.report.text.wording import DIRECTIONS, capitalised, directed, title

_NO_KIND = "none"
_SPREAD = "the mean over the splits, and its standard deviation."


def _as_number(setting: str) -> Setting:
    with suppress(ValueError):
        return float(setting)
    return setting


def _settings(study: StudyFolder) -> list[str]:
    """In their order on the axis."""
    settings = list(map(str, study.provenance["config"]["sweep"]["values"]))
    are_numbers = not any(isinstance(_as_number(setting), str) for setting in settings)
    return sorted(settings, key=float) if are_numbers else settings


def _for_each_setting(
    results: pd.DataFrame, settings: list[str]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The means and the ranks. Each value has its own ranks: the values are no further datasets."""
    summaries = {setting: summarise(results[results["setting"] == setting]) for setting in settings}
    means = [summary.assign(setting=setting) for setting, summary in summaries.items()]
    ranks = [
        average_ranks(summary).assign(setting=setting) for setting, summary in summaries.items()
    ]
    return pd.concat(means, ignore_index=True), pd.concat(ranks, ignore_index=True)


def _means_table(
    study: StudyFolder, name: str, quantity: str, means: pd.DataFrame, ranks: pd.DataFrame
) -> Table:
    (measure,), methods, rows = measures_in(means), list(means["method"].unique()), []
    places: list[tuple[str, str] | None] = []
    for setting, own in means.groupby("setting", sort=False):
        for dataset, cells in own.groupby("dataset", sort=False):
            shown = mean_cells(cells, measure, study.layout.digits)
            rows.append([Cell(setting), Cell(dataset), *shown])
            places.append((dataset, measure))
        shown = rank_cells(ranks[ranks["setting"] == setting], measure, methods)
        rows.append([Cell(setting), Cell("average rank"), *shown])
        places.append(None)
    heading = study.view.heading(f"{capitalised(directed(measure))} against {quantity}", [measure])
    note = " ".join([DIRECTIONS, MEANS_NOTE, *seed_sentences(study)])
    header = ["Value", "Dataset", *methods]
    table = Table(name, heading, note, header, rows, means, 2, methods_across=True)
    return with_references(study, table, places)


def _ranks_table(study: StudyFolder, name: str, quantity: str, ranks: pd.DataFrame) -> Table:
    methods, keys = list(ranks["method"].unique()), study.grouping.ordered(measures_in(ranks))
    rows = [
        [Cell(title(key)), Cell(setting), *rank_cells(own, key, methods)]
        for key in keys
        for setting, own in ranks.groupby("setting", sort=False)
    ]
    note = "For each value alone, the methods' ranks on the datasets are averaged. 1 is best."
    header = ["Measure", "Value", *methods]
    heading = study.view.heading(f"Average ranks against {quantity}")
    return Table(name, heading, note, header, rows, ranks, 2, methods_across=True)


def _of_kind(study: StudyFolder, kind: str, results: pd.DataFrame) -> Sequence[Block]:
    parameter, settings = study.provenance["config"]["sweep"]["parameter"], _settings(study)
    quantity, stem = parameter.replace("training_share", "the share of training rows"), "curve"
    if kind != _NO_KIND:
        what = kind.replace("_", " ") if "_" in kind else f"{kind} labels"
        quantity, stem = f"the {parameter} of {what}", f"curve_{kind}"
    means, ranks = _for_each_setting(results, settings)
    scale, options = scale_for(list(map(_as_number, settings)), 2), dict[str, list[Block]]()
    for key in study.grouping.ordered(measures_in(means)):
        name, own = f"{stem}_{study.measure_stems[key]}", means[means["measure"] == key]
        about = study.view.heading(f"{capitalised(title(key))} against {quantity}", [key])
        references = study.references[study.references["measure"] == key]
        looks = looks_of(study, own["method"])
        draw = partial(curves, own, references, settings, scale, quantity, looks)
        caption = f"{about}: {_SPREAD} {scale.note}".strip()
        plot = Plot(name, caption, draw, study.view.thresholds([key]))
        options[title(key)] = [plot, _means_table(study, name, quantity, own, ranks)]
    blocks: list[Block] = [
        Heading(f"Against {quantity}"),
        Choice("Measure", options),
        _ranks_table(study, f"{stem}_ranks", quantity, ranks),
    ]
    # The sweep's kind takes the place of the study's.
    return with_labels_named(study, blocks, with_kind=kind == _NO_KIND)


def sweep_curves(study: StudyFolder) -> Chapter | None:
    results = study.data("sweep")
    results = results[results["kind"] != TRUE_LABELS]
    if results.empty:
        return None
    blocks: list[Block] = [
        Paragraph(
            "All values use the same test rows, with their true labels. The other sections show "
            "the study as its config has it without the sweep."
        )
    ]
    if any(key.startswith("psp_at_") for key in study.measures):
        note = "PSP weighs labels by each value's own training labels. Compare it within one value."
        blocks.append(Paragraph(note))
    for kind, own in results.groupby("kind", sort=False):
        blocks += _of_kind(study, kind, own)
    return Chapter("Curves", blocks)
