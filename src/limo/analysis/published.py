"""Our results beside figures from other papers."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from limo._csv import read_csv
from limo.analysis.ranks import direction


def best_known() -> pd.DataFrame:
    """Strong results from other papers, each with its protocol and source."""
    return read_csv(Path(__file__).with_name("reference") / "literature.csv")


def best_on_fixed_splits() -> pd.DataFrame:
    """The best figure that we found for each dataset's own split and each measure."""
    found = read_csv(Path(__file__).with_name("reference") / "standard_splits.csv")
    merit = found["value"] * found["measure"].map(direction)
    best = found.loc[merit.groupby([found["dataset"], found["measure"]]).idxmax()]
    return best.rename(columns={"value": "mean"}).assign(std=np.nan)


def beside_published(
    summary: pd.DataFrame, published: pd.DataFrame, label_counts: Mapping[str, int]
) -> pd.DataFrame:
    """Each of our means beside the published one, on the published scale.

    `per_label` marks coverage that is divided by the number of labels here. `lead` is positive
    where ours is the better.
    """
    per_label = published["measure"] == "coverage_normalised"
    per_label &= "coverage_normalised" not in set(summary["measure"])
    theirs = published.assign(
        measure=published["measure"].mask(per_label, "coverage"), per_label=per_label
    ).rename(columns={"method": "rival", "mean": "published_mean", "std": "published_std"})
    both = summary.merge(theirs, on=["dataset", "measure"])
    scale = np.where(both["per_label"], both["dataset"].map(label_counts), 1).astype(float)
    both = both.assign(mean=both["mean"] / scale, std=both["std"] / scale)
    signs = np.array([direction(measure) for measure in both["measure"]])
    return both.assign(lead=signs * (both["mean"] - both["published_mean"]))
