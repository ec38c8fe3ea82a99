"""The top of the report: what the numbers say, and the average ranks."""

from functools import partial

import pandas as pd

from limo.analysis.ranks import best_rank_counts, cells_won, measures_of_all
from limo.report.blocks import Block, Bullets, Cell, Chapter, Figures, Plot, Table
from limo.report.cells import count, number
from limo.report.figures.ranks import average_ranks
from limo.report.folder import StudyFolder
from limo.report.method_tables import rank_table
from limo.report.sections.absent import NO_PREDICTIONS, absences
from limo.report.wording import counted, listed


def contested(ranks: pd.DataFrame) -> pd.DataFrame:
    """The ranks of the measures on which at least two methods are ranked."""
    return ranks[ranks.groupby("measure")["average_rank"].transform("count") > 1]


def leaders(ranks: pd.DataFrame) -> str:
    """On how many measures each method has the best average rank, as a phrase."""
    counts = best_rank_counts(ranks)
    counts = counts.assign(best=counts["alone"] + counts["shared"])
    leading = counts[counts["best"] > 0].sort_values("best", ascending=False, kind="stable")
    phrases = [
        f"{row.method} on {row.best}" + (f" ({row.shared} shared)" if row.shared else "")
        for row in leading.itertuples()
    ]
    return listed(phrases) if phrases else "no method on any"


def rank_figure(study: StudyFolder, name: str, caption: str, ranks: pd.DataFrame) -> Figures:
    looks = {name: look for name, look in study.looks.items() if name in set(ranks["method"])}
    draw = partial(average_ranks, ranks, study.grouping, looks)
    return Figures([Plot(name, caption, draw)])


def _rank_findings(study: StudyFolder) -> list[str]:
    n_ranked = contested(study.ranks)["measure"].nunique()
    if not n_ranked:
        return ["No method can be ranked, as no dataset has a value from every method."]
    counts = best_rank_counts(study.ranks)
    never = counts.loc[counts["alone"] + counts["shared"] == 0, "method"]
    return [
        f"Best average rank, out of {counted(n_ranked, 'measure')}: {leaders(study.ranks)}."
        + (f" Best on none: {listed(never)}." if len(never) else "")
    ]


def _control_findings(study: StudyFolder, won: pd.DataFrame) -> list[str]:
    shares = [
        f"{row.rival} in {row.share_better:.1%} ({row.better} of "
        f"{row.better + row.equal + row.worse})"
        for row in won.dropna().itertuples()
    ]
    if not shares:
        return []
    return [
        f"Over the dataset × measure cells, {study.control} has a better mean than "
        f"{listed(shares)}."
    ]


def _standings(study: StudyFolder, won: pd.DataFrame) -> Table:
    against = won.drop(columns="control").set_index("rival").add_prefix("control_")
    counts = best_rank_counts(study.ranks).set_index("method").loc[study.methods].reset_index()
    standings = counts.join(against, on="method")
    n_shared, caveat = len(measures_of_all(study.ranks)), ""
    if n_shared < len(study.measures):
        caveat = (
            f" The mean rank is over the {counted(n_shared, 'measure')} that every method has. A "
            "method that is left out of a measure cannot be best on it, and has no cells there."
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
        "Standings over all measures",
        "Best counts the measures on which a method has the best average rank. The last two "
        f"columns count the dataset × measure cells where the mean of {study.control}, the "
        "control, is better, equal or worse. Measures overlap, so these counts are not a test."
        + caveat,
        [
            *("Method", "Mean rank", "Best alone", "Best shared"),
            *("Control better / equal / worse", "Control better in"),
        ],
        rows,
        standings,
    )


def findings(study: StudyFolder, body: list[Chapter]) -> Chapter:
    sentences = [f"{study.control} is the only method, so there is nothing to compare."]
    tables: list[Block] = [rank_table(study, "average_ranks", "Average ranks", study.ranks)]
    absent = absences(study, study.summary, NO_PREDICTIONS)
    if study.rivals:
        won = cells_won(study.summary, study.control)
        sentences = _rank_findings(study) + absent + _control_findings(study, won)
        tables.append(_standings(study, won))
    sentences += [sentence for section in body for sentence in section.findings]
    caption = "Average rank of each method over the datasets (1 is best)."
    if study.grouping.column:
        caption += f" The groups are by {study.grouping.explanation}."
    figure = rank_figure(study, "average_ranks", " ".join([caption, *absent]), study.ranks)
    return Chapter("Findings", [Bullets(sentences), figure, *tables])
