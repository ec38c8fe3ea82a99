"""What the report says of the synthetic study."""

from functools import partial

import pandas as pd

from limo.analysis.ranks import summarise
from limo.paper.grouping import BY_MARGIN
from limo.paper.synthetic import figures
from limo.paper.variants import VARIANTS
from limo.report.blocks import Block, Cell, Chapter, Figures, Paragraph, Plot, Table
from limo.report.cells import dataset_table, number
from limo.report.figures.style import method_looks
from limo.report.folder import StudyFolder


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


def _figures(study: StudyFolder) -> Figures:
    points = Plot(
        "synthetic_data",
        "The synthetic data: uniform points in a square, and four labels that are half-planes. "
        "Positive points are dark.",
        partial(figures.synthetic_data, study.data("synthetic_points")),
    )
    looks = method_looks(list(VARIANTS.values()))
    margins = Plot(
        "synthetic_margins",
        "Distribution of the test margins over all repeats, in standard deviations of the scores. "
        "A variant is effective if its whole curve lies right of zero.",
        partial(figures.synthetic_margins, study.data("synthetic_margins"), looks),
    )
    return Figures([points, margins])


def chapter(study: StudyFolder) -> Chapter:
    runs = study.data("synthetic_results")
    blocks: list[Block] = [
        Paragraph(
            f"Each of {runs['split'].nunique()} repeats draws "
            f"{len(study.data('synthetic_points')):,} points and holds out half. The three LIMO "
            "variants are trained by SGD with a constant feature, and use the authors' threshold "
            "family for each measure. The set-up is this project's, not the paper's."
        ),
        _figures(study),
        dataset_table("synthetic", "Results on the synthetic data", summarise(runs), BY_MARGIN),
        _positive_share_table(study.data("synthetic_margins")),
    ]
    return Chapter("Synthetic study", blocks)
