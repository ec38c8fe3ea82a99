"""The top of the report: the headline, the leaderboard and the main findings."""

from dataclasses import replace
from functools import partial

import pandas as pd

from limo.analysis.ranks import best_rank_counts
from limo.report.blocks import Block, Cell, Chapter, Explorer, Findings, Plot, Table
from limo.report.figures.cost import fit_time, typical_seconds
from limo.report.figures.style import looks_of
from limo.report.results.choices import tuned_mark
from limo.report.results.dataset_groups import on_held_out_datasets
from limo.report.results.folder import StudyFolder
from limo.report.sections.headline import headline, held_out_phrase, ranked_over
from limo.report.tables.cells import count, seconds, tinted_ranks
from limo.report.text.reused import reuse_marks, time_caveat, versions_sentence
from limo.report.text.wording import listed, title

MAX_FINDINGS = 5


def _leaderboard(study: StudyFolder, times: pd.Series) -> Table:
    standings = best_rank_counts(study.view.counted(study.ranks)).set_index("method")
    board = standings.loc[study.methods, ["mean_rank"]].sort_values("mean_rank", kind="stable")
    columns = {
        "Method": [Cell(name, hint=study.described(name)["description"]) for name in board.index],
        "Mean rank": tinted_ranks(board["mean_rank"], board.index),
    }
    notes = [f"Mean rank is over the datasets and {ranked_over(study)}; 1 is best."]
    if 1 < len(study.view.rank_by) < len(study.measures):
        notes.append(f"Those are {listed(map(title, study.view.rank_by))}.")
    if held_out := on_held_out_datasets(study):
        board["held_out"] = held_out.mean_ranks
        columns["Held-out"] = tinted_ranks(held_out.mean_ranks, board.index)
        notes.append(f"Held-out is the same on {held_out_phrase(study, held_out)}.")
    board["first_on"] = standings["alone"] + standings["shared"]
    columns["First on"] = [replace(count(n), direction=1) for n in board["first_on"]]
    notes.append("First on counts the measures with the best average rank, ties included.")
    if len(times):
        board["fit_seconds"] = times
        columns["Fit, s"] = [seconds(value) for value in board["fit_seconds"]]
        notes.append("Fit is the geometric mean of the seconds to tune and fit one split.")
        notes.append(time_caveat(study))
    board["tuned"] = [tuned_mark(study, method) for method in board.index]
    columns["Tuned"] = [Cell(mark) for mark in board["tuned"]]
    notes.append("Tuned says whether its settings were chosen on the training rows.")
    if marks := reuse_marks(study):
        board["results"] = [marks.get(method, "new") for method in board.index]
        columns["Results"] = [Cell(mark) for mark in board["results"]]
        notes.append(versions_sentence(study))
    heading, note = study.view.heading("Leaderboard"), " ".join(filter(None, notes))
    return Table.from_columns("leaderboard", heading, note, columns, board.reset_index())


def _time_figure(study: StudyFolder, quality: pd.Series, times: pd.Series) -> list[Block]:
    if times.empty or quality.isna().all():
        return []
    sentences = [
        f"{study.view.heading('Accuracy against fit time')}: the mean rank over "
        f"{ranked_over(study)}, and the geometric mean over datasets of the seconds to tune and "
        "fit, without prediction. The top left is fast and good.",
        time_caveat(study),
    ]
    if untimed := [method for method in study.methods if method not in times]:
        sentences.append(f"Not timed, and so not shown: {listed(untimed)}.")
    caption = " ".join(filter(None, sentences))
    draw = partial(fit_time, times, quality, looks_of(study, times.index))
    return [Plot("fit_time", caption, draw, study.view.thresholds())]


def _main_findings(body: list[Chapter]) -> list[Block]:
    found = [(finding, chapter) for chapter in body for finding in chapter.findings]
    places = sorted(range(len(found)), key=lambda place: -found[place][0].weight)[:MAX_FINDINGS]
    return [Findings([found[place] for place in sorted(places)])] if found else []


def overview(study: StudyFolder, body: list[Chapter]) -> Chapter:
    times = typical_seconds(study.data("fits"))
    blocks = [
        headline(study),
        *([Explorer("leaderboard")] if study.rivals else []),
        _leaderboard(study, times),
        Explorer("answer"),
        *_main_findings(body),
        *_time_figure(study, study.view.mean_ranks, times),
    ]
    return Chapter("Findings", blocks, tab="Findings")
