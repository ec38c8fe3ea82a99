"""What each kind of weak labels does. `draws` has a uniform number in [0, 1) for each cell."""

import numpy as np

from limo._arrays import Bools, Floats, Indices
from limo.datasets.dataset import UNKNOWN
from limo.datasets.weak import DROPPED, KINDS, Weakening


def _smallest(draws: Floats, among: Bools, count: int) -> Bools:
    """In each row, the `count` cells of `among` with the smallest draws."""
    return among & (np.where(among, draws, 2).argsort(axis=1).argsort(axis=1) < count)


def _share_of_rows(Y: Indices, draws: Floats, rate: float | None) -> Bools:
    """Of those that are left."""
    is_left = Y[:, :1].T != DROPPED
    return _smallest(draws[:, :1].T, is_left, round((rate or 0) * int(is_left.sum()))).T


def _changed(Y: Indices, draws: Floats, how: Weakening) -> Indices:
    is_drawn = draws < (how.rate or 0)
    if how.kind == "unknown":
        return np.where(is_drawn, UNKNOWN, Y)
    if how.kind == "hidden_positives":
        return np.where(is_drawn, 0, Y)
    if how.kind == "single_positive":
        return np.where(_smallest(draws, Y == 1, 1), 1, UNKNOWN)
    if how.kind == "false_positives":
        return np.where(_smallest(draws, Y == 0, how.count) if how.count else is_drawn, 1, Y)
    if how.kind == "flipped":
        return np.where(is_drawn, 1 - Y, Y)
    code = {"unlabelled_rows": UNKNOWN, "dropped_rows": DROPPED}[how.kind]
    return np.where(_share_of_rows(Y, draws, how.rate), code, Y)


def weakened(Y: Indices, steps: list[Weakening], seed: int) -> Indices:
    """Labels of 1, 0 and `UNKNOWN` after each of `steps`, which may add `DROPPED`."""
    for how in steps:
        # Each kind has its own draws, so that one step does not depend on another.
        draws = np.random.default_rng([seed, list(KINDS).index(how.kind)]).random(Y.shape)
        changed = _changed(Y, draws, how)
        Y = np.where((Y < 0) & (changed > Y), Y, changed)
    return Y.astype(np.int8)
