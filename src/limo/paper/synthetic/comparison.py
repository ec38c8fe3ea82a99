"""Our synthetic results in the form of the paper's Figures 2 and 3."""

import pandas as pd

from limo.analysis.ranks import direction
from limo.paper.reported import WORST, beside_paper
from limo.paper.synthetic import LABELS
from limo.report.results.folder import StudyFolder


def has_papers_data(study: StudyFolder) -> bool:
    """Reports of limo 0.2.0 and before hold other synthetic data."""
    has_section = "synthetic" in study.outline.asked
    return has_section and set(LABELS) <= set(study.stored_data("synthetic_points"))


def relative_figure(figure: int, runs: pd.DataFrame) -> pd.DataFrame:
    """Figure 2 or 3: on each measure, the best method's mean is 1 and the worst one's is 0."""
    rows = []
    for key, of_measure in runs.groupby("measure"):
        merit = direction(key) * of_measure.groupby("method")["value"].mean()
        relative = (merit - merit.min()) / (merit.max() - merit.min())
        rows += [(key, method, value) for method, value in relative.items()]
        rows.append((key, WORST, direction(key) * merit.min()))
    return beside_paper(figure, pd.DataFrame(rows, columns=["measure", "method", "ours"]))


def relative_spreads(runs: pd.DataFrame) -> pd.Series:
    """For each measure, the variants' largest standard deviation, on the scale of the figures."""
    by_variant = runs.groupby(["measure", "method"])["value"]
    means, spreads = by_variant.mean().groupby("measure"), by_variant.std().groupby("measure")
    return spreads.max() / (means.max() - means.min())
