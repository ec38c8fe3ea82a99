"""The checked table of margins and measures."""

from functools import partial

import pandas as pd

from limo._csv import read_csv
from limo.paper.theory import figures, tables
from limo.paper.theory.bounds import check_bounds, counterexample_finding
from limo.report.blocks import Block, Caution, Chapter, Finding, Heading, Paragraph, Plot, Weight
from limo.report.results.folder import StudyFolder
from limo.report.text.wording import listed, title


def _curve(study: StudyFolder) -> Plot:
    return Plot(
        "micro_auc_curve",
        "Micro-AUC of double-effective scores on four fair-coin labels (mean and standard error). "
        "Uniform: independent uniform scores, given that they are double-effective. Normal "
        "thresholds: scores lie an exponential distance beyond a standard normal threshold for "
        "their row and one for their label.",
        partial(figures.micro_auc_curve, study.data("micro_auc_curve")),
    )


def table_finding(checks: pd.DataFrame) -> str:
    agreeing = checks[checks["claimed"] == checks["observed"]]
    limits = agreeing.loc[agreeing["observed"] == "conditional", "measure"]
    finding = (
        f"The paper's table of which margin optimises which measure holds in "
        f"{len(agreeing) - len(limits)} of its {len(checks)} cases when we run it."
    )
    if len(limits):
        finding += (
            f" For {listed(map(title, limits))} with both margins, it holds only conditionally."
        )
    return finding


def chapter(study: StudyFolder) -> Chapter:
    checks = read_csv(study.path / "theory.csv")
    differing = checks[checks["claimed"] != checks["observed"]]
    blocks: list[Block] = [
        Paragraph(
            "Scores are label-wise effective if the label-wise margin of every row is positive, "
            "and instance-wise effective if the instance-wise margin of every label is. They are "
            "double-effective if both hold. The paper says for which measures such scores are the "
            "best possible."
        ),
        tables.summary_table(checks),
        tables.counterexample_table(study.data("counterexamples")),
        Heading("The bounds of Theorems 4 and 5"),
        tables.bound_table(check_bounds(study.provenance["seed"])),
        Caution(counterexample_finding()),
        Heading("Micro-AUC in the limit"),
        _curve(study),
        tables.definition_table(),
    ]
    if len(differing):
        cells = [f"{title(row.measure)} ({row.effectiveness})" for row in differing.itertuples()]
        blocks.insert(0, Caution(f"These cases do not come out as claimed: {listed(cells)}."))
    weight = Weight.WARNING if len(differing) else Weight.DETAIL
    return Chapter("Theory", blocks, [Finding(table_finding(checks), "paper_table_2", weight)])
