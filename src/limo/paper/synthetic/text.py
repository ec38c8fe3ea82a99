"""What the report says of the synthetic study."""

from functools import partial

import pandas as pd

from limo.analysis.ranks import summarise
from limo.paper.grouping import BY_MARGIN
from limo.paper.synthetic import figures
from limo.paper.variants import VARIANTS, unmodified_variants
from limo.report.blocks import Block, Cell, Chapter, Figures, Paragraph, Plot, Table
from limo.report.cells import number
from limo.report.figures.style import method_looks
from limo.report.folder import StudyFolder
from limo.report.method_tables import dataset_table
from limo.report.names import Renaming


def _display_names(study: StudyFolder) -> Renaming:
    """This experiment trains its own variants, so only those that equal them lend their names."""
    labels = {name: study.shown.method(name) for name in unmodified_variants(study)}
    distinct = {labels.get(name, name) for name in VARIANTS.values()}
    return Renaming(labels if len(distinct) == len(VARIANTS) else {}, {})


def _data(study: StudyFolder, name: str) -> pd.DataFrame:
    return _display_names(study).table(study.stored_data(name))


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
        partial(figures.synthetic_data, _data(study, "synthetic_points")),
    )
    shown = _display_names(study)
    looks = {shown.method(name): look for name, look in method_looks([*VARIANTS.values()]).items()}
    margins = Plot(
        "synthetic_margins",
        "Distribution of the test margins over all repeats, in standard deviations of the scores. "
        "A variant is effective if its whole curve lies right of zero.",
        partial(figures.synthetic_margins, _data(study, "synthetic_margins"), looks),
    )
    return Figures([points, margins])


def chapter(study: StudyFolder) -> Chapter:
    runs = _data(study, "synthetic_results")
    blocks: list[Block] = [
        Paragraph(
            f"Each of {runs['split'].nunique()} repeats draws "
            f"{len(_data(study, 'synthetic_points')):,} points and holds out half. The three LIMO "
            "variants are trained by SGD with a constant feature, and use the authors' threshold "
            "family for each measure. The set-up is this project's, not the paper's."
        ),
        _figures(study),
        dataset_table(
            "synthetic",
            "Results on the synthetic data",
            summarise(runs),
            BY_MARGIN,
            study.layout,
            [],
        ),
        _positive_share_table(_data(study, "synthetic_margins")),
    ]
    return Chapter("Synthetic study", blocks)
