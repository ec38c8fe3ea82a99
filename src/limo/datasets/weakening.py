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


def unknown(Y: Indices, draws: Floats, how: Weakening) -> Indices:
    return np.where(draws < (how.rate or 0), UNKNOWN, Y)


def hidden_positives(Y: Indices, draws: Floats, how: Weakening) -> Indices:
    return np.where(draws < (how.rate or 0), 0, Y)


def single_positive(Y: Indices, draws: Floats, how: Weakening) -> Indices:
    return np.where(_smallest(draws, Y == 1, 1), 1, UNKNOWN)


def false_positives(Y: Indices, draws: Floats, how: Weakening) -> Indices:
    added = _smallest(draws, Y == 0, how.count) if how.count else draws < (how.rate or 0)
    return np.where(added, 1, Y)


def flipped(Y: Indices, draws: Floats, how: Weakening) -> Indices:
    return np.where(draws < (how.rate or 0), 1 - Y, Y)


def unlabelled_rows(Y: Indices, draws: Floats, how: Weakening) -> Indices:
    return np.where(_share_of_rows(Y, draws, how.rate), UNKNOWN, Y)


def dropped_rows(Y: Indices, draws: Floats, how: Weakening) -> Indices:
    return np.where(_share_of_rows(Y, draws, how.rate), DROPPED, Y)


def weakened(Y: Indices, steps: list[Weakening], seed: int) -> Indices:
    """Labels of 1, 0 and `UNKNOWN` after each of `steps`, which may add `DROPPED`."""
    for how in steps:
        # Each kind has its own draws, so that one step does not depend on another.
        draws = np.random.default_rng([seed, list(KINDS).index(how.kind)]).random(Y.shape)
        changed = KINDS[how.kind].change(Y, draws, how)
        Y = np.where((Y < 0) & (changed > Y), Y, changed)
    return Y.astype(np.int8)
