"""The authors' averaged SGD, at a cost per step of the non-zeros that it touches.

Label j's weights are `scale[j] * vectors[j, :, 0]`, and their sum over the steps so far is
`vectors[j, :, 1] + weight[j] * vectors[j, :, 0]`. Shrinking and averaging then change scalars only.
"""

from collections.abc import Iterable, Iterator

import numpy as np
from numba import njit
from scipy import sparse

from limo._arrays import Bools, Floats, Indices, Matrix
from limo.solvers.products import csr_parts

#: A step takes six uniform numbers: row, relevant and irrelevant label; row, label, negative row.
DRAWS_PER_STEP = 6
_STEPS_PER_BLOCK = 2**16
# The two parts of the running sum cancel by a factor of 1 / scale, so fold long before underflow.
_FOLD_BELOW = 1e-5
_SCALE, _WEIGHT, _SUMMED_TO = range(3)


@njit(cache=True, nogil=True, inline="always")
def _draw_outside(members: Indices, size: int, uniform: float) -> int:
    """A uniform draw from range(size) without the sorted `members`."""
    wanted = int(uniform * (size - len(members)))
    low, high = 0, len(members)
    while low < high:
        middle = (low + high) // 2
        if members[middle] - middle <= wanted:
            low = middle + 1
        else:
            high = middle
    return wanted + low


@njit(cache=True, nogil=True, inline="always")
def _score(vector: Floats, features: Indices, values: Floats) -> float:
    total = 0.0
    for entry in range(len(features)):
        total += vector[features[entry], 0] * values[entry]
    return total


@njit(cache=True, nogil=True, inline="always")
def _shrink(vector: Floats, scalars: Floats, step: int, factor: float) -> None:
    scalars[_WEIGHT] += (step - scalars[_SUMMED_TO]) * scalars[_SCALE]
    scalars[_SUMMED_TO] = step
    scalars[_SCALE] *= factor
    if scalars[_SCALE] < _FOLD_BELOW:
        for feature in range(len(vector)):
            vector[feature, 1] += scalars[_WEIGHT] * vector[feature, 0]
            vector[feature, 0] *= scalars[_SCALE]
        scalars[_SCALE], scalars[_WEIGHT] = 1.0, 0.0


@njit(cache=True, nogil=True, inline="always")
def _add(vector: Floats, scalars: Floats, features: Indices, values: Floats, size: float) -> None:
    change = size / scalars[_SCALE]
    correction = change * scalars[_WEIGHT]
    for entry in range(len(features)):
        vector[features[entry], 0] += change * values[entry]
        vector[features[entry], 1] -= correction * values[entry]


@njit(cache=True, nogil=True)
def _take_steps(
    X: tuple[Indices, Indices, Floats],
    by_row: tuple[Indices, Indices],
    by_label: tuple[Indices, Indices],
    vectors: Floats,
    scalars: Floats,
    draws: Floats,
    first_step: int,
    settings: tuple[float, float, float, float],
) -> None:
    starts, features, values = X
    lambda_label, lambda_instance, step_size, constant = settings
    n_rows, n_labels = len(starts) - 1, len(vectors)
    shrinkage = 1 - step_size
    # The last feature is the constant: 1 with an intercept, else 0.
    last, constant_value = np.full(1, vectors.shape[1] - 1, np.uint32), np.full(1, constant)
    for index in range(len(draws)):
        step, draw = first_step + index, draws[index]

        a = int(draw[0] * n_rows)
        relevant = by_row[1][by_row[0][a] : by_row[0][a + 1]]
        if lambda_label > 0 and 0 < len(relevant) < n_labels:
            u = np.int64(relevant[int(draw[1] * len(relevant))])
            v = _draw_outside(relevant, n_labels, draw[2])
            at, x = features[starts[a] : starts[a + 1]], values[starts[a] : starts[a + 1]]
            score_u = _score(vectors[u], at, x) + constant * vectors[u, -1, 0]
            score_v = _score(vectors[v], at, x) + constant * vectors[v, -1, 0]
            if scalars[u, _SCALE] * score_u - scalars[v, _SCALE] * score_v < 1:
                for j, size in ((u, step_size * lambda_label), (v, -step_size * lambda_label)):
                    _shrink(vectors[j], scalars[j], step, shrinkage)
                    _add(vectors[j], scalars[j], at, x, size)
                    _add(vectors[j], scalars[j], last, constant_value, size)

        a = int(draw[3] * n_rows)
        relevant = by_row[1][by_row[0][a] : by_row[0][a + 1]]
        if lambda_instance > 0 and len(relevant):
            j = np.int64(relevant[int(draw[4] * len(relevant))])
            positives = by_label[1][by_label[0][j] : by_label[0][j + 1]]
            if len(positives) == n_rows:
                continue
            b = _draw_outside(positives, n_rows, draw[5])
            at_a, x_a = features[starts[a] : starts[a + 1]], values[starts[a] : starts[a + 1]]
            at_b, x_b = features[starts[b] : starts[b + 1]], values[starts[b] : starts[b + 1]]
            vector = vectors[j]
            if scalars[j, _SCALE] * (_score(vector, at_a, x_a) - _score(vector, at_b, x_b)) < 1:
                _shrink(vector, scalars[j], step, shrinkage)
                _add(vector, scalars[j], at_a, x_a, step_size * lambda_instance)
                _add(vector, scalars[j], at_b, x_b, -step_size * lambda_instance)


def count_steps(Y: Bools, epochs: int) -> int:
    """Epochs × rows × the mean number of labels a row, rounded half up and at least 1."""
    n_rows = len(Y)
    return epochs * n_rows * max(1, (2 * int(np.count_nonzero(Y)) + n_rows) // (2 * n_rows))


def draw_blocks(rng: np.random.Generator, n_steps: int) -> Iterator[Floats]:
    """The uniform numbers for `n_steps`, in blocks of bounded size."""
    for start in range(0, n_steps, _STEPS_PER_BLOCK):
        yield rng.random((min(_STEPS_PER_BLOCK, n_steps - start), DRAWS_PER_STEP))


def averaged_sgd(
    X: Matrix,
    Y: Bools,
    start: Floats,
    draws: Iterable[Floats],
    *,
    lambda_label: float,
    lambda_instance: float,
    step_size: float,
    constant: float,
) -> Floats:
    """The mean weights over all steps, as labels × (features + 1), from labels × features.

    The last column weighs a feature whose value is always `constant`.
    """
    n_labels, n_features = start.shape
    vectors = np.zeros((n_labels, n_features + 1, 2))
    vectors[:, :-1, 0] = start
    scalars = np.zeros((n_labels, 3))
    scalars[:, _SCALE] = 1
    rows, labels = np.divmod(np.flatnonzero(Y), n_labels)
    positives = sparse.csr_array((np.ones(len(rows), bool), (rows, labels)), shape=Y.shape)
    by_row, by_label = csr_parts(positives)[:2], csr_parts(positives.tocsc())[:2]
    parts = csr_parts(sparse.csr_array(X))
    settings = (float(lambda_label), float(lambda_instance), float(step_size), float(constant))
    n_steps = 0
    for block in draws:
        _take_steps(parts, by_row, by_label, vectors, scalars, block, n_steps, settings)
        n_steps += len(block)
    weight = scalars[:, _WEIGHT] + (n_steps - scalars[:, _SUMMED_TO]) * scalars[:, _SCALE]
    with np.errstate(over="ignore", invalid="ignore"):
        return (vectors[:, :, 1] + weight[:, None] * vectors[:, :, 0]) / n_steps
