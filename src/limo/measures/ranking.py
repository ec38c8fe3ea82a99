"""The measures of whole rankings. Each reads the places of the positives in rows, labels or all."""

import math
import warnings
from functools import cached_property
from typing import NamedTuple

import numpy as np

from limo._arrays import Bools, Floats, Indices, Matrix, check_scored, check_scores
from limo._compiled import compiled
from limo._memory import require_memory
from limo.measures.counting import Positives, place_positives


class Ranking(NamedTuple):
    """What each group (a row, a label or the whole matrix) scores; NaN where undefined."""

    misordered: Floats
    auc: Floats
    precision: Floats
    depth: Floats
    top_error: Floats


@compiled(nogil=True)
def _score_groups(
    starts: Indices, scores: Floats, aboves: Indices, ranks: Indices, sizes: Indices
) -> Floats:
    out = np.full((5, len(starts) - 1), np.nan)
    for group in range(len(starts) - 1):
        first, end = starts[group], starts[group + 1]
        n_positives = end - first
        if n_positives == 0:
            continue
        beaten, tied, precision, top_error = 0, 0, 0.0, 1.0
        start = first
        while start < end:
            stop = start + 1
            while stop < end and scores[stop] == scores[start]:
                stop += 1
            above, rank = aboves[start], ranks[start]
            run = stop - start
            tied_negatives = rank - above - run
            beaten += run * (above - (end - stop))
            tied += run * tied_negatives
            precision += run * (end - start) / rank
            if start == first:
                out[3, group] = rank - 1
            if above == 0:
                top_error = tied_negatives / rank
            start = stop
        out[4, group] = top_error
        pairs = n_positives * (sizes[group] - n_positives)
        if pairs:
            out[0, group] = (beaten + tied) / pairs
            out[1, group] = (pairs - beaten - tied / 2) / pairs
            out[2, group] = precision / n_positives
    return out


def _rank_groups(Y: Bools, scores: Floats, sizes: Indices) -> Ranking:
    return Ranking(*_score_groups(*place_positives(Y, scores), sizes))


class Ranked:
    """Checked labels and scores. Each ranking is made once, however many measures read it."""

    def __init__(self, Y: Matrix, scores: Matrix) -> None:
        if len(getattr(Y, "shape", ())) == 2:
            # The labels, the scores, a transposed copy and the places of the positives.
            work = "Ranking {:,} rows × {:,} labels".format(*Y.shape)
            require_memory(26.0 * Y.shape[0] * Y.shape[1], work)
        self.Y, self.scores, self.known = check_scored(Y, scores)
        #: With those of the unknown cells.
        self.given = self.scores if self.known is None else check_scores(scores)

    def n_known(self, axis: int) -> Indices:
        """The known cells of each label (0) or row (1)."""
        if self.known is None:
            return np.full(self.Y.shape[1 - axis], self.Y.shape[axis])
        return self.known.sum(axis=axis)

    @cached_property
    def rows(self) -> Ranking:
        return _rank_groups(self.Y, self.scores, self.n_known(1))

    @cached_property
    def places(self) -> Positives:
        """Where each relevant label stands in its row."""
        return place_positives(self.Y, self.scores)

    @cached_property
    def labels(self) -> Ranking:
        return _rank_groups(self.Y.T, self.scores.T, self.n_known(0))

    @cached_property
    def cells(self) -> Ranking:
        size = self.n_known(0).sum(keepdims=True)
        return _rank_groups(self.Y.reshape(1, -1), self.scores.reshape(1, -1), size)


def ranked(Y: Matrix, scores: Matrix) -> Ranked:
    """`scores` ready for a measure, unless they already are."""
    return scores if isinstance(scores, Ranked) else Ranked(Y, scores)


_UNDEFINED_WHEN = {
    "one_error": "no row has a relevant label",
    "coverage": "no row has a relevant label",
    "macro_auc": "no label has both a positive and a negative row",
    "macro_average_precision": "no label has a positive row",
    "psp_at_k": "no row has a relevant label",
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
    """How often an irrelevant label is ranked above a relevant one.

    It is the share of such pairs in each row, averaged over the rows. A tie counts as wrong.

    Parameters
    ----------
    Y : array-like or sparse matrix of shape (n_rows, n_labels)
        The true labels, as 0 and 1 or as −1 and 1. NaN is an unknown label.
    scores : array-like of shape (n_rows, n_labels)
        The model's scores. A higher score means that the label is more relevant.

    Returns
    -------
    float
        From 0 to 1. Lower is better.

    Examples
    --------
    >>> from limo.measures import ranking_loss
    >>> ranking_loss([[1, 0, 0]], [[0.5, 0.9, 0.1]])
    0.5
    """
    return defined_mean(ranked(Y, scores).rows.misordered, "ranking_loss")


def one_error(Y: Matrix, scores: Matrix) -> float:
    """How often a row's top label is irrelevant.

    If several labels tie at the top, the row counts by the share of them that is irrelevant.

    Parameters
    ----------
    Y : array-like or sparse matrix of shape (n_rows, n_labels)
        The true labels, as 0 and 1 or as −1 and 1. NaN is an unknown label.
    scores : array-like of shape (n_rows, n_labels)
        The model's scores. A higher score means that the label is more relevant.

    Returns
    -------
    float
        From 0 to 1. Lower is better.

    Examples
    --------
    >>> from limo.measures import one_error
    >>> one_error([[1, 0], [0, 1]], [[0.9, 0.1], [0.8, 0.2]])
    0.5
    """
    return defined_mean(ranked(Y, scores).rows.top_error, "one_error")


def coverage(Y: Matrix, scores: Matrix) -> float:
    """How far down its ranking a row's last relevant label is, on average.

    The top label has the depth 0, so scikit-learn's `coverage_error` is 1 higher. Tied labels take
    the worst of their ranks.

    Parameters
    ----------
    Y : array-like or sparse matrix of shape (n_rows, n_labels)
        The true labels, as 0 and 1 or as −1 and 1. NaN is an unknown label.
    scores : array-like of shape (n_rows, n_labels)
        The model's scores. A higher score means that the label is more relevant.

    Returns
    -------
    float
        From 0 to the number of labels minus 1. Lower is better.

    Examples
    --------
    >>> from limo.measures import coverage
    >>> coverage([[1, 0, 0]], [[0.5, 0.9, 0.1]])
    1.0
    """
    return defined_mean(ranked(Y, scores).rows.depth, "coverage")


def coverage_normalised(Y: Matrix, scores: Matrix) -> float:
    """Coverage divided by the number of labels.

    Parameters
    ----------
    Y : array-like or sparse matrix of shape (n_rows, n_labels)
        The true labels, as 0 and 1 or as −1 and 1. NaN is an unknown label.
    scores : array-like of shape (n_rows, n_labels)
        The model's scores. A higher score means that the label is more relevant.

    Returns
    -------
    float
        From 0 to 1. Lower is better.

    Examples
    --------
    >>> from limo.measures import coverage_normalised
    >>> coverage_normalised([[1, 0, 0, 0]], [[0.5, 0.9, 0.1, 0.2]])
    0.25
    """
    found = ranked(Y, scores)
    return defined_mean(found.rows.depth, "coverage_normalised") / found.Y.shape[1]


def average_precision(Y: Matrix, scores: Matrix) -> float:
    """How near the top of each row's ranking its relevant labels are.

    At the rank of each relevant label, take the share of relevant labels up to there. These
    precisions are averaged in each row, and then over the rows. Tied labels take the worst of their
    ranks.

    Parameters
    ----------
    Y : array-like or sparse matrix of shape (n_rows, n_labels)
        The true labels, as 0 and 1 or as −1 and 1. NaN is an unknown label.
    scores : array-like of shape (n_rows, n_labels)
        The model's scores. A higher score means that the label is more relevant.

    Returns
    -------
    float
        From 0 to 1. Higher is better.

    Examples
    --------
    >>> from limo.measures import average_precision
    >>> average_precision([[1, 0, 0]], [[0.5, 0.9, 0.1]])
    0.5
    """
    return defined_mean(ranked(Y, scores).rows.precision, "average_precision")


def instance_auc(Y: Matrix, scores: Matrix) -> float:
    """The AUC of each row, averaged over the rows.

    A row's AUC is the share of its pairs of a relevant and an irrelevant label that are in the
    right order. A tie counts ½.

    Parameters
    ----------
    Y : array-like or sparse matrix of shape (n_rows, n_labels)
        The true labels, as 0 and 1 or as −1 and 1. NaN is an unknown label.
    scores : array-like of shape (n_rows, n_labels)
        The model's scores. A higher score means that the label is more relevant.

    Returns
    -------
    float
        From 0 to 1. Higher is better.

    Examples
    --------
    >>> from limo.measures import instance_auc
    >>> instance_auc([[1, 0, 0]], [[0.5, 0.9, 0.1]])
    0.5
    """
    return defined_mean(ranked(Y, scores).rows.auc, "instance_auc")


def macro_auc(Y: Matrix, scores: Matrix) -> float:
    """The AUC of each label, averaged over the labels.

    A label's AUC is the share of its pairs of a positive and a negative row that are in the right
    order. A tie counts ½.

    Parameters
    ----------
    Y : array-like or sparse matrix of shape (n_rows, n_labels)
        The true labels, as 0 and 1 or as −1 and 1. NaN is an unknown label.
    scores : array-like of shape (n_rows, n_labels)
        The model's scores. A higher score means that the label is more relevant.

    Returns
    -------
    float
        From 0 to 1. Higher is better.

    Examples
    --------
    >>> from limo.measures import macro_auc
    >>> macro_auc([[1, 0], [0, 1]], [[0.9, 0.6], [0.1, 0.4]])
    0.5
    """
    return defined_mean(ranked(Y, scores).labels.auc, "macro_auc")


def micro_auc(Y: Matrix, scores: Matrix) -> float:
    """The AUC of the whole matrix.

    It is the share of all pairs of a positive and a negative cell that are in the right order. A
    tie counts ½.

    Parameters
    ----------
    Y : array-like or sparse matrix of shape (n_rows, n_labels)
        The true labels, as 0 and 1 or as −1 and 1. NaN is an unknown label.
    scores : array-like of shape (n_rows, n_labels)
        The model's scores. A higher score means that the label is more relevant.

    Returns
    -------
    float
        From 0 to 1. Higher is better.

    Examples
    --------
    >>> from limo.measures import micro_auc
    >>> micro_auc([[1, 0], [0, 1]], [[0.9, 0.6], [0.1, 0.4]])
    0.75
    """
    return defined_mean(ranked(Y, scores).cells.auc, "micro_auc")


def macro_average_precision(Y: Matrix, scores: Matrix) -> float:
    """The average precision of each label's ranking of the rows, averaged over the labels.

    Papers on vision call it mAP. Tied rows take the worst of their ranks.

    Parameters
    ----------
    Y : array-like or sparse matrix of shape (n_rows, n_labels)
        The true labels, as 0 and 1 or as −1 and 1. NaN is an unknown label.
    scores : array-like of shape (n_rows, n_labels)
        The model's scores. A higher score means that the label is more relevant.

    Returns
    -------
    float
        From 0 to 1. Higher is better.

    Examples
    --------
    >>> from limo.measures import macro_average_precision
    >>> macro_average_precision([[1, 0], [0, 1]], [[0.9, 0.6], [0.1, 0.4]])
    0.75
    """
    found = ranked(Y, scores)
    is_all_positive = found.Y.sum(axis=0) == np.maximum(found.n_known(0), 1)
    by_label = np.where(is_all_positive, 1.0, found.labels.precision)
    return defined_mean(by_label, "macro_average_precision")
