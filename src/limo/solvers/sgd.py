"""The authors' averaged SGD, at a cost per step of the non-zeros that it touches.

Label j's weights are `scale[j] * vectors[j]`, and their sum over the steps so far is
`sums[j] + weight[j] * vectors[j]`. Shrinking and averaging then change scalars only.
The kernels index their arrays and never slice them: a slice costs as much as a short row.
"""

from collections.abc import Iterable, Iterator

import numpy as np
from scipy import sparse

from limo._arrays import Bools, Floats, Indices, Matrix
from limo._compiled import compiled
from limo.solvers.products import csr_parts

#: A step takes six uniform numbers: row, relevant and irrelevant label; row, label, negative row.
DRAWS_PER_STEP = 6
_STEPS_PER_BLOCK = 2**16
# The two parts of the running sum cancel by a factor of 1 / scale, so fold long before underflow.
_FOLD_BELOW = 1e-5
_SCALE, _WEIGHT, _SUMMED_TO = range(3)
Rows = tuple[Indices, Indices, Floats]
State = tuple[Floats, Floats, Floats]


@compiled(nogil=True)
def _draw_outside(members: Indices, start: int, count: int, size: int, uniform: float) -> int:
    """A uniform draw from range(size) without the `count` sorted `members` from `start` on."""
    wanted = int(uniform * (size - count))
    low, high = 0, count
    while low < high:
        middle = (low + high) // 2
        if members[start + middle] - middle <= wanted:
            low = middle + 1
        else:
            high = middle
    return wanted + low


@compiled(nogil=True)
def _score(X: Rows, row: int, vectors: Floats, label: int) -> float:
    starts, features, values = X
    total = 0.0
    for entry in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
        total += vectors[np.uint64(label), features[entry]] * values[entry]
    return total


@compiled(nogil=True)
def _shrink(state: State, label: int, step: int, factor: float) -> None:
    vectors, sums, scalars = state
    scalars[label, _WEIGHT] += (step - scalars[label, _SUMMED_TO]) * scalars[label, _SCALE]
    scalars[label, _SUMMED_TO] = step
    scalars[label, _SCALE] *= factor
    if scalars[label, _SCALE] < _FOLD_BELOW:
        for feature in range(vectors.shape[1]):
            sums[label, feature] += scalars[label, _WEIGHT] * vectors[label, feature]
            vectors[label, feature] *= scalars[label, _SCALE]
        scalars[label, _SCALE], scalars[label, _WEIGHT] = 1.0, 0.0


@compiled(nogil=True, error_model="numpy")
def _add(X: Rows, row: int, constant: float, state: State, label: int, size: float) -> None:
    (starts, features, values), (vectors, sums, scalars) = X, state
    change = size / scalars[label, _SCALE]
    correction = change * scalars[label, _WEIGHT]
    for entry in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
        vectors[np.uint64(label), features[entry]] += change * values[entry]
        sums[np.uint64(label), features[entry]] -= correction * values[entry]
    vectors[label, -1] += change * constant
    sums[label, -1] -= correction * constant


@compiled(nogil=True)
def _take_steps(
    X: Rows,
    by_row: tuple[Indices, Indices],
    by_label: tuple[Indices, Indices],
    state: State,
    draws: Floats,
    first_step: int,
    settings: tuple[float, float, float, float],
) -> None:
    (row_starts, labels), (label_starts, rows), (vectors, _, scalars) = by_row, by_label, state
    lambda_label, lambda_instance, step_size, constant = settings
    n_rows, n_labels = len(row_starts) - 1, len(vectors)
    for index in range(len(draws)):
        step = first_step + index

        a = int(draws[index, 0] * n_rows)
        count = row_starts[a + 1] - row_starts[a]
        if lambda_label > 0 and 0 < count < n_labels:
            u = int(labels[row_starts[a] + int(draws[index, 1] * count)])
            v = _draw_outside(labels, row_starts[a], count, n_labels, draws[index, 2])
            score_u = _score(X, a, vectors, u) + constant * vectors[u, -1]
            score_v = _score(X, a, vectors, v) + constant * vectors[v, -1]
            if scalars[u, _SCALE] * score_u - scalars[v, _SCALE] * score_v < 1:
                _shrink(state, u, step, 1 - step_size)
                _shrink(state, v, step, 1 - step_size)
                _add(X, a, constant, state, u, step_size * lambda_label)
                _add(X, a, constant, state, v, -step_size * lambda_label)

        a = int(draws[index, 3] * n_rows)
        count = row_starts[a + 1] - row_starts[a]
        if lambda_instance > 0 and count:
            j = int(labels[row_starts[a] + int(draws[index, 4] * count)])
            count = label_starts[j + 1] - label_starts[j]
            if count == n_rows:
                continue
            b = _draw_outside(rows, label_starts[j], count, n_rows, draws[index, 5])
            if scalars[j, _SCALE] * (_score(X, a, vectors, j) - _score(X, b, vectors, j)) < 1:
                _shrink(state, j, step, 1 - step_size)
                _add(X, a, 0.0, state, j, step_size * lambda_instance)
                _add(X, b, 0.0, state, j, -step_size * lambda_instance)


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
    vectors, sums = np.zeros((2, n_labels, n_features + 1))
    vectors[:, :-1] = start
    scalars = np.zeros((n_labels, 3))
    scalars[:, _SCALE] = 1
    rows, labels = np.divmod(np.flatnonzero(Y), n_labels)
    positives = sparse.csr_array((np.ones(len(rows), bool), (rows, labels)), shape=Y.shape)
    by_row, by_label = csr_parts(positives)[:2], csr_parts(positives.tocsc())[:2]
    parts = csr_parts(sparse.csr_array(X))
    settings = (float(lambda_label), float(lambda_instance), float(step_size), float(constant))
    n_steps = 0
    for block in draws:
        _take_steps(parts, by_row, by_label, (vectors, sums, scalars), block, n_steps, settings)
        n_steps += len(block)
    weight = scalars[:, _WEIGHT] + (n_steps - scalars[:, _SUMMED_TO]) * scalars[:, _SCALE]
    with np.errstate(over="ignore", invalid="ignore"):
        return (sums + weight[:, None] * vectors) / n_steps
