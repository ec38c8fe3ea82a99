"""Average ranks on every measure, and how the control stands against each method."""

from functools import partial

import pandas as pd

from limo.analysis.ranks import cells_won
from limo.report.blocks import (
    Block,
    Caution,
    Cell,
    Chapter,
    Explorer,
    Figures,
    Finding,
    Plot,
    Table,
)
from limo.report.figures.ranks import average_ranks
from limo.report.figures.style import looks_of
from limo.report.results.folder import StudyFolder
from limo.report.results.held_out import design_datasets, on_held_out_datasets
from limo.report.results.views import View
from limo.report.tables.cells import count, number
from limo.report.tables.methods import rank_table
from limo.report.text.absent import absences
from limo.report.text.winners import rank_caveat
from limo.report.text.wording import counted, listed, names_by_value


def rank_figure(study: StudyFolder, name: str, view: View) -> Figures:
    caption = view.heading("Average rank of each method over the datasets") + " (1 is best)."
    if study.grouping.column:
        caption += f" The groups are by {study.grouping.explanation}."
    caption = " ".join([caption, *absences(study, view.summary, view)])
    ranked = set(view.ranks["method"])
    looks = {method: look for method, look in looks_of(study).items() if method in ranked}
    draw = partial(average_ranks, view.ranks, study.grouping, looks)
    return Figures([Plot(name, caption, draw, view.thresholds())])


def _control_findings(study: StudyFolder, won: pd.DataFrame) -> list[Finding]:
    """The control against its strongest and its weakest rival."""
    won = won.dropna().sort_values("share_better", kind="stable")
    if won.empty:
        return []
    first, last = won.iloc[0], won.iloc[-1]
    n_cells = first["better"] + first["equal"] + first["worse"]
    text = (
        f"{study.control} has a better mean than {first['rival']} in {first['better']} of "
        f"{counted(n_cells, 'comparison')} ({first['share_better']:.0%})."
    )
    if last["share_better"] > first["share_better"]:
        text += (
            f" That is its lowest share; the highest is {last['share_better']:.0%}, against "
            f"{last['rival']}."
        )
    return [Finding(text, "standings")]


def _standings(study: StudyFolder, won: pd.DataFrame) -> Table:
    against = won.drop(columns="control").set_index("rival").add_prefix("control_")
    standings = study.standings.reset_index().join(against, on="method")
    n_shared, caveat = len(study.view.common_measures), ""
    if n_shared < len(study.view.rank_by or study.measures):
        caveat = (
            f" The mean rank is over the {counted(n_shared, 'measure')} that every method has. A "
            "method that is left out of a measure cannot be best on it, and is not compared on it."
        )
    rows = []
    for row in standings.itertuples():
        versus = [Cell("control"), Cell("")]
        if row.method != study.control:
            tally = f"{row.control_better:.0f} / {row.control_equal:.0f} / {row.control_worse:.0f}"
            versus = [Cell(tally, row.control_better), number(row.control_share_better, ".1%")]
        best = [count(row.alone), count(row.shared)]
        rows.append([Cell(row.method), number(row.mean_rank, ".2f"), *best, *versus])
    return Table(
        "standings",
        study.view.heading(
            f"Standings over {'the main' if study.view.rank_by else 'all'} measures"
        ),
        "Best counts the measures on which a method has the best average rank. The last two "
        "columns count the comparisons (one for each dataset and measure) in which the mean of "
        f"{study.control}, the control, is better, equal or worse. Measures overlap, so these "
        f"counts are not a test.{caveat}",
        [
            *("Method", "Mean rank", "Best alone", "Best shared"),
            *("Control better / equal / worse", "Control better in"),
        ],
        rows,
        standings,
        folded=True,
    )


def _without_design_datasets(study: StudyFolder) -> list[Block]:
    designed = design_datasets(study)
    if not designed:
        return []
    alike = names_by_value({method: listed(datasets) for method, datasets in designed.items()})
    sentences = [f"We used {on} to design {listed(names)}." for on, names in alike.items()]
    blocks: list[Block] = [Caution(" ".join([*sentences, "Results there may be too kind."]))]
    if held_out := on_held_out_datasets(study):
        heading = held_out.heading("Average ranks on the held-out datasets")
        blocks.append(rank_table(study, "held_out_ranks", heading, held_out.ranks))
    return blocks


def ranks(study: StudyFolder) -> Chapter:
    heading = study.view.heading("Average ranks")
    blocks: list[Block] = [
        rank_table(study, "average_ranks", heading, study.ranks, rank_caveat(study)),
        rank_figure(study, "average_ranks", study.view),
    ]
    if not study.rivals:
        return Chapter("Ranks", blocks)
    won = cells_won(study.view.counted(study.summary), study.control)
    blocks += [_standings(study, won), *_without_design_datasets(study)]
    return Chapter("Ranks", blocks, _control_findings(study, won))


def head_to_head(study: StudyFolder) -> Chapter | None:
    if not study.rivals:
        return None
    return Chapter("Head to head", [Explorer("head-to-head"), Explorer("order")])
