"""Our results beside those of the authors' code."""

import math
from collections.abc import Collection
from pathlib import Path

import pandas as pd

from limo._csv import read_csv
from limo.measures.records import MEASURES

Z_LIMIT = 3
AUTHORS_CODE_ORIGIN = (
    "The reference is Wu and Zhou's MATLAB code (YuriWu/LIMO at commit 4135cf5), run unmodified "
    "under GNU Octave 7.3 with its defaults and the thresholds of its demo. These are not figures "
    "from their paper. cal500 and enron use the authors' own splits, and the other datasets random "
    "70/30 splits. Hamming loss is absent, as it needs LibSVM's MATLAB binding."
)
_ON_AUTHORS_SPLITS = ("cal500", "enron")
_FIDELITY_COLUMNS = [
    *("dataset", "method", "measure", "ours", "our_splits", "theirs", "their_splits"),
    *("difference", "z", "flagged", "same_split_difference"),
]


def authors_code() -> pd.DataFrame:
    """Test results of the authors' code: dataset, method, split, measure, value."""
    runs = read_csv(Path(__file__).with_name("authors_code.csv"))
    measures = [key for key in MEASURES if key in runs]
    return runs.melt(["dataset", "method", "split"], measures, var_name="measure")


def _z_score(difference: float, error: float) -> float:
    if error == 0:
        return math.copysign(math.inf, difference) if difference else 0.0
    return difference / error


def fidelity(
    results: pd.DataFrame, reference: pd.DataFrame, authors_splits: Collection[str]
) -> pd.DataFrame:
    """Our mean minus the reference's in each cell that both have, and its z-score.

    The spread is taken from our splits. `authors_splits` names the datasets on which we used the
    authors' own, so that runs can also be compared split by split.
    """
    cell = ["dataset", "method", "measure"]
    their_runs = dict(iter(reference.set_index("split").groupby(cell)["value"]))
    our_runs = results.dropna(subset="value").set_index("split").groupby(cell, sort=False)["value"]
    rows = []
    for key, ours in our_runs:
        if (theirs := their_runs.get(key)) is None:
            continue
        difference = ours.mean() - theirs.mean()
        z = _z_score(difference, ours.std() * math.sqrt(1 / len(ours) + 1 / len(theirs)))
        paired = key[0] in authors_splits and key[0] in _ON_AUTHORS_SPLITS
        same_splits = (ours - theirs).mean() if paired else math.nan
        sides = (ours.mean(), len(ours), theirs.mean(), len(theirs))
        rows.append((*key, *sides, difference, z, abs(z) > Z_LIMIT, same_splits))
    return pd.DataFrame(rows, columns=_FIDELITY_COLUMNS)
