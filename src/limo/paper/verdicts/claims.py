"""Whether the LIMO variants come in the order that the theory predicts."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from limo.analysis.resampled import compare
from limo.measures.records import DOUBLE, INSTANCE_WISE, LABEL_WISE, MEASURES
from limo.paper.variants import VARIANTS

VERDICTS = ("holds", "fails", "undecided")


def predictions() -> list[tuple[str, str, str]]:
    """(measure, the variant that should be ahead, the variant that should be behind)."""
    behind = {
        LABEL_WISE: [INSTANCE_WISE],
        INSTANCE_WISE: [LABEL_WISE],
        DOUBLE: [LABEL_WISE, INSTANCE_WISE],
    }
    return [
        (record.key, VARIANTS[margin], VARIANTS[other])
        for margin, others in behind.items()
        for record in MEASURES.values()
        if record.margin == margin
        for other in others
    ]


def judge_claims(results: pd.DataFrame, test_shares: Mapping[str, float]) -> pd.DataFrame:
    """Each prediction on each dataset: it holds if its interval is above 0, and fails if below.

    There is none on a measure that `results` lacks.
    """
    measures = set(results["measure"])
    tests = compare(
        results, [claim for claim in predictions() if claim[0] in measures], test_shares
    )
    holds, fails, undecided = VERDICTS
    decided = [(tests["low"] > 0).to_numpy(bool), (tests["high"] < 0).to_numpy(bool)]
    return tests.assign(verdict=np.select(decided, [holds, fails], undecided))
