"""Marks on the means that differ significantly from the control's."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from limo.analysis.resampled import against_control
from limo.analysis.significance import ALPHA

CONTROL_BETTER, CONTROL_WORSE = "•", "○"


def marks_note(control: str) -> str:
    return (
        f"{CONTROL_BETTER} means that {control} is significantly better, and {CONTROL_WORSE} that "
        f"it is significantly worse (corrected resampled t-test at {ALPHA}, not adjusted; it needs "
        f"two splits and a value of {control})."
    )


def with_marks(
    summary: pd.DataFrame, results: pd.DataFrame, control: str, test_shares: Mapping[str, float]
) -> pd.DataFrame:
    """`summary` with the `p_value` of each mean against the control's, and its `mark`."""
    tests = against_control(results, control, test_shares)
    if tests.empty:
        return summary.assign(p_value=np.nan, mark="")
    marks = np.select([tests["low"] > 0, tests["high"] < 0], [CONTROL_BETTER, CONTROL_WORSE], "")
    cell = ["dataset", "method", "measure"]
    tested = tests.assign(method=tests["rival"], mark=marks)[[*cell, "p_value", "mark"]]
    return summary.merge(tested, how="left", on=cell).fillna({"mark": ""})
