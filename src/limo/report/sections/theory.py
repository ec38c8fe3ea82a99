"""The checked table of margins and measures, and the synthetic study."""

import pandas as pd

from limo.analysis.ranks import summarise
from limo.measures.records import EFFECTIVENESS, MEASURES
from limo.report.blocks import Block, Caution, Cell, Figures, Heading, Paragraph, Section, Table
from limo.report.cells import count, dataset_table, number
from limo.report.folder import StudyFolder
from limo.report.wording import directed, family_title, in_margin_order, listed, title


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
            for key in in_margin_order(MEASURES)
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
        "optimum. Semicolons part the rows. A thresholded measure shows its best value over "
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


def theory(study: StudyFolder) -> Section | None:
    if not study.has("theory"):
        return None
    checks = study.theory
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
        Figures(["micro_auc_curve", "threshold_shifts"]),
    ]
    if len(differing):
        cells = [f"{title(row.measure)} ({row.effectiveness})" for row in differing.itertuples()]
        blocks.insert(0, Caution(f"These cells do not come out as claimed: {listed(cells)}."))
    return Section("Theory", blocks, [finding])


def _positive_share_table(margins: pd.DataFrame) -> Table:
    shares = margins[["method", "margin_kind", "positive_share"]].drop_duplicates()
    return Table(
        "synthetic_margins",
        "Share of positive test margins on the synthetic data",
        "Pooled over the repeats.",
        ["Method", *(kind.capitalize() for kind in shares["margin_kind"].unique())],
        [
            [Cell(method), *(number(share, ".1%") for share in values)]
            for method, values in shares.groupby("method", sort=False)["positive_share"]
        ],
        shares,
    )


def synthetic_study(study: StudyFolder) -> Section | None:
    if not study.has("synthetic"):
        return None
    runs = study.data("synthetic_results")
    blocks: list[Block] = [
        Paragraph(
            f"Each of {runs['split'].nunique()} repeats draws "
            f"{len(study.data('synthetic_points')):,} points and holds out half. The three LIMO "
            "variants are trained by SGD with a constant feature, and use the authors' threshold "
            "family for each measure. The set-up is this project's, not the paper's."
        ),
        Figures(["synthetic_data", "synthetic_margins"]),
        dataset_table("synthetic", "Results on the synthetic data", summarise(runs)),
        _positive_share_table(study.data("synthetic_margins")),
    ]
    return Section("Synthetic study", blocks)
