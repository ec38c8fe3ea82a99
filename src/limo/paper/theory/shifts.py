"""What a thresholded measure loses when the best cut is moved."""

import itertools

import numpy as np
import pandas as pd

from limo import measures
from limo._arrays import Bools, Floats
from limo.measures.records import EFFECTIVENESS, THRESHOLDED, find_cut
from limo.paper.theory.effective import draw_labels, draw_scores
from limo.thresholds.cuts import BestCuts
from limo.thresholds.policy import FAMILIES, GLOBAL, PER_INSTANCE, PER_LABEL

SHIFTS = (0, 1, 2, 3, 4, 6, 8)
SHAPE = (60, 20)
DENSITY = 0.4
REPEATS = 10
_AXIS = {GLOBAL: None, PER_LABEL: 0, PER_INSTANCE: 1}


def best_predictions(Y: Bools, scores: Floats, family: str, measure: str) -> Bools:
    """What the family predicts when its cuts are chosen on `Y` itself."""
    cut = find_cut(measure)
    if family == GLOBAL:
        return scores > BestCuts(Y, scores).of_matrix(cut)
    if family == PER_LABEL:
        return scores > BestCuts(Y.T, scores.T).of_rows(cut)
    return scores > BestCuts(Y, scores).of_rows(cut)[:, None]


def shifted(scores: Floats, predictions: Bools, family: str, shifts: list[int]) -> list[Bools]:
    """The predictions with each cut lowered past `shift` scores, or raised if it is negative."""
    axis = _AXIS[family]
    places = np.argsort(np.argsort(-scores, axis=axis), axis=axis).reshape(scores.shape)
    kept = predictions.sum(axis=axis, keepdims=True)
    return [places < kept + shift for shift in shifts]


def threshold_shifts(rng: np.random.Generator) -> pd.DataFrame:
    """Each measure's mean over random effective matrices, with the cuts moved up and down."""
    moves = [*SHIFTS, *(-shift for shift in SHIFTS)]
    rows = []
    for kind, _ in itertools.product(EFFECTIVENESS, range(REPEATS)):
        Y = draw_labels(rng, *SHAPE, DENSITY)
        scores = draw_scores(rng, Y, kind)
        for family, key in itertools.product(FAMILIES, THRESHOLDED):
            best = best_predictions(Y, scores, family, key)
            for move, moved in zip(moves, shifted(scores, best, family, moves), strict=True):
                rows.append((key, kind, family, abs(move), getattr(measures, key)(Y, moved)))
    cell = ["measure", "effectiveness", "threshold", "shift"]
    values = pd.DataFrame(rows, columns=[*cell, "value"])
    return values.groupby(cell, sort=False)["value"].mean().reset_index()
