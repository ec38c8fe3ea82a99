"""The linear SVM of LIBSVM, with the plain hinge and a free intercept, for few dense features.

It minimises ½‖w‖² + C Σ hinge, subject to margin + hinge − surplus = 1 for each row, where the
hinge loss and the surplus are at least 0. These two are the row's slack variables. Their Lagrange
multipliers are α for the surplus, and C − α for the hinge loss.

The method is Mehrotra's predictor-corrector, an interior-point method. It keeps all slacks and
multipliers positive, and drives the product of each pair to 0. That takes about twenty steps of
rows × features² each, however badly the features are scaled. Coordinate methods are very slow on
features as alike as LIFT's distances.
"""

from typing import NamedTuple

import numpy as np

from limo._arrays import Bools, Floats
from limo._compiled import compiled

_MAX_STEPS, _TOLERANCE = 100, 1e-6
#: A step goes at most this share of the way to where a slack or a multiplier would be 0.
_TO_BOUNDARY = 0.995


class Point(NamedTuple):
    """The variables, or a change of them."""

    weights: Floats
    #: Each of these two has a row for the surplus and a row for the hinge loss.
    slacks: Floats
    multipliers: Floats


class NewtonSystem(NamedTuple):
    """The optimality conditions, made linear at a point and reduced to the weights."""

    matrix: Floats
    row_weights: Floats
    primal_residual: Floats
    dual_residual: Floats


@compiled(error_model="numpy")
def _linearise(rows: Floats, penalty: Floats, point: Point) -> NewtonSystem:
    weights, slacks, multipliers = point
    row_weights = 1 / (slacks[0] / multipliers[0] + slacks[1] / multipliers[1])
    return NewtonSystem(
        matrix=(rows.T * row_weights) @ rows + np.diag(penalty),
        row_weights=row_weights,
        primal_residual=1 - rows @ weights - slacks[1] + slacks[0],
        dual_residual=penalty * weights - multipliers[0] @ rows,
    )


@compiled(error_model="numpy")
def _direction(rows: Floats, point: Point, system: NewtonSystem, wanted: Floats) -> Point:
    """Newton's direction. It removes both residuals, and adds `wanted` to the pairs' products."""
    slacks = wanted / point.multipliers
    pull = system.row_weights * (slacks[0] - slacks[1] + system.primal_residual)
    weights = np.linalg.solve(system.matrix, pull @ rows - system.dual_residual)
    alpha = pull - system.row_weights * (rows @ weights)
    multipliers = np.vstack((alpha, -alpha))
    return Point(weights, slacks - point.slacks * multipliers / point.multipliers, multipliers)


@compiled(error_model="numpy")
def _step(point: Point, direction: Point) -> Point:
    """The full step, or a shorter one that keeps the slacks and multipliers positive."""
    falls = np.minimum(direction.slacks / point.slacks, direction.multipliers / point.multipliers)
    length = _TO_BOUNDARY / max(-falls.min(), _TO_BOUNDARY)
    return Point(
        point.weights + length * direction.weights,
        point.slacks + length * direction.slacks,
        point.multipliers + length * direction.multipliers,
    )


@compiled(nogil=True, error_model="numpy")
def _minimise(rows: Floats, penalty: Floats, point: Point, C: float) -> Floats:
    for _ in range(_MAX_STEPS):
        products = point.slacks * point.multipliers
        duality_gap = products.sum()
        if duality_gap < _TOLERANCE * (penalty @ point.weights**2 / 2 + C * point.slacks[1].sum()):
            break
        system = _linearise(rows, penalty, point)
        # The predictor aims at products of 0. The further it gets, the less the corrector centres.
        predictor = _direction(rows, point, system, -products)
        reached = _step(point, predictor)
        share_left = (reached.slacks * reached.multipliers).sum() / duality_gap
        centre = share_left**3 * duality_gap / products.size
        wanted = centre - products - predictor.slacks * predictor.multipliers
        point = _step(point, _direction(rows, point, system, wanted))
    return point.weights


def solve_narrow_svm(X: Floats, label: Bools, C: float) -> Floats:
    """The weights, and last the intercept."""
    centre = X.mean(axis=0)
    rows = np.column_stack([X - centre, np.ones(len(X))]) * np.where(label, 1.0, -1.0)[:, None]
    # The intercept has no penalty.
    penalty = np.append(np.ones(X.shape[1]), 0)
    slacks = np.repeat([[1.0], [2.0]], len(X), axis=1)
    start = Point(np.zeros(len(penalty)), slacks, np.full(slacks.shape, C / 2))
    weights = _minimise(np.asfortranarray(rows), penalty, start, float(C))
    weights[-1] -= weights[:-1] @ centre
    return weights
