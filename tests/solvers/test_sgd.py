import numpy as np
import pytest
from problems import linear_problem
from scipy import sparse

from limo.solvers.sgd import averaged_sgd, count_steps


def plain_sgd(X, Y, start, draws, lambda_label, lambda_instance, step_size, constant):
    """The authors' steps as they are written, on dense weights."""

    def pick(mask, uniform):
        return np.flatnonzero(mask)[int(uniform * mask.sum())]

    X = np.column_stack([X, np.full(len(X), constant)])
    W = np.column_stack([start, np.zeros(len(start))])
    total = np.zeros_like(W)
    for draw in draws:
        i = int(draw[0] * len(X))
        if lambda_label and Y[i].any() and not Y[i].all():
            u, v = pick(Y[i], draw[1]), pick(~Y[i], draw[2])
            if W[u] @ X[i] - W[v] @ X[i] < 1:
                W[u] = (1 - step_size) * W[u] + step_size * lambda_label * X[i]
                W[v] = (1 - step_size) * W[v] - step_size * lambda_label * X[i]
        a = int(draw[3] * len(X))
        if lambda_instance and Y[a].any() and not Y[:, j := pick(Y[a], draw[4])].all():
            b = pick(~Y[:, j], draw[5])
            if W[j] @ X[a] - W[j] @ X[b] < 1:
                W[j] = (1 - step_size) * W[j] + step_size * lambda_instance * (X[a] - X[b])
        total += W
    return total / len(draws)


# A step of 0.3 folds the scales many times over.
@pytest.mark.parametrize("step_size", [0.01, 0.3])
@pytest.mark.parametrize(
    ("label", "instance", "constant"), [(1, 1, 0), (2, 0, 1), (0, 3, 1), (1, 2, 2)]
)
def test_equals_the_plain_version_on_the_same_draws(step_size, label, instance, constant):
    X, Y = linear_problem(40)
    Y = Y == 1
    Y[0], Y[1], X[2] = True, False, 0
    if constant == 2:
        Y[:, 0], Y[:, 1] = True, False
    rng = np.random.default_rng(0)
    start, draws = rng.normal(size=(5, 8)), rng.random((2000, 6))
    settings = {"lambda_label": label, "lambda_instance": instance}
    settings |= {"step_size": step_size, "constant": constant}
    found = averaged_sgd(sparse.csr_array(X), Y, start, np.split(draws, [1, 700]), **settings)
    assert found == pytest.approx(plain_sgd(X, Y, start, draws, **settings), abs=1e-9)


def test_steps_follow_the_rounded_label_cardinality():
    assert count_steps(np.array([[1, 1, 1], [1, 1, 0]], bool), 10) == 10 * 2 * 3
    assert count_steps(np.zeros((4, 3), bool), 10) == 10 * 4
