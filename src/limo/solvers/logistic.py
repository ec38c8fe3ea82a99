"""Many logistic or softmax models on the same rows, in one solve.

Each minimises ½‖W‖² + C × its loss, as scikit-learn's `LogisticRegression` does.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from limo._arrays import Bools, Floats, Indices
from limo._compiled import compiled
from limo.solvers.design import Design
from limo.solvers.lbfgs import LossPoint, Projection, descend

# So large a constant feature leaves the intercept all but unregularised, yet finite for a
# label that is constant in training.
CONSTANT = 10.0


class Solution(NamedTuple):
    W: Floats
    n_iter: int
    converged: bool


@compiled(nogil=True, error_model="numpy")
def _fill_logistic(
    scores: Floats,
    Y: Bools,
    known: Bools | None,
    counts: Floats,
    weight: float,
    slopes: Floats,
    curvatures: Floats,
) -> float:
    total = 0.0
    for row in range(len(scores)):
        # One logarithm of a running product stands for many.
        product, count, row_weight = 1.0, counts[row], weight * counts[row]
        for label in range(scores.shape[1]):
            # Numba compiles this test away when `known` is None.
            if known is not None and not known[row, label]:
                slopes[row, label] = 0.0
                continue
            score = scores[row, label]
            odds = np.exp(-abs(score))
            likelier = 1 / (1 + odds)
            chance = likelier if score > 0 else odds * likelier
            slopes[row, label] = row_weight * (chance - Y[row, label])
            curvatures[label] += row_weight * odds * likelier * likelier
            total += count * (max(score, 0.0) - score * Y[row, label])
            product *= 1 + odds
            if product > 1e300:
                total, product = total + count * np.log(product), 1.0
        total += count * np.log(product)
    return weight * total


class Correction(NamedTuple):
    """How the loss allows for weak labels. The defaults change nothing."""

    negative_weight: float = 1.0
    #: The chance that a true 1 is observed as 0, and that a true 0 is observed as 1.
    hidden_rate: float = 0.0
    false_rate: float = 0.0


@compiled(nogil=True, error_model="numpy")
def _fill_corrected(
    scores: Floats,
    Y: Bools,
    known: Bools | None,
    counts: Floats,
    weight: float,
    correction: tuple[float, float, float],
    slopes: Floats,
    curvatures: Floats,
) -> float:
    """The log loss of the observed labels, which follow from the true ones by random flips."""
    negative_weight, hidden_rate, false_rate = correction
    span, total = 1 - hidden_rate - false_rate, 0.0
    for row in range(len(scores)):
        for label in range(scores.shape[1]):
            if known is not None and not known[row, label]:
                slopes[row, label] = 0.0
                continue
            sign, floor = (1, false_rate) if Y[row, label] else (-1, hidden_rate)
            cell_weight = weight * counts[row] * (1 if Y[row, label] else negative_weight)
            # The chance that the true label is the observed one, and the chance of observing it.
            agreeing = 1 / (1 + np.exp(-sign * scores[row, label]))
            observed = floor + span * agreeing
            change = cell_weight * span * agreeing * (1 - agreeing)
            slopes[row, label] = -sign * change / observed
            curvatures[label] += abs(change)
            total -= cell_weight * np.log(observed)
    return total


@compiled(nogil=True, error_model="numpy")
def _fill_softmax(
    scores: Floats,
    classes: Indices,
    bounds: Indices,
    weight: float,
    slopes: Floats,
    curvatures: Floats,
) -> float:
    total = 0.0
    for row in range(len(scores)):
        for model in range(len(bounds) - 1):
            first, stop = bounds[model], bounds[model + 1]
            top, mass = scores[row, first], 0.0
            for column in range(first + 1, stop):
                top = max(top, scores[row, column])
            for column in range(first, stop):
                slopes[row, column] = np.exp(scores[row, column] - top)
                mass += slopes[row, column]
            for column in range(first, stop):
                chance = slopes[row, column] / mass
                slopes[row, column] = weight * chance
                curvatures[column] += weight * chance * (1 - chance)
            truth = first + classes[row, model]
            slopes[row, truth] -= weight
            total += np.log(mass) + top - scores[row, truth]
    return weight * total


def _loss_at(fill: Callable[..., float], arguments: tuple, scores: Floats) -> LossPoint:
    slopes, curvatures = np.empty_like(scores), np.zeros(scores.shape[1])
    return LossPoint(fill(scores, *arguments, slopes, curvatures), slopes, curvatures)


def _minimise(
    design: Design,
    loss: Callable[[Floats], LossPoint],
    start: Floats,
    tol: float,
    max_iter: int,
    project: Projection | None,
) -> Solution:
    for n_iter, at in enumerate(descend(design, loss, start, project)):
        converged = at.excess <= tol * at.value
        if converged or n_iter >= max_iter:
            break
    return Solution(at.W, n_iter, converged)


def prior_log_odds(Y: Bools, known: Bools | None = None) -> Floats:
    """Each label's log-odds, which stay finite for a constant label."""
    positives = Y.sum(axis=0)
    cells = len(Y) if known is None else known.sum(axis=0)
    return np.log((positives + 1e-3) / (cells - positives + 1e-3))


def solve_logistic(
    design: Design,
    Y: Bools,
    C: float,
    *,
    tol: float,
    max_iter: int,
    start: Floats | None = None,
    counts: Indices | Floats | None = None,
    mask: Bools | None = None,
    known: Bools | None = None,
    correction: Correction | None = None,
) -> Solution:
    """A logistic model for each label, certified to be within the share `tol` of the minimum.

    `counts` says how much each row counts. Weights where `mask` is false stay at 0.
    Cells where `known` is false, which must be false in `Y` too, are left out of the loss.
    A `correction` for flips makes the loss non-convex, so that the minimum may be a local one.
    """
    if start is None or not start.any():
        start = np.zeros((design.n_weights, Y.shape[1]))
        start[-1] = prior_log_odds(Y, known) / design.constant
    elif known is not None:
        # A wholly unknown label's optimum is 0. Any remnant of the start would decide its sign.
        start = start * known.any(axis=0)
    repeats = np.ones(len(Y)) if counts is None else counts.astype(np.float64)
    loss = partial(_loss_at, _fill_logistic, (Y, known, repeats, 2.0 * C))
    if correction and correction != Correction():
        loss = partial(_loss_at, _fill_corrected, (Y, known, repeats, 2.0 * C, (*correction,)))
    project = None if mask is None else partial(np.multiply, mask)
    return _minimise(design, loss, start, tol, max_iter, project)


@compiled(nogil=True)
def _centre_each_model(bounds: Indices, W: Floats) -> Floats:
    centred = np.empty_like(W)
    for feature in range(len(W)):
        for model in range(len(bounds) - 1):
            first, stop, total = bounds[model], bounds[model + 1], 0.0
            for column in range(first, stop):
                total += W[feature, column]
            mean = total / (stop - first)
            for column in range(first, stop):
                centred[feature, column] = W[feature, column] - mean
    return centred


def solve_softmax(
    design: Design,
    classes: Indices,
    C: float,
    *,
    tol: float,
    max_iter: int,
    start: Floats | None = None,
) -> Solution:
    """A softmax model for each column of `classes`, which must use each number from 0 to its last.

    The weights have a column for each class, one model after the other.
    """
    sizes = [np.bincount(column) for column in classes.T]
    bounds = np.cumsum([0, *map(len, sizes)])
    if start is None:
        start = np.zeros((design.n_weights, bounds[-1]))
        start[-1] = np.log(np.concatenate(sizes)) / design.constant
    loss = partial(_loss_at, _fill_softmax, (np.ascontiguousarray(classes), bounds, 2.0 * C))
    # At the minimum a feature's weights sum to 0 over the classes. The loss is flat along that
    # sum, so a search that strays from 0 is slow to come back.
    centre = partial(_centre_each_model, bounds)
    return _minimise(design, loss, centre(start), tol, max_iter, centre)
