"""The checked table of margins and measures."""

from dataclasses import replace
from functools import partial

import pandas as pd

from limo._csv import read_csv
from limo.measures.records import EFFECTIVENESS, MEASURES
from limo.paper.grouping import BY_MARGIN
from limo.paper.theory import figures
from limo.paper.theory.bounds import check_bounds, counterexample_finding
from limo.paper.theory.definitions import definition_table
from limo.report.blocks import (
    Block,
    Caution,
    Cell,
    Chapter,
    Finding,
    Heading,
    Paragraph,
    Plot,
    Table,
    Weight,
)
from limo.report.results.folder import StudyFolder
from limo.report.tables.cells import count, number
from limo.report.text.wording import directed, family_title, listed, title

_MARKS = {"yes": "✓", "no": "✗", "conditional": "(✓)", "invalid": "?"}


def _summary_table(checks: pd.DataFrame) -> Table:
    paper = checks["claimed"].replace("conditional", "yes")
    cases = checks[["measure", "effectiveness"]].assign(paper=paper, ours=checks["observed"])
    marks = {
        (row.measure, row.effectiveness): Cell(f"{_MARKS[row.paper]} / {_MARKS[row.ours]}")
        for row in cases.itertuples()
    }
    rows = []
    for key in BY_MARGIN.ordered(MEASURES):
        families = " or ".join(map(family_title, MEASURES[key].threshold_families)) or "none"
        rows.append([Cell(title(key)), *(marks[key, k] for k in EFFECTIVENESS), Cell(families)])
    return Table(
        "paper_table_2",
        "The paper's Table 2, with our checks: which effective scores optimise a measure",
        "Each cell has the paper's mark and then ours. ✓: such scores optimise the measure. ✗: "
        "they need not. (✓): only in the limit, for some score distributions. ?: our check failed. "
        "A measure of predictions takes the best threshold of the kind named.",
        ["Measure", *(kind.capitalize() for kind in EFFECTIVENESS), "Threshold"],
        rows,
        cases,
    )


def _bound_table(bounds: pd.DataFrame) -> Table:
    return Table(
        "theorem_bounds",
        "Do the bounds hold when thresholds are misplaced?",
        "Theorem 4 is about label-wise effective scores. If a row has n relevant labels and its "
        "threshold misplaces ε labels, let b = min(2(n − ε) / (2n − ε), 2n / (2n + ε)). It says "
        "that instance-F1 and micro-F1 are at least the mean of b, and that Hamming loss is at "
        "most Σε over the number of cells. Theorem 5 says the same of macro-F1 and Hamming loss, "
        "for instance-wise effective scores and a threshold for each label. The matrices are "
        "random, with ε up to 3.",
        ["Theorem", "Measure", "Matrices", "Bound broken", "By at most"],
        [
            [
                *(Cell(str(row.theorem)), Cell(title(row.measure)), count(row.matrices)),
                replace(count(row.broken), tone="bad" if row.broken else ""),
                number(row.worst),
            ]
            for row in bounds.itertuples()
        ],
        bounds,
        label_columns=2,
    )


def _evidence_table(checks: pd.DataFrame) -> Table:
    return Table(
        "theory_evidence",
        "The evidence for each case",
        "",
        ["Measure", "Effectiveness", "Observed", "Evidence"],
        [
            [*map(Cell, (title(row.measure), row.effectiveness, row.observed, row.evidence))]
            for row in checks.itertuples()
        ],
        checks,
        label_columns=2,
        folded=True,
    )


def _matrix(rows: str) -> Cell:
    return Cell(rows.replace("], [", "; ").replace(",", "")[1:-1])


def _counterexample_table(cases: pd.DataFrame) -> Table:
    return Table(
        "counterexamples",
        "Counterexamples",
        "The scores are effective on the labels in the way named, yet the measure misses its "
        "optimum. Semicolons separate the rows. A thresholded measure shows its best value over "
        "every threshold of its family.",
        ["Measure", "Effectiveness", "Labels", "Scores", "Value", "Optimum"],
        [
            [
                *(Cell(directed(row.measure)), Cell(row.effectiveness)),
                *(_matrix(row.labels), _matrix(row.scores)),
                *(number(row.value), count(row.optimum)),
            ]
            for row in cases.itertuples()
        ],
        cases,
        folded=True,
    )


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
        _summary_table(checks),
        _evidence_table(checks),
        _counterexample_table(study.data("counterexamples")),
        Heading("The bounds of Theorems 4 and 5"),
        _bound_table(check_bounds(study.provenance["seed"])),
        Caution(counterexample_finding()),
        Heading("Micro-AUC in the limit"),
        _curve(study),
        definition_table(),
    ]
    if len(differing):
        cells = [f"{title(row.measure)} ({row.effectiveness})" for row in differing.itertuples()]
        blocks.insert(0, Caution(f"These cases do not come out as claimed: {listed(cells)}."))
    weight = Weight.WARNING if len(differing) else Weight.DETAIL
    return Chapter("Theory", blocks, [Finding(table_finding(checks), "paper_table_2", weight)])
