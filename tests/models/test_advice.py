"""Defaults that would fail silently."""

import warnings

import numpy as np
import pytest
from problems import linear_problem
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.preprocessing import normalize

from limo import LIMO, BinaryRelevance, LogisticRelevance, MLkNN, RankSVM, measures


def test_the_intercept_does_no_harm_on_small_rare_features():
    rng = np.random.default_rng(0)
    label = np.minimum(rng.geometric(0.25, 3000) - 1, 9)
    words = rng.integers(3000, size=(3000, 10))
    words[:, :2] = 20 * label[:, None] + rng.integers(20, size=(3000, 2))
    X = normalize(sparse.csr_array((np.ones(30000), words.ravel(), np.arange(0, 30001, 10))))
    Y = np.eye(10)[label]

    def precision(**params):
        model = LIMO(random_state=0, **params).fit(X[:2000], Y[:2000])
        return measures.average_precision(Y[2000:], model.decision_function(X[2000:]))

    assert precision() > precision(fit_intercept=False) - 0.01
    assert precision() > precision(intercept_scaling=1) + 0.05


def test_for_measure_uses_the_batch_solver_unless_given_a_parameter_of_the_sgd():
    assert LIMO.for_measure("macro_f1", random_state=0).solver == "batch"
    assert LIMO.for_measure("macro_f1", epochs=3).solver == "sgd"
    assert LIMO.for_measure("macro_f1", solver="sgd").solver == "sgd"


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("model", [LIMO(), RankSVM(), MLkNN(), BinaryRelevance()])
@pytest.mark.parametrize("container", [np.asarray, sparse.csr_array])
def test_one_huge_feature_is_named(model, container):
    X, Y = linear_problem()
    X[:, 3] *= 1e6
    with pytest.warns(UserWarning, match="feature 3 is .* times as large"):
        model.fit(container(X), Y)


def test_a_short_sgd_says_how_many_epochs_are_enough():
    X, Y = linear_problem(56)
    with pytest.warns(ConvergenceWarning, match="too few to forget its random start") as caught:
        LIMO().fit(X, Y)
    with warnings.catch_warnings(action="error"):
        LIMO(epochs=int(str(caught[0].message).rpartition("=")[2].rstrip("."))).fit(X, Y)


@pytest.mark.parametrize("model", [RankSVM(max_iter=30), LogisticRelevance(max_iter=30)])
def test_a_solver_that_stalls_on_huge_features_names_them(model):
    X, Y = linear_problem()
    with pytest.warns(ConvergenceWarning, match=r"Features as large as .*e\+\d+ are the cause"):
        model.fit(X * 1e12, Y)


def test_rank_svm_with_one_label_says_that_it_has_nothing_to_learn():
    X, Y = linear_problem()
    with pytest.warns(UserWarning, match="RankSVM has nothing to learn"):
        RankSVM().fit(X, Y[:, :1])
