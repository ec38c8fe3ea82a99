"""Which pairs of λ suit the measures that each margin optimises."""

import pandas as pd

from limo.analysis.ranks import TIE_DECIMALS, direction
from limo.paper.grouping import BY_MARGIN

#: The fixed width of the smoothed hinge in the fits of the λ map.
MAP_SMOOTHING = 1.0


def lambda_ranks(lambda_map: pd.DataFrame) -> pd.DataFrame:
    """Each pair's rank among all pairs, averaged over a margin's measures, on each dataset."""
    merit = (lambda_map["value"] * lambda_map["measure"].map(direction)).round(TIE_DECIMALS)
    ranked = lambda_map.assign(
        rank=merit.groupby([lambda_map["dataset"], lambda_map["measure"]]).rank(ascending=False),
        margin=[BY_MARGIN.group_of(key) for key in lambda_map["measure"]],
    )
    cell = ["dataset", "margin", "lambda_label", "lambda_instance"]
    return ranked.groupby(cell, sort=False)["rank"].mean().reset_index()
