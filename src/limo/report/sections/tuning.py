"""What tuning chose."""

import pandas as pd

from limo.report.blocks import Block, Chapter, Choice, Paragraph, Table
from limo.report.cells import count, number, text
from limo.report.folder import StudyFolder
from limo.report.grouping import Grouping
from limo.report.wording import file_stems


def _choice_table(name: str, method: str, choices: pd.DataFrame, grouping: Grouping) -> Table:
    groups = list(grouping.groups(choices["measure"].unique()))
    counts = pd.crosstab(choices["candidate"].fillna(""), choices["measure"].map(grouping.group_of))
    note = "One choice for each dataset, split and measure."
    if grouping.column:
        note += f" The columns count them by {grouping.explanation}."
    counts = counts[groups if grouping.column else []].assign(total=counts.sum(axis=1))
    counts = counts.sort_values("total", ascending=False, kind="stable")
    return Table(
        name,
        f"How often each candidate of {method} was chosen",
        f"{note} A candidate that was never chosen is not listed.",
        ["Candidate", *(column.capitalize() for column in counts), "Share"],
        [
            [text(candidate), *map(count, row), number(row["total"] / len(choices), ".1%")]
            for candidate, row in counts.iterrows()
        ],
        counts.reset_index(),
    )


def tuning(study: StudyFolder) -> Chapter | None:
    choices = study.data("tuning")
    if choices.empty:
        return None
    stems = file_stems(choices["method"].unique())
    options: dict[str, list[Block]] = {
        method: [_choice_table(f"tuning_{stems[method]}", method, made, study.grouping)]
        for method, made in choices.groupby("method", sort=False)
    }
    lead = (
        "A tuned method picks a candidate for each measure, by validation on the training rows of "
        "each split. Every choice is in data/tuning.csv."
    )
    return Chapter("Tuning", [Paragraph(lead), Choice("Method", options)])
