"""What tuning chose, and how much each parameter matters."""

from collections import defaultdict
from functools import partial

import pandas as pd

from limo.analysis.edges import edge_choices
from limo.analysis.ranks import measures_in
from limo.analysis.sensitivity import tuned_settings
from limo.report.blocks import (
    Block,
    Cell,
    Chapter,
    Choice,
    Explorer,
    Finding,
    Heading,
    Paragraph,
    Plot,
    Table,
    Weight,
)
from limo.report.figures.sensitivity import MAX_NAMED_DATASETS, MAX_PANELS, scale_for, sensitivity
from limo.report.results.choices import tuned_choices
from limo.report.results.folder import StudyFolder
from limo.report.results.names import file_stems
from limo.report.tables.cells import count, numbers
from limo.report.text.wording import DIRECTIONS, counted, listed


def _choice_table(study: StudyFolder, method: str, choices: pd.DataFrame) -> Table:
    counts = choices.groupby("candidate").size().sort_values(ascending=False, kind="stable")
    columns = {
        "Candidate": counts.index,
        "Total": map(count, counts),
        "Share": numbers(counts / len(choices), ".1%"),
    }
    note = "One choice for each dataset, split and measure. Only chosen candidates are listed."
    name = f"tuning_{study.method_stems[method]}"
    heading = f"How often each candidate of {method} was chosen"
    return Table.from_columns(name, heading, note, columns, counts.reset_index(name="total"))


def _edge_table(edges: pd.DataFrame) -> Table:
    rows = []
    edge_keys = ["method", "parameter", "edge", "value"]
    for (method, parameter, edge, value), found in edges.groupby(edge_keys, sort=False):
        shares = (f"{row.dataset} ({row.at_edge / row.choices:.0%})" for row in found.itertuples())
        cells = (method, parameter, f"{edge}, {value:g}", ", ".join(shares))
        rows.append([*map(Cell, cells)])
    return Table(
        "grid_edges",
        "Where tuning chose the edge of a grid",
        "The datasets on which more than half of a method's choices, one for each split and "
        "measure, are a parameter's lowest or highest value, and that share. A better value may "
        "lie beyond it. Only parameters with three or more values, all numbers, are checked.",
        ["Method", "Parameter", "Edge", "Datasets"],
        rows,
        edges,
        label_columns=3,
    )


def _edge_finding(edges: pd.DataFrame) -> Finding:
    where = listed(
        f"{method} ({', '.join(found['parameter'].unique())}) on "
        f"{counted(found['dataset'].nunique(), 'dataset')}"
        for method, found in edges.groupby("method", sort=False)
    )
    sentence = f"Tuning mostly chose the edge of the grid for {where}. A wider grid may do better."
    return Finding(sentence, "grid_edges", Weight.DETAIL)


def _caption(method: str, parameter: str, runs: pd.DataFrame, *, has_others: bool) -> list[str]:
    datasets = list(runs["dataset"].unique())
    where = datasets[0] if len(datasets) == 1 else counted(len(datasets), "dataset")
    sentences = [f"Validation values of {method} against {parameter}, on {where}."]
    if has_others:
        sentences.append(
            "On each split and measure, the other parameters are at their best for that setting."
        )
    sentences.append("A point is the mean over the splits. No test rows are used.")
    if len(datasets) > 1:
        sentences.append("Each dataset's best value is subtracted, so 0 marks its best setting.")
    if len(datasets) > MAX_NAMED_DATASETS:
        sentences.append("Each dataset is grey, and their median is dark.")
    return [*sentences, DIRECTIONS]


def _sensitivity_plots(study: StudyFolder) -> dict[str, list[Plot]]:
    """For each method, a plot of each parameter that it tunes."""
    by_method = dict(iter(study.data("validation").groupby("method", sort=False)))
    tuned = {method: tuned_settings(runs) for method, runs in by_method.items()}
    names = {
        (method, parameter): f"{study.stored.method(method)}\n{parameter}"
        for method in tuned
        for parameter in tuned[method]
    }
    stems, plots = file_stems(names.values()), defaultdict(list)
    for (method, parameter), name in names.items():
        runs, settings = by_method[method], tuned[method][parameter]
        every_key = study.grouping.ordered(measures_in(runs))
        keys = study.grouping.ordered([k for k in study.measures if k in every_key][:MAX_PANELS])
        caption = _caption(method, parameter, runs, has_others=len(tuned[method]) > 1)
        if len(keys) < len(every_key):
            caption.append(f"These are the first {len(keys)} of {len(every_key)} measures.")
        caption.append(scale_for(settings, len(keys)).note)
        draw = partial(sensitivity, runs, parameter, settings, keys)
        plots[method].append(Plot(f"sensitivity_{stems[name]}", " ".join(caption).strip(), draw))
    return plots


def tuning(study: StudyFolder) -> Chapter | None:
    choices, plots = tuned_choices(study), _sensitivity_plots(study)
    options: dict[str, list[Block]] = {
        method: [_choice_table(study, method, made)]
        for method, made in choices.groupby("method", sort=False)
    }
    for method, drawn in plots.items():
        options.setdefault(method, []).extend(drawn)
    if not options:
        return None
    lead = (
        "A tuned method picks a candidate for each measure, by validation on the training rows of "
        "each split. In the report's folder data/, the table tuning has every choice."
    )
    edges = edge_choices(study.data("tuning"), study.data("validation"))
    blocks: list[Block] = [
        Paragraph(lead),
        *([_edge_table(edges)] if len(edges) else []),
        Explorer("tuning"),
        Heading("Each method, over all datasets"),
        Choice("Method", options),
    ]
    return Chapter("Tuning", blocks, [_edge_finding(edges)] if len(edges) else [])
