"""The top of the report: the headline, the leaderboard and the main findings."""

from dataclasses import replace
from functools import partial

import pandas as pd

from limo.analysis.ranks import best_rank_counts, mean_ranks, measures_of_all
from limo.report.blocks import Block, Cell, Chapter, Explorer, Figures, Findings, Plot, Table
from limo.report.cells import count, seconds, text, tinted_ranks
from limo.report.figures.cost import fit_time, typical_seconds
from limo.report.folder import StudyFolder
from limo.report.sections.headline import headline, like_for_like_means
from limo.report.wording import counted, listed, title

MAX_FINDINGS = 5


def _ranked_over(study: StudyFolder) -> str:
    common = measures_of_all(study.ranks)
    if len(common) == 1:
        return title(common[0])
    which = "" if len(common) == len(study.measures) else " that every method has"
    return f"the {counted(len(common), 'measure')}{which}"


def _leaderboard(study: StudyFolder, times: pd.Series) -> Table:
    board = best_rank_counts(study.ranks).set_index("method")
    board = board.loc[study.methods].sort_values("mean_rank", kind="stable")
    board = board[["mean_rank"]].assign(best_on=board["alone"] + board["shared"])
    columns = {
        "Method": [Cell(method) for method in board.index],
        "Mean rank": tinted_ranks(board["mean_rank"], board.index),
    }
    notes = [f"Mean rank is over the datasets and {_ranked_over(study)}; 1 is best."]
    if (fair := like_for_like_means(study)) is not None:
        board["like_for_like"] = fair
        columns["Like for like"] = tinted_ranks(fair, board.index)
        notes.append("Like for like is the same with one threshold rule for all methods.")
    columns["First on"] = [replace(count(n), direction=1) for n in board["best_on"]]
    notes.append("First on counts the measures with the best average rank, ties included.")
    if len(times):
        board["fit_seconds"] = times
        columns["Fit, s"] = [seconds(value) for value in board["fit_seconds"]]
        notes.append("Fit is the geometric mean of the seconds to tune and fit one split.")
    descriptions = [study.described(method)["description"] for method in board.index]
    if any(descriptions):
        columns["What it is"] = [text(description) for description in descriptions]
    rows = [list(row) for row in zip(*columns.values(), strict=True)]
    data = board.reset_index()
    return Table("leaderboard", "Leaderboard", " ".join(notes), list(columns), rows, data)


def _time_figure(study: StudyFolder, times: pd.Series) -> list[Block]:
    quality = mean_ranks(study.ranks)
    if times.empty or quality.isna().all():
        return []
    caption = (
        f"Accuracy against fit time: the mean rank over {_ranked_over(study)}, and the geometric "
        "mean over datasets of the seconds to tune and fit, without prediction. The top left is "
        "fast and good."
    )
    if untimed := [method for method in study.methods if method not in times]:
        caption += f" Not timed, and so not shown: {listed(untimed)}."
    looks = {name: look for name, look in study.looks.items() if name in times}
    return [Figures([Plot("fit_time", caption, partial(fit_time, times, quality, looks))])]


def _main_findings(body: list[Chapter]) -> list[Block]:
    found = [(finding, chapter) for chapter in body for finding in chapter.findings]
    places = sorted(range(len(found)), key=lambda place: -found[place][0].weight)[:MAX_FINDINGS]
    return [Findings([found[place] for place in sorted(places)])] if found else []


def overview(study: StudyFolder, body: list[Chapter]) -> Chapter:
    times = typical_seconds(study.data("fits"))
    blocks = [
        headline(study),
        _leaderboard(study, times),
        Explorer("answer"),
        *_main_findings(body),
        *_time_figure(study, times),
    ]
    return Chapter("Findings", blocks)
