"""The losses for weak labels, against plain versions that SciPy minimises."""

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import expit

from limo import LogisticRelevance
from limo.solvers.logistic import CONSTANT


def problem(n_rows):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(n_rows, 3))
    chances = expit(X @ rng.normal(size=(3, 4)) - 0.5)
    return rng, X, chances, rng.random(chances.shape) < chances


@pytest.mark.parametrize("gaps", [0, 0.3])
@pytest.mark.parametrize(
    "params",
    [
        {},
        {"weak_negatives": True},
        {"hidden_rate": 0.4},
        {"false_rate": 0.2},
        {"hidden_rate": 0.2, "false_rate": 0.1, "weak_negatives": True},
    ],
    ids=str,
)
def test_each_loss_has_the_minimum_of_a_plain_version(params, gaps):
    rng, X, _, Y = problem(80)
    Y, weights = np.where(rng.random(Y.shape) < gaps, np.nan, Y), rng.uniform(0.5, 2, (80, 1))
    a, b = params.get("hidden_rate", 0), params.get("false_rate", 0)
    negative_weight = 1 / 3 if params.get("weak_negatives") else 1
    rows = np.column_stack([X, np.full(80, CONSTANT)])

    def objective(W):
        p = expit(rows @ W.reshape(4, 4))
        observed = ((1 - a) * p + b * (1 - p)).clip(1e-15, 1 - 1e-15)
        loss = -Y * np.log(observed) - negative_weight * (1 - Y) * np.log(1 - observed)
        return W @ W / 2 + 0.7 * np.nansum(weights * loss)

    expected = rows @ minimize(objective, np.zeros(16)).x.reshape(4, 4)
    model = LogisticRelevance(0.7, tol=1e-12, **params).fit(X, Y, sample_weight=weights[:, 0])
    np.testing.assert_allclose(model.decision_function(X), expected, atol=1e-3)


@pytest.mark.parametrize(("hidden", "false"), [(0.7, 0), (0, 0.5), (0.2, 0.2)])
def test_the_correction_recovers_the_chances_of_the_true_labels(hidden, false):
    rng, X, chances, Y = problem(20_000)
    observed = Y ^ (rng.random(Y.shape) < np.where(Y, hidden, false))
    plain, corrected = (
        np.abs(LogisticRelevance(**rates).fit(X, observed).predict_proba(X) - chances).mean()
        for rates in ({}, {"hidden_rate": hidden, "false_rate": false})
    )
    assert corrected < 0.02 and plain > 0.06


@pytest.mark.parametrize(
    "params", [{"hidden_rate": 70}, {"false_rate": -1}, {"weak_negatives": "no"}]
)
def test_a_wrong_option_is_named(params):
    _, X, _, Y = problem(20)
    with pytest.raises(ValueError, match=next(iter(params))):
        LogisticRelevance(**params).fit(X, Y)
