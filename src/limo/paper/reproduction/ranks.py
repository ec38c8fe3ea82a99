"""Our average ranks among the paper's six methods, and their distance from its Figure 4."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import pandas as pd

from limo.analysis.ranks import average_ranks
from limo.measures.records import MEASURES
from limo.paper.reported import beside_paper
from limo.paper.reproduction.readings import BINARY_GFM, BOTH, UNSEEN_LABELS
from limo.paper.variants import METHODS, VARIANTS

_CELL = ["dataset", "method", "measure"]


def figure_4(means: pd.DataFrame) -> pd.DataFrame:
    """The columns measure, method, paper and ours, from the `mean` of each dataset."""
    ranks = average_ranks(means[means["method"].isin(METHODS)])
    return beside_paper(4, ranks.rename(columns={"average_rank": "ours"}))


def rank_spread(runs: pd.DataFrame) -> pd.Series:
    """For each cell of Figure 4, its standard deviation if one split at a time is ranked."""
    splits = runs.rename(columns={"value": "mean"}).groupby("split")
    return pd.concat([figure_4(split)["ours"] for _, split in splits], axis=1).std(axis=1)


@dataclass(frozen=True)
class Setup:
    """Another reading of the paper's benchmark."""

    title: str
    #: The rows of data/readings.csv that replace the study's means.
    reading: str = ""
    #: The methods that stand in for the paper's, by the names of the paper's.
    stand_ins: Mapping[str, str] = field(default_factory=dict)

    def figure_4(self, summary: pd.DataFrame, readings: pd.DataFrame) -> pd.DataFrame | None:
        """None if the study did not train all the methods that this needs."""
        names = {self.stand_ins.get(name, name): name for name in METHODS}
        trained = readings[["dataset", "method"]].drop_duplicates()
        means = summary.merge(trained).query("method in @names and measure in @MEASURES")
        if len(means) < summary["dataset"].nunique() * len(METHODS) * len(MEASURES):
            return None
        means = means.merge(readings[readings["reading"] == self.reading], "left", _CELL)
        values = means["value"].fillna(means["mean"])
        return figure_4(means.assign(mean=values, method=means["method"].map(names)))


_PAIRS = {name: f"{name}-pairs" for name in VARIANTS.values()}
_PLAIN_HINGE = {"br": "br-hinge"}
OUR_PROTOCOL, BOTH_READINGS = "Our protocol", "Both of these"
#: These need only the scores of the paper's study.
READINGS = (
    Setup("BR scores an unseen label +1", UNSEEN_LABELS),
    Setup("GFM ranked by its 0/1 output", BINARY_GFM),
    Setup(BOTH_READINGS, BOTH),
)
#: config/alternatives.yaml trains their methods.
ALTERNATIVES = (
    Setup("LIMO with Algorithm 1's draws", stand_ins=_PAIRS),
    Setup("BR with the plain hinge loss", stand_ins=_PLAIN_HINGE),
    Setup("All four together", BOTH, _PAIRS | _PLAIN_HINGE),
)


def distance(cells: pd.DataFrame) -> dict[str, float]:
    """From Figure 4: over all its `cells`, and the mean absolute difference for each method."""
    gaps = (cells["ours"] - cells["paper"]).abs()
    return {
        "mean_difference": gaps.mean(),
        "correlation": cells["ours"].corr(cells["paper"]),
        **gaps.groupby(cells["method"], sort=False).mean(),
    }
