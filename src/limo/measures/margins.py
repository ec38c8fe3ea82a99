"""The label-wise and instance-wise margins."""

import math
from dataclasses import dataclass

import numpy as np

from limo._arrays import Bools, Floats, Matrix, check_scored


@dataclass(frozen=True)
class Effectiveness:
    """Whether all margins of a kind are positive, and the share of them that is.

    A share counts only the rows or labels that have both classes, and is NaN if none has.

    Parameters
    ----------
    label_wise : bool
        Whether the label-wise margin of every row is positive.
    instance_wise : bool
        Whether the instance-wise margin of every label is positive.
    double : bool
        Whether both hold.
    label_share : float
        The share of the rows with a positive label-wise margin.
    instance_share : float
        The share of the labels with a positive instance-wise margin.

    Examples
    --------
    >>> from limo.measures import effectiveness
    >>> found = effectiveness([[1, 0], [0, 1]], [[3, 2], [-1, 1]])
    >>> found.double, found.label_share, found.instance_share
    (False, 1.0, 0.5)
    """

    label_wise: bool
    instance_wise: bool
    double: bool
    label_share: float
    instance_share: float


def _margins_along(axis: int, Y: Bools, scores: Floats) -> Floats:
    lowest_positive = scores.min(axis, where=Y, initial=np.inf)
    highest_negative = scores.max(axis, where=~Y, initial=-np.inf)
    return lowest_positive - highest_negative


def _margins(Y: Bools, scores: Floats) -> tuple[Floats, Floats]:
    """Those of the rows, and those of the labels."""
    return _margins_along(1, Y, scores), _margins_along(0, Y, scores)


def label_margins(Y: Matrix, scores: Matrix) -> Floats:
    """The label-wise margin of each row.

    It is the lowest score among the row's relevant labels, minus the highest score among its
    irrelevant ones.

    Parameters
    ----------
    Y : array-like or sparse matrix of shape (n_rows, n_labels)
        The true labels, as 0 and 1 or as −1 and 1. NaN is an unknown label.
    scores : array-like of shape (n_rows, n_labels)
        The model's scores. A higher score means that the label is more relevant.

    Returns
    -------
    ndarray of shape (n_rows,)
        It is +∞ for a row that has all labels, or none.

    Examples
    --------
    >>> from limo.measures import label_margins
    >>> label_margins([[1, 0], [0, 1]], [[3, 2], [-1, 1]])
    array([1., 2.])
    """
    return _margins(*check_scored(Y, scores)[:2])[0]


def instance_margins(Y: Matrix, scores: Matrix) -> Floats:
    """The instance-wise margin of each label.

    It is the lowest score among the rows that have the label, minus the highest score among the
    rows that lack it.

    Parameters
    ----------
    Y : array-like or sparse matrix of shape (n_rows, n_labels)
        The true labels, as 0 and 1 or as −1 and 1. NaN is an unknown label.
    scores : array-like of shape (n_rows, n_labels)
        The model's scores. A higher score means that the label is more relevant.

    Returns
    -------
    ndarray of shape (n_labels,)
        It is +∞ for a label that all rows have, or none.

    Examples
    --------
    >>> from limo.measures import instance_margins
    >>> instance_margins([[1, 0], [0, 1]], [[3, 2], [-1, 1]])
    array([ 4., -1.])
    """
    return _margins(*check_scored(Y, scores)[:2])[1]


def _positive_share(margins: Floats) -> float:
    paired = margins[margins != np.inf]
    return float(np.mean(paired > 0)) if len(paired) else math.nan


def effectiveness(Y: Matrix, scores: Matrix) -> Effectiveness:
    """Check whether scores are label-wise effective, instance-wise effective, or both.

    Scores are effective if all of their margins of that kind are positive.

    Parameters
    ----------
    Y : array-like or sparse matrix of shape (n_rows, n_labels)
        The true labels, as 0 and 1 or as −1 and 1. NaN is an unknown label.
    scores : array-like of shape (n_rows, n_labels)
        The model's scores. A higher score means that the label is more relevant.

    Returns
    -------
    Effectiveness
        The three answers, and the shares of positive margins.

    Examples
    --------
    >>> from limo.measures import effectiveness
    >>> found = effectiveness([[1, 0], [0, 1]], [[3, 2], [-1, 1]])
    >>> found.label_wise, found.instance_wise
    (True, False)
    """
    by_row, by_label = _margins(*check_scored(Y, scores)[:2])
    label_wise, instance_wise = bool((by_row > 0).all()), bool((by_label > 0).all())
    return Effectiveness(
        label_wise=label_wise,
        instance_wise=instance_wise,
        double=label_wise and instance_wise,
        label_share=_positive_share(by_row),
        instance_share=_positive_share(by_label),
    )
