"""Where two tables of values differ."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

SAME, DIFFERENT, ONLY_FIRST, ONLY_SECOND = "same", "different", "only first", "only second"


def compare_cells(
    first: pd.DataFrame,
    second: pd.DataFrame,
    keys: Sequence[str],
    column: str,
    tolerance: float = 0.0,
) -> pd.DataFrame:
    """Each cell's `keys`, its `first` and `second` value, their `gap` and its `state`.

    Two undefined values are the same. The gap between a defined and an undefined one is infinite.
    """
    sides = [
        table[list(keys)].astype(object).assign(**{side: table[column].astype(float)})
        for side, table in (("first", first), ("second", second))
    ]
    left, right = (side.drop_duplicates(list(keys)) for side in sides)
    cells = left.merge(right, how="outer", on=list(keys), indicator="found")
    one, other, found = cells["first"], cells["second"], cells.pop("found")
    equal = (one == other) | (one.isna() & other.isna())
    gap = (one - other).abs().fillna(np.inf).mask(equal, 0.0)
    cases = [found == "left_only", found == "right_only", gap > tolerance]
    return cells.assign(gap=gap, state=np.select(cases, [ONLY_FIRST, ONLY_SECOND, DIFFERENT], SAME))
