"""Seeds for estimators and their parts."""

from typing import Any

import numpy as np
from sklearn.utils import check_random_state


def draw_seed(random_state: Any) -> int:
    """A seed from None, an integer, a `RandomState` or a `Generator`."""
    if isinstance(random_state, np.random.Generator):
        return int(random_state.integers(2**31))
    return int(check_random_state(random_state).randint(2**31 - 1))


def seeded(estimator: Any, seed: int) -> Any:
    """`estimator`, with `seed` in each `random_state` of it or its parts that was None."""
    if not hasattr(estimator, "get_params"):
        if getattr(estimator, "random_state", seed) is None:
            estimator.random_state = seed
        return estimator
    params = estimator.get_params()
    unseeded = [
        name
        for name, value in params.items()
        if name.rpartition("__")[2] == "random_state" and value is None
    ]
    return estimator.set_params(**dict.fromkeys(unseeded, seed)) if unseeded else estimator
