"""What the report says of the synthetic study."""

from functools import partial

import pandas as pd

from limo.analysis.ranks import summarise
from limo.measures.records import THRESHOLDED
from limo.paper.grouping import BY_MARGIN
from limo.paper.reported import HOW_EXACT, WORST, paper_name
from limo.paper.reported.figures import relative_values
from limo.paper.reported.tables import figure_table
from limo.paper.synthetic import figures
from limo.paper.synthetic.comparison import has_papers_data, relative_figure
from limo.paper.variants import VARIANTS
from limo.report.blocks import Block, Cell, Chapter, Figures, Paragraph, Plot, Table
from limo.report.figures.style import method_looks
from limo.report.results.folder import StudyFolder
from limo.report.tables.cells import number
from limo.report.tables.methods import dataset_table

_RELATIVE = "On each measure the best variant has 1, the worst has 0, and the others lie between."
_FIGURES = {
    2: ("the measures of scores", _RELATIVE),
    3: (
        "the thresholded measures",
        f"{_RELATIVE} A variant has a threshold for each label (-t) or for each row (-t(x)).",
    ),
}


def _with_papers_names(table: pd.DataFrame) -> pd.DataFrame:
    """This experiment trains its own variants, so the study's display names are not theirs."""
    return table.assign(method=table["method"].map(paper_name))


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


def _margins(study: StudyFolder) -> list[Block]:
    margins = _with_papers_names(study.stored_data("synthetic_margins"))
    looks = {paper_name(name): look for name, look in method_looks([*VARIANTS.values()]).items()}
    plot = Plot(
        "synthetic_margins",
        "Distribution of the test margins over all repeats, in standard deviations of the scores. "
        "A variant is effective if its whole curve lies right of zero.",
        partial(figures.synthetic_margins, margins, looks),
    )
    return [Figures([plot]), _positive_share_table(margins)]


def _means(study: StudyFolder, name: str, heading: str, runs: pd.DataFrame) -> Table:
    summary = summarise(_with_papers_names(runs))
    return dataset_table(name, heading, summary, BY_MARGIN, study.layout, [])


def _papers_experiment(study: StudyFolder, points: pd.DataFrame, runs: pd.DataFrame) -> list[Block]:
    caption = (
        "The paper's Figure 1: its four regions and their labels, with our first repeat's points."
    )
    plots, tables = [Plot("paper_figure_1", caption, partial(figures.triangles, points))], []
    for figure, (subject, note) in _FIGURES.items():
        cells = relative_figure(figure, runs)
        worst = cells[cells["method"] == WORST]
        gap = (worst["ours"] - worst["paper"]).abs().max()
        caption = (
            f"The paper's Figure {figure}, with its values above ours: {subject}. {note} Our worst "
            f"values differ from its own by at most {gap:.3f}. {HOW_EXACT[figure]}"
        )
        plots.append(Plot(f"paper_figure_{figure}", caption, partial(relative_values, cells)))
        tables.append(figure_table(figure, subject, note, cells))
    is_thresholded = runs["measure"].isin(THRESHOLDED)
    return [
        Paragraph(
            f"As in the paper, each of {runs['split'].nunique()} repeats draws {len(points):,} "
            "points and holds out half, and each active λ is 100. We add a constant feature, which "
            "the paper does not mention but its values need."
        ),
        Figures(plots),
        *tables,
        _means(study, "synthetic", "Our means: the measures of scores", runs[~is_thresholded]),
        _means(
            study,
            "synthetic_thresholded",
            "Our means: the thresholded measures",
            runs[is_thresholded],
        ),
    ]


def chapter(study: StudyFolder) -> Chapter | None:
    # limo 0.2.0 and before stored results on other data.
    if not has_papers_data(study):
        return None
    points, runs = (study.stored_data(f"synthetic_{name}") for name in ("points", "results"))
    return Chapter("Synthetic study", [*_papers_experiment(study, points, runs), *_margins(study)])
