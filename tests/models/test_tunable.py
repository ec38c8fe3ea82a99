from pathlib import Path

import pytest
from problems import linear_problem
from sklearn.base import BaseEstimator, clone

from limo import CAMEL, LIFT, KernelRidgeClassifier, LogisticRelevance
from limo.models.tunable import fits_along
from limo.study.config import parse_config
from limo.training.entry import training_of
from limo.training.fitting import Split
from limo.training.training import train

X, Y = linear_problem()


@pytest.mark.parametrize(
    ("model", "path"),
    [
        (LIFT(random_state=0), [{"C": 0.1}, {"C": 3}, {"ratio": 0.3}]),
        (CAMEL(), [{"alpha": 0.5}, {"alpha": 0}, {"lambda2": 1}]),
        (LogisticRelevance(), [{"C": 0.1}, {"C": 3}]),
    ],
)
def test_fits_along_a_path_are_the_plain_fits(model, path):
    for params, shared in zip(path, fits_along(model, X, Y, path), strict=True):
        plain = clone(model).set_params(**params).fit(X, Y)
        for rows in (X, X[::-1]):
            assert shared.decision_function(rows) == pytest.approx(plain.decision_function(rows))
            assert (shared.predict(rows) == plain.predict(rows)).all()


def test_a_subclass_that_changes_fit_loses_the_inherited_shortcut():
    class Reversed(CAMEL):
        def fit(self, X, y):
            return super().fit(X, 1 - y)

    (model,) = fits_along(Reversed(), X, Y, [{}])
    assert model.decision_function(X) == pytest.approx(CAMEL().fit(X, 1 - Y).decision_function(X))


@pytest.mark.parametrize(("validates", "rows"), [(False, [80, 80, 80, 120]), (True, [120])])
def test_tuning_follows_the_protocol_of_a_users_estimator(validates, rows, monkeypatch):
    seen = []

    class Mine(BaseEstimator):
        validates_itself = validates
        leave_one_out_scores = KernelRidgeClassifier.leave_one_out_scores

        def __init__(self, alpha=1):
            self.alpha = alpha

        def fits_along(self, X, Y, path):
            seen.append(len(X))
            return (KernelRidgeClassifier(**params).fit(X, Y) for params in path)

    entry = {"name": "mine", "base": "kernel-ridge", "grid": {"alpha": [0.1, 1, 10]}}
    config = parse_config({"methods": [entry]})
    method = training_of(config.methods[0], config.measure_recipes)
    monkeypatch.setattr("limo.KernelRidgeClassifier", Mine)
    trained = train(method, Path(), Split(X, Y == 1, X, 1, 2))
    assert seen == pytest.approx(rows, abs=5)
    assert len(trained.validation) == 3
