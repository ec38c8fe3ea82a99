"""The measures of predicted label sets."""

import math
from typing import Any, NamedTuple

import numpy as np

from limo._arrays import Matrix, check_predicted

_LABELS, _ROWS, _CELLS = 0, 1, None


class _Counts(NamedTuple):
    """For each label, each row or the whole matrix."""

    hits: Any
    true: Any
    predicted: Any


def _count(Y: Matrix, predictions: Matrix, axis: int | None) -> _Counts:
    Y, predictions, known = check_predicted(Y, predictions)
    counts = [np.count_nonzero(part, axis=axis) for part in (Y & predictions, Y, predictions)]
    if known is not None and axis is not None:
        counts = [np.asarray(count)[known.any(axis=axis)] for count in counts]
    return _Counts(*counts)


def _mean_ratio(numerators: Any, denominators: Any, zero_division: float) -> float:
    if zero_division not in (0, 1):
        raise ValueError(f"zero_division must be 0 or 1, not {zero_division!r}")
    ratios = np.where(denominators > 0, numerators / np.maximum(denominators, 1), zero_division)
    return math.fsum(ratios.ravel().tolist()) / ratios.size


def _mean_f1(counts: _Counts, zero_division: float) -> float:
    return _mean_ratio(2 * counts.hits, counts.true + counts.predicted, zero_division)


def hamming_loss(Y: Matrix, predictions: Matrix) -> float:
    """The share of all yes-or-no decisions that is wrong.

    Parameters
    ----------
    Y : array-like or sparse matrix of shape (n_rows, n_labels)
        The true labels, as 0 and 1 or as −1 and 1. NaN is an unknown label.
    predictions : array-like or sparse matrix of shape (n_rows, n_labels)
        The predicted labels, as 0 and 1 or as −1 and 1.

    Returns
    -------
    float
        From 0 to 1. Lower is better.

    Examples
    --------
    >>> from limo.measures import hamming_loss
    >>> hamming_loss([[1, 0], [0, 1]], [[1, 1], [0, 1]])
    0.25
    """
    Y, predictions, known = check_predicted(Y, predictions)
    return int(np.count_nonzero(predictions != Y)) / (Y.size if known is None else int(known.sum()))


def subset_accuracy(Y: Matrix, predictions: Matrix) -> float:
    """The share of the rows whose labels are all predicted right.

    Parameters
    ----------
    Y : array-like or sparse matrix of shape (n_rows, n_labels)
        The true labels, as 0 and 1 or as −1 and 1. NaN is an unknown label.
    predictions : array-like or sparse matrix of shape (n_rows, n_labels)
        The predicted labels, as 0 and 1 or as −1 and 1.

    Returns
    -------
    float
        From 0 to 1. Higher is better.

    Examples
    --------
    >>> from limo.measures import subset_accuracy
    >>> subset_accuracy([[1, 0], [0, 1]], [[1, 1], [0, 1]])
    0.5
    """
    hits, true, predicted = _count(Y, predictions, _ROWS)
    return int(np.count_nonzero(2 * hits == true + predicted)) / len(hits)


def jaccard(Y: Matrix, predictions: Matrix, *, zero_division: float = 0) -> float:
    """The Jaccard index of each row, averaged over the rows.

    It is the size of the intersection of the true and the predicted labels, divided by that of
    their union. Two empty sets count as `zero_division`.

    Parameters
    ----------
    Y : array-like or sparse matrix of shape (n_rows, n_labels)
        The true labels, as 0 and 1 or as −1 and 1. NaN is an unknown label.
    predictions : array-like or sparse matrix of shape (n_rows, n_labels)
        The predicted labels, as 0 and 1 or as −1 and 1.
    zero_division : {0, 1}, default=0
        What 0/0 counts as.

    Returns
    -------
    float
        From 0 to 1. Higher is better.

    Examples
    --------
    >>> from limo.measures import jaccard
    >>> jaccard([[1, 0], [0, 1]], [[1, 1], [0, 1]])
    0.75
    """
    hits, true, predicted = _count(Y, predictions, _ROWS)
    return _mean_ratio(hits, true + predicted - hits, zero_division)


def macro_f1(Y: Matrix, predictions: Matrix, *, zero_division: float = 0) -> float:
    """The F1 of each label, averaged over the labels.

    A label that is never true and never predicted counts as `zero_division`.

    Parameters
    ----------
    Y : array-like or sparse matrix of shape (n_rows, n_labels)
        The true labels, as 0 and 1 or as −1 and 1. NaN is an unknown label.
    predictions : array-like or sparse matrix of shape (n_rows, n_labels)
        The predicted labels, as 0 and 1 or as −1 and 1.
    zero_division : {0, 1}, default=0
        What 0/0 counts as.

    Returns
    -------
    float
        From 0 to 1. Higher is better.

    Examples
    --------
    >>> from limo.measures import macro_f1
    >>> macro_f1([[1, 0], [1, 1]], [[1, 0], [1, 0]])
    0.5
    """
    return _mean_f1(_count(Y, predictions, _LABELS), zero_division)


def instance_f1(Y: Matrix, predictions: Matrix, *, zero_division: float = 0) -> float:
    """The F1 of each row, averaged over the rows.

    A row with no true and no predicted label counts as `zero_division`.

    Parameters
    ----------
    Y : array-like or sparse matrix of shape (n_rows, n_labels)
        The true labels, as 0 and 1 or as −1 and 1. NaN is an unknown label.
    predictions : array-like or sparse matrix of shape (n_rows, n_labels)
        The predicted labels, as 0 and 1 or as −1 and 1.
    zero_division : {0, 1}, default=0
        What 0/0 counts as.

    Returns
    -------
    float
        From 0 to 1. Higher is better.

    Examples
    --------
    >>> from limo.measures import instance_f1
    >>> instance_f1([[1, 0], [1, 1]], [[1, 0], [0, 0]])
    0.5
    """
    return _mean_f1(_count(Y, predictions, _ROWS), zero_division)


def micro_f1(Y: Matrix, predictions: Matrix, *, zero_division: float = 0) -> float:
    """The F1 of the whole matrix.

    If nothing is true and nothing is predicted, it is `zero_division`.

    Parameters
    ----------
    Y : array-like or sparse matrix of shape (n_rows, n_labels)
        The true labels, as 0 and 1 or as −1 and 1. NaN is an unknown label.
    predictions : array-like or sparse matrix of shape (n_rows, n_labels)
        The predicted labels, as 0 and 1 or as −1 and 1.
    zero_division : {0, 1}, default=0
        What 0/0 counts as.

    Returns
    -------
    float
        From 0 to 1. Higher is better.

    Examples
    --------
    >>> from limo.measures import micro_f1
    >>> micro_f1([[1, 0], [1, 1]], [[1, 0], [1, 0]])
    0.8
    """
    return _mean_f1(_count(Y, predictions, _CELLS), zero_division)


def micro_precision(Y: Matrix, predictions: Matrix, *, zero_division: float = 0) -> float:
    """The share of the predicted labels that is true, in the whole matrix.

    If nothing is predicted, it is `zero_division`.

    Parameters
    ----------
    Y : array-like or sparse matrix of shape (n_rows, n_labels)
        The true labels, as 0 and 1 or as −1 and 1. NaN is an unknown label.
    predictions : array-like or sparse matrix of shape (n_rows, n_labels)
        The predicted labels, as 0 and 1 or as −1 and 1.
    zero_division : {0, 1}, default=0
        What 0/0 counts as.

    Returns
    -------
    float
        From 0 to 1. Higher is better.

    Examples
    --------
    >>> from limo.measures import micro_precision
    >>> micro_precision([[1, 0], [0, 1]], [[1, 1], [1, 1]])
    0.5
    """
    counts = _count(Y, predictions, _CELLS)
    return _mean_ratio(counts.hits, counts.predicted, zero_division)


def micro_recall(Y: Matrix, predictions: Matrix, *, zero_division: float = 0) -> float:
    """The share of the true labels that is predicted, in the whole matrix.

    If nothing is true, it is `zero_division`.

    Parameters
    ----------
    Y : array-like or sparse matrix of shape (n_rows, n_labels)
        The true labels, as 0 and 1 or as −1 and 1. NaN is an unknown label.
    predictions : array-like or sparse matrix of shape (n_rows, n_labels)
        The predicted labels, as 0 and 1 or as −1 and 1.
    zero_division : {0, 1}, default=0
        What 0/0 counts as.

    Returns
    -------
    float
        From 0 to 1. Higher is better.

    Examples
    --------
    >>> from limo.measures import micro_recall
    >>> micro_recall([[1, 1], [1, 1]], [[1, 0], [1, 1]])
    0.75
    """
    counts = _count(Y, predictions, _CELLS)
    return _mean_ratio(counts.hits, counts.true, zero_division)


def macro_precision(Y: Matrix, predictions: Matrix, *, zero_division: float = 0) -> float:
    """The precision of each label, averaged over the labels.

    A label that is never predicted counts as `zero_division`.

    Parameters
    ----------
    Y : array-like or sparse matrix of shape (n_rows, n_labels)
        The true labels, as 0 and 1 or as −1 and 1. NaN is an unknown label.
    predictions : array-like or sparse matrix of shape (n_rows, n_labels)
        The predicted labels, as 0 and 1 or as −1 and 1.
    zero_division : {0, 1}, default=0
        What 0/0 counts as.

    Returns
    -------
    float
        From 0 to 1. Higher is better.

    Examples
    --------
    >>> from limo.measures import macro_precision
    >>> macro_precision([[1, 0], [1, 1]], [[1, 1], [1, 1]])
    0.75
    """
    counts = _count(Y, predictions, _LABELS)
    return _mean_ratio(counts.hits, counts.predicted, zero_division)


def macro_recall(Y: Matrix, predictions: Matrix, *, zero_division: float = 0) -> float:
    """The recall of each label, averaged over the labels.

    A label that is never true counts as `zero_division`.

    Parameters
    ----------
    Y : array-like or sparse matrix of shape (n_rows, n_labels)
        The true labels, as 0 and 1 or as −1 and 1. NaN is an unknown label.
    predictions : array-like or sparse matrix of shape (n_rows, n_labels)
        The predicted labels, as 0 and 1 or as −1 and 1.
    zero_division : {0, 1}, default=0
        What 0/0 counts as.

    Returns
    -------
    float
        From 0 to 1. Higher is better.

    Examples
    --------
    >>> from limo.measures import macro_recall
    >>> macro_recall([[1, 0], [1, 1]], [[1, 0], [0, 1]])
    0.75
    """
    counts = _count(Y, predictions, _LABELS)
    return _mean_ratio(counts.hits, counts.true, zero_division)
