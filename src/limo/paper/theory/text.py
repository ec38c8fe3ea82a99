"""The checked table of margins and measures."""

from functools import partial

import pandas as pd

from limo._csv import read_csv
from limo.measures.records import EFFECTIVENESS, MEASURES
from limo.paper.grouping import BY_MARGIN
from limo.paper.theory import figures
from limo.report.blocks import (
    Block,
    Caution,
    Cell,
    Chapter,
    Figures,
    Finding,
    Heading,
    Paragraph,
    Plot,
    Table,
    Weight,
)
from limo.report.cells import count, number
from limo.report.folder import StudyFolder
from limo.report.wording import directed, family_title, listed, title


def _cell(claimed: str, observed: str) -> Cell:
    if claimed != observed:
        return Cell(f"{observed} (claimed: {claimed})", bold=True, tone="bad")
    return Cell(observed, shade={"yes": 0.6, "conditional": 0.25}.get(observed, 0))


def _theory_table(checks: pd.DataFrame) -> Table:
    cells = {
        (row.measure, row.effectiveness): _cell(row.claimed, row.observed)
        for row in checks.itertuples()
    }
    return Table(
        "theory",
        "Do effective scores optimise the measure?",
        "As observed by running each cell; one that differs from the claim says so. Yes: every "
        "generated matrix reached the value that the measure takes on the true labels. No: a "
        "counterexample does not. Conditional: not on a finite sample, but in the limit for some "
        "score distributions. Thresholded measures take the best threshold of the family named.",
        ["Measure", *(kind.capitalize() for kind in EFFECTIVENESS), "Threshold"],
        [
            [
                Cell(title(key)),
                *(cells[key, kind] for kind in EFFECTIVENESS),
                Cell(" or ".join(map(family_title, MEASURES[key].threshold_families))),
            ]
            for key in BY_MARGIN.ordered(MEASURES)
        ],
        checks,
    )


def _evidence_table(checks: pd.DataFrame) -> Table:
    return Table(
        "theory_evidence",
        "The evidence for each cell",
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
        "every cut of its family.",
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
    )


def _figures(study: StudyFolder) -> Figures:
    curve = Plot(
        "micro_auc_curve",
        "Micro-AUC of double-effective scores on four fair-coin labels (mean and standard error). "
        "Uniform: independent uniform scores, given that they are double-effective. Normal cuts: "
        "scores lie an exponential distance beyond a standard normal cut for their row and one "
        "for their label.",
        partial(figures.micro_auc_curve, study.data("micro_auc_curve")),
    )
    shifts = Plot(
        "threshold_shifts",
        "Each thresholded measure when every cut is moved from its best place past a number of "
        "scores (mean of moving up and down), for each kind of effective scores and each "
        "threshold family. A global cut moves past that many scores of the whole matrix.",
        partial(figures.threshold_shifts, study.data("threshold_shifts")),
    )
    return Figures([curve, shifts])


def chapter(study: StudyFolder) -> Chapter:
    checks = read_csv(study.path / "theory.csv")
    differing = checks[checks["claimed"] != checks["observed"]]
    finding = (
        f"Run on generated scores, {len(checks) - len(differing)} of the {len(checks)} cells of "
        "the theory's table come out as claimed."
    )
    if len(conditional := checks[checks["observed"] == "conditional"]):
        finding += (
            f" For {listed(map(title, conditional['measure']))}, double-effective scores are "
            "optimal only in the limit, and only for some score distributions."
        )
    blocks: list[Block] = [
        Paragraph(
            "A row's label-wise margin is its lowest relevant score minus its highest irrelevant "
            "one. A label's instance-wise margin is its lowest positive score minus its highest "
            "negative one. Scores are label-wise or instance-wise effective if every margin of "
            "that kind is positive, and double-effective if both hold."
        ),
        _theory_table(checks),
        _evidence_table(checks),
        _counterexample_table(study.data("counterexamples")),
        Heading("Micro-AUC in the limit, and misplaced thresholds"),
        _figures(study),
    ]
    if len(differing):
        cells = [f"{title(row.measure)} ({row.effectiveness})" for row in differing.itertuples()]
        blocks.insert(0, Caution(f"These cells do not come out as claimed: {listed(cells)}."))
    weight = Weight.WARNING if len(differing) else Weight.DETAIL
    return Chapter("Theory", blocks, [Finding(finding, "theory", weight)])
