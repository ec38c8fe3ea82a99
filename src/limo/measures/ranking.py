"""The seven measures of scores. Each reads one sort of the rows, the labels or the matrix."""

import math
import warnings
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numba import njit

from limo._arrays import Bools, Floats, Matrix, check_scored


class Ranking(NamedTuple):
    """What each group (a row, a label or the whole matrix) scores; NaN where undefined."""

    misordered: Floats
    auc: Floats
    precision: Floats
    depth: Floats
    top_error: Floats


@njit(cache=True, nogil=True)
def _place_positives(Y: Bools, scores: Floats, ordered: Floats) -> Floats:
    n_groups, size = scores.shape
    out = np.full((5, n_groups), np.nan)
    for group in range(n_groups):
        positives = np.sort(scores[group][Y[group]])
        n_positives = len(positives)
        if n_positives == 0:
            continue
        everything = ordered[group]
        beaten, tied, precision, top_error = 0, 0, 0.0, 1.0
        start = 0
        while start < n_positives:
            score = positives[start]
            stop = start + 1
            while stop < n_positives and positives[stop] == score:
                stop += 1
            rank = size - np.searchsorted(everything, score, side="left")
            above = size - np.searchsorted(everything, score, side="right")
            run = stop - start
            tied_negatives = rank - above - run
            beaten += run * (above - (n_positives - stop))
            tied += run * tied_negatives
            precision += run * (n_positives - start) / rank
            if start == 0:
                out[3, group] = rank - 1
            if above == 0:
                top_error = tied_negatives / rank
            start = stop
        out[4, group] = top_error
        pairs = n_positives * (size - n_positives)
        if pairs:
            out[0, group] = (beaten + tied) / pairs
            out[1, group] = (pairs - beaten - tied / 2) / pairs
            out[2, group] = precision / n_positives
    return out


def rank_rows(Y: Bools, scores: Floats) -> Ranking:
    """Rank the labels within each row."""
    Y, scores = np.ascontiguousarray(Y), np.ascontiguousarray(scores)
    return Ranking(*_place_positives(Y, scores, np.sort(scores, axis=1)))


class Ranked:
    """Checked labels and scores. Each sort is made once, however many measures read it."""

    def __init__(self, Y: Matrix, scores: Matrix) -> None:
        self.Y, self.scores = check_scored(Y, scores)

    @cached_property
    def rows(self) -> Ranking:
        return rank_rows(self.Y, self.scores)

    @cached_property
    def labels(self) -> Ranking:
        return rank_rows(self.Y.T, self.scores.T)

    @cached_property
    def cells(self) -> Ranking:
        return rank_rows(self.Y.reshape(1, -1), self.scores.reshape(1, -1))


def ranked(Y: Matrix, scores: Matrix) -> Ranked:
    """`scores` ready for a measure, unless they already are."""
    return scores if isinstance(scores, Ranked) else Ranked(Y, scores)


_UNDEFINED_WHEN = {
    "one_error": "no row has a relevant label",
    "coverage": "no row has a relevant label",
    "macro_auc": "no label has both a positive and a negative row",
    "micro_auc": "Y holds one class only",
}


def defined_mean(values: Floats, key: str) -> float:
    """The mean over the groups where the measure is defined, whatever their order."""
    defined = values[~np.isnan(values)]
    if not len(defined):
        cause = _UNDEFINED_WHEN.get(key, "no row has both a relevant and an irrelevant label")
        warnings.warn(f"{key} is undefined (NaN): {cause}", RuntimeWarning, stacklevel=3)
        return math.nan
    return math.fsum(defined.tolist()) / len(defined)


def ranking_loss(Y: Matrix, scores: Matrix) -> float:
    """Mean share of a row's (relevant, irrelevant) pairs that are reversed or tied."""
    return defined_mean(ranked(Y, scores).rows.misordered, "ranking_loss")


def one_error(Y: Matrix, scores: Matrix) -> float:
    """Mean share of irrelevant labels among those with a row's top score."""
    return defined_mean(ranked(Y, scores).rows.top_error, "one_error")


def coverage(Y: Matrix, scores: Matrix) -> float:
    """Mean worst rank of a row's relevant labels, minus 1. Ties take the worst rank."""
    return defined_mean(ranked(Y, scores).rows.depth, "coverage")


def average_precision(Y: Matrix, scores: Matrix) -> float:
    """Mean over rows of the precision at each relevant label. Ties take the worst rank."""
    return defined_mean(ranked(Y, scores).rows.precision, "average_precision")


def instance_auc(Y: Matrix, scores: Matrix) -> float:
    """Mean share of a row's (relevant, irrelevant) pairs in order. A tie counts ½."""
    return defined_mean(ranked(Y, scores).rows.auc, "instance_auc")


def macro_auc(Y: Matrix, scores: Matrix) -> float:
    """Mean share of a label's (positive, negative) pairs in order. A tie counts ½."""
    return defined_mean(ranked(Y, scores).labels.auc, "macro_auc")


def micro_auc(Y: Matrix, scores: Matrix) -> float:
    """Share of the matrix's (positive, negative) pairs in order. A tie counts ½."""
    return defined_mean(ranked(Y, scores).cells.auc, "micro_auc")
