"""Random labels, and random scores that are effective on them."""

import numpy as np

from limo._arrays import Bools, Floats
from limo.measures.records import DOUBLE, INSTANCE_WISE, LABEL_WISE

#: The mean distance of a score from its cut. Cuts have spread 1, so rows and labels overlap.
MEAN_DISTANCE = 0.25
GIBBS_SWEEPS = 300


def draw_labels(rng: np.random.Generator, n_rows: int, n_labels: int, density: float) -> Bools:
    """Independent labels, redrawn until the matrix has a row and a label with both classes."""
    while True:
        Y = rng.random((n_rows, n_labels)) < density
        if all((Y.any(axis) & ~Y.all(axis)).any() for axis in (0, 1)):
            return Y


def draw_scores(rng: np.random.Generator, Y: Bools, kind: str) -> Floats:
    """Scores on the right side of a normal cut for each row, for each label, or of both.

    Every effective matrix has such cuts, so none is out of this generator's reach.
    """
    by_row = np.broadcast_to(rng.normal(size=(len(Y), 1)), Y.shape)
    by_label = np.broadcast_to(rng.normal(size=Y.shape[1]), Y.shape)
    cuts = {LABEL_WISE: [by_row], INSTANCE_WISE: [by_label], DOUBLE: [by_row, by_label]}[kind]
    distance = rng.exponential(MEAN_DISTANCE, Y.shape)
    return np.where(Y, np.max(cuts, axis=0) + distance, np.min(cuts, axis=0) - distance)


def draw_uniform_double(rng: np.random.Generator, Y: Bools) -> Floats:
    """Uniform scores on (0, 1) given that they are double-effective, for a stack of matrices.

    Rejection would almost never succeed. Given the negatives the positives are independent and
    uniform, and the reverse, so a Gibbs sampler draws each class in turn.
    """
    # With the stack last, each maximum runs over whole vectors.
    Y = np.ascontiguousarray(np.moveaxis(Y, 0, -1))
    scores = (Y + rng.random(Y.shape)) / 2
    for _ in range(GIBBS_SWEEPS):
        # The positives are drawn above the negatives; mirrored, the negatives above the positives.
        for drawn in (Y, ~Y):
            fixed = np.where(drawn, 0, scores)
            floor = np.maximum(fixed.max(axis=0, keepdims=True), fixed.max(axis=1, keepdims=True))
            scores = 1 - np.where(drawn, floor + (1 - floor) * rng.random(Y.shape), scores)
    return np.moveaxis(scores, -1, 0)


def is_separable(Y: Bools, scores: Floats) -> bool:
    """Whether one cut of the whole matrix predicts `Y`, which would make any check trivial."""
    return bool(scores[Y].min() > scores[~Y].max())
