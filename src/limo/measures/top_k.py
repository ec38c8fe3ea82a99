"""The measures of each row's `k` best labels.

Labels that tie across the k-th place count by the mean over all their orders. A row with no
relevant label counts as 0.
"""

import math
from numbers import Integral

import numpy as np

from limo._arrays import Floats, Indices, Matrix, check_truth
from limo.measures.ranking import Ranked, defined_mean, ranked


def _checked(Y: Matrix, scores: Matrix, k: int) -> Ranked:
    if isinstance(k, bool) or not isinstance(k, Integral) or k < 1:
        raise ValueError(f"k must be a whole number of at least 1, not {k!r}")
    return ranked(Y, scores)


def _running_sums(found: Ranked, k: int, *, discounted: bool) -> Floats:
    """The summed weights of the first 0, 1, 2, ... places. Places past `k` weigh nothing."""
    places = np.arange(1, found.Y.shape[1] + 1)
    weights = 1 / np.log2(places + 1) if discounted else np.ones(len(places))
    return np.append(0, np.cumsum(np.where(places <= k, weights, 0)))


def _gains(found: Ranked, sums: Floats) -> Floats:
    """Each relevant cell's mean weight over the places that it could take."""
    places = found.places
    return (sums[places.rank] - sums[places.above]) / (places.rank - places.above)


def _sum(values: Floats) -> float:
    return math.fsum(values.tolist())


def _n_rows(found: Ranked) -> int:
    return int(np.count_nonzero(found.n_known(1)))


def _relevant_in_row(found: Ranked) -> Indices:
    counts = np.diff(found.places.starts)
    return np.repeat(counts, counts)


def precision_at_k(Y: Matrix, scores: Matrix, k: int) -> float:
    """The share of relevant labels among a row's `k` best, averaged over the rows.

    Parameters
    ----------
    Y : array-like or sparse matrix of shape (n_rows, n_labels)
        The true labels, as 0 and 1 or as −1 and 1. NaN is an unknown label.
    scores : array-like of shape (n_rows, n_labels)
        The model's scores. A higher score means that the label is more relevant.
    k : int
        How many of each row's best labels count.

    Returns
    -------
    float
        From 0 to 1. Higher is better.

    Examples
    --------
    >>> from limo.measures import precision_at_k
    >>> precision_at_k([[1, 0, 1]], [[0.9, 0.5, 0.1]], k=2)
    0.5
    """
    found = _checked(Y, scores, k)
    return _sum(_gains(found, _running_sums(found, k, discounted=False))) / (k * _n_rows(found))


def recall_at_k(Y: Matrix, scores: Matrix, k: int) -> float:
    """The share of a row's relevant labels that is among its `k` best, on average.

    Parameters
    ----------
    Y : array-like or sparse matrix of shape (n_rows, n_labels)
        The true labels, as 0 and 1 or as −1 and 1. NaN is an unknown label.
    scores : array-like of shape (n_rows, n_labels)
        The model's scores. A higher score means that the label is more relevant.
    k : int
        How many of each row's best labels count.

    Returns
    -------
    float
        From 0 to 1. Higher is better.

    Examples
    --------
    >>> from limo.measures import recall_at_k
    >>> recall_at_k([[1, 0, 1]], [[0.9, 0.1, 0.5]], k=1)
    0.5
    """
    found = _checked(Y, scores, k)
    gains = _gains(found, _running_sums(found, k, discounted=False))
    return _sum(gains / _relevant_in_row(found)) / _n_rows(found)


def ndcg_at_k(Y: Matrix, scores: Matrix, k: int) -> float:
    """The normalised discounted cumulative gain of each row's `k` best labels, on average.

    Parameters
    ----------
    Y : array-like or sparse matrix of shape (n_rows, n_labels)
        The true labels, as 0 and 1 or as −1 and 1. NaN is an unknown label.
    scores : array-like of shape (n_rows, n_labels)
        The model's scores. A higher score means that the label is more relevant.
    k : int
        How many of each row's best labels count.

    Returns
    -------
    float
        From 0 to 1. Higher is better.

    Examples
    --------
    >>> from limo.measures import ndcg_at_k
    >>> round(ndcg_at_k([[1, 0, 1]], [[0.9, 0.5, 0.1]], k=2), 3)
    0.613
    """
    found = _checked(Y, scores, k)
    sums = _running_sums(found, k, discounted=True)
    return _sum(_gains(found, sums) / sums[_relevant_in_row(found)]) / _n_rows(found)


def _inverse_propensities(Y_train: Matrix, A: float, B: float) -> Floats:
    Y_train = check_truth(Y_train, "Y_train")[0]
    C = max(math.log(len(Y_train)) - 1, 0) * (B + 1) ** A
    return 1 + C * (Y_train.sum(axis=0) + B) ** -A


def psp_at_k(
    Y: Matrix, scores: Matrix, k: int, Y_train: Matrix, *, A: float = 0.55, B: float = 1.5
) -> float:
    """Propensity-scored precision, in which a rare label counts more.

    This is the measure of Jain, Prabhu and Varma (2016), divided by its best possible value.

    Parameters
    ----------
    Y : array-like or sparse matrix of shape (n_rows, n_labels)
        The true labels, as 0 and 1 or as −1 and 1. NaN is an unknown label.
    scores : array-like of shape (n_rows, n_labels)
        The model's scores. A higher score means that the label is more relevant.
    k : int
        How many of each row's best labels count.
    Y_train : array-like or sparse matrix of shape (n_rows, n_labels)
        The training labels. The rarer a label is in them, the more it counts.
    A : float, default=0.55
        A constant of the propensity model.
    B : float, default=1.5
        The other constant of the propensity model.

    Returns
    -------
    float
        From 0 to 1. Higher is better.

    Examples
    --------
    >>> from limo.measures import psp_at_k
    >>> Y_train = [[1, 0]] * 9 + [[0, 1]]
    >>> round(psp_at_k([[1, 1]], [[0.9, 0.1]], 1, Y_train), 3)  # the common label is first
    0.691
    """
    found, inverse = _checked(Y, scores, k), _inverse_propensities(Y_train, A, B)
    if len(inverse) != found.Y.shape[1]:
        raise ValueError(f"Y has {found.Y.shape[1]} labels but Y_train has {len(inverse)}")
    rows, labels = np.nonzero(found.Y)
    if not len(rows):
        return defined_mean(np.empty(0), "psp_at_k")
    # In the order of `places`: row by row, and from the lowest score.
    weights = inverse[labels[np.lexsort((found.scores[found.Y], rows))]]
    heaviest_first = weights[np.lexsort((-weights, rows))]
    place_in_row = np.arange(len(rows)) - np.searchsorted(rows, rows)
    gains = _gains(found, _running_sums(found, k, discounted=False))
    return _sum(weights * gains) / _sum(heaviest_first[place_in_row < k])
