"""Average ranks on every measure, and the comparison of two methods."""

from functools import partial

from limo.report.blocks import Block, Caution, Chapter, Explorer, Plot
from limo.report.figures.ranks import average_ranks
from limo.report.figures.style import looks_of
from limo.report.results.dataset_groups import design_datasets, on_held_out_datasets
from limo.report.results.folder import StudyFolder
from limo.report.results.views import View
from limo.report.tables.methods import rank_table
from limo.report.text.absent import absences
from limo.report.text.winners import rank_caveat
from limo.report.text.wording import listed, names_by_value


def rank_figure(study: StudyFolder, name: str, view: View) -> Plot:
    caption = view.heading("Average rank of each method over the datasets") + " (1 is best)."
    if study.grouping.column:
        caption += f" The groups are by {study.grouping.explanation}."
    caption = " ".join([caption, *absences(study, view.summary, view)])
    draw = partial(average_ranks, view.ranks, study.grouping, looks_of(study, view.ranks["method"]))
    return Plot(name, caption, draw, view.thresholds())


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
    return Chapter("Ranks", blocks + (_without_design_datasets(study) if study.rivals else []))


def head_to_head(study: StudyFolder) -> Chapter | None:
    if not study.rivals:
        return None
    return Chapter("Head to head", [Explorer("head-to-head"), Explorer("order")])
