"""The paper's Figure 4 under our protocol and under other readings, with what does not repeat."""

from functools import partial

import numpy as np
import pandas as pd

from limo._csv import read_csv
from limo.paper.reported import HOW_EXACT, figures
from limo.paper.reported.tables import UNKNOWN, difference_table, figure_table, is_far
from limo.paper.reproduction import ranks
from limo.paper.reproduction.ranks import BOTH_READINGS, OUR_PROTOCOL, distance
from limo.paper.variants import DATASETS, METHODS
from limo.report.blocks import Block, Cell, Heading, Paragraph, Plot, Table
from limo.report.results.views import OWN_THRESHOLDS
from limo.report.tables.cells import numbers
from limo.report.text.wording import listed
from limo.study.paths import shipped_report

#: Figure 4's cells, by the title of the set-up.
Figures4 = dict[str, pd.DataFrame]
_INFERRED = (
    "These readings are inferences, which we made with the paper's figure in view. The authors' "
    "code has no BR to check them against. No verdict uses them."
)
_EXPLANATION = (
    "The paper compares LIMO with three baselines: BR has a linear SVM for each label, and ML-kNN "
    "and GFM use a row's nearest neighbours. Two details that the paper does not state may "
    "explain much of the distance. The first is about "
    "a label that no training row has. The paper's BR uses LIBSVM, whose MATLAB binding "
    "gives such a label the score +1, which puts it near the top of every test row. limo gives it "
    "the lowest score. The second is that GFM predicts only 0 or 1, and the paper does not say by "
    "which scores it is ranked. limo uses the neighbours' label frequencies. The other reading "
    "uses the 0/1 output, and counts a tie at the top as right if any of the tied labels is "
    "relevant."
)


def under_each_setup(summary: pd.DataFrame, readings: pd.DataFrame) -> tuple[Figures4, list[str]]:
    """Also the set-ups that this study lacks, and that come from the published alternatives."""
    found, borrowed = {OUR_PROTOCOL: ranks.figure_4(summary)}, []
    for setup in (*ranks.READINGS, *ranks.ALTERNATIVES):
        if (cells := setup.figure_4(summary, readings)) is None:
            folder = shipped_report("alternatives")
            means = read_csv(folder / "summary.csv").merge(summary["dataset"].drop_duplicates())
            cells = setup.figure_4(means, read_csv(folder / "data/readings.csv"))
            borrowed.append(setup.title)
        found[setup.title] = cells
    return found, borrowed


def _source_note(titles: list[str]) -> str:
    source = "Not from this study, but from the published run of config/alternatives.yaml"
    return f" {source}: {'; '.join(titles)}." if titles else ""


def _distance_table(found: Figures4, borrowed: list[str]) -> Table:
    distances = pd.DataFrame(map(distance, found.values()), index=pd.Index(found, name="setup"))
    return Table(
        "paper_distance",
        "Distance from Figure 4, among the paper's six methods",
        "Difference is the mean absolute difference from the paper's average ranks, over all "
        "methods and then for each. The paper's Algorithm 1 draws its pairs differently from the "
        "authors' code, which we follow. LIBSVM has the plain hinge loss, and our BR the squared "
        f"one. {_INFERRED}{_source_note(borrowed)}",
        ["Set-up", "Difference", "Pearson r", *METHODS.values()],
        [[Cell(name), *numbers(row, ".2f")] for name, row in distances.iterrows()],
        distances.reset_index(),
    )


def _differences(found: Figures4, runs: pd.DataFrame) -> list[Block]:
    """A difference has a likely cause if a reading, or else both, removes it."""
    cells = found[OUR_PROTOCOL].assign(spread=ranks.rank_spread(runs))
    others = pd.DataFrame({setup.title: found[setup.title]["ours"] for setup in ranks.READINGS})
    gaps = others.sub(cells["paper"], axis=0).abs().round(9)
    together = gaps.pop(BOTH_READINGS)
    causes = np.select(
        [~is_far(4, gap, cells["spread"]) for gap in (gaps.min(axis=1), together)],
        ["likely: " + gaps.idxmin(axis=1), "likely: both readings together"],
        UNKNOWN,
    )
    return difference_table(4, cells.assign(cause=causes))


def _plot(name: str, cells: pd.DataFrame, lane: str, opening: str, closing: str) -> Plot:
    gap = distance(cells)
    caption = (
        f"{opening} Each measure has the paper's ranks in its upper line, and ours below. They "
        f"differ by {gap['mean_difference']:.2f} on average, and correlate at "
        f"{gap['correlation']:.2f}. "
    )
    draw = partial(figures.average_ranks, cells, lane)
    return Plot(name, caption + closing, draw, f"with {OWN_THRESHOLDS}")


def figure_4_blocks(found: Figures4, borrowed: list[str], runs: pd.DataFrame) -> list[Block]:
    datasets, ours = list(runs["dataset"].unique()), found[OUR_PROTOCOL]
    about = f"Ranks are among the paper's six methods, and ours are means over {listed(datasets)}."
    return [
        Heading("The paper's Figure 4, and our distance from it"),
        Paragraph(_EXPLANATION),
        _plot(
            "paper_figure_4",
            ours,
            "ours",
            "The paper's Figure 4, beside the average ranks of our protocol.",
            f"{about} As in the paper, LIMO's thresholds are fitted for each measure, and the "
            f"baselines keep their own. {HOW_EXACT[4]}",
        ),
        _plot(
            "paper_figure_4_readings",
            found[BOTH_READINGS],
            "inferred",
            "The same figure if BR scores an unseen label +1, and GFM is ranked by its 0/1 output.",
            _INFERRED + _source_note([BOTH_READINGS] if BOTH_READINGS in borrowed else []),
        ),
        *(_differences(found, runs) if len(datasets) == len(DATASETS) else []),
        _distance_table(found, borrowed),
        figure_table(4, "average ranks", about, ours),
    ]
