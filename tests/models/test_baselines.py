from dataclasses import dataclass
from itertools import product
from typing import Annotated

import numpy as np
import pytest
from problems import linear_problem
from scipy import sparse
from scipy.spatial.distance import cdist
from scipy.special import logit
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

from limo import GFM, BinaryRelevance, LabelPrior, MLkNN, RankSVM
from limo.measures.records import Cut
from limo.models import binary_relevance
from limo.models.logistic import LogisticRelevance
from limo.solvers import products
from limo.solvers.neighbours import nearest_rows
from limo.thresholds.cuts import BestCuts


def tied_problem():
    """Few binary features, so duplicate rows and ties at the k-th neighbour abound."""
    rng = np.random.default_rng(0)
    return (rng.random((90, 6)) < [0.1, 0.1, 0.1, 0.5, 0.5, 0.5]) * 1.0, rng.random((90, 4)) < 0.3


def brute_neighbours(rows, k, queries=None):
    distances = cdist(rows if queries is None else queries, rows, "sqeuclidean").round(9)
    if queries is None:
        np.fill_diagonal(distances, np.inf)
    return np.argsort(distances, axis=1, kind="stable")[:, :k]


@pytest.mark.parametrize("container", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("scale", [1, 0.1])
def test_the_lowest_index_wins_a_tie_in_any_block(container, scale, monkeypatch):
    monkeypatch.setattr(products, "_BLOCK_CELLS", 1)
    X = tied_problem()[0] * scale
    assert (nearest_rows(container(X), 7) == brute_neighbours(X, 7)).all()
    assert (nearest_rows(container(X[:60]), 7, X[60:]) == brute_neighbours(X[:60], 7, X[60:])).all()


def test_a_large_offset_does_not_drown_distances():
    X = tied_problem()[0]
    assert (nearest_rows(X + 1e9, 5) == brute_neighbours(X, 5)).all()


def test_ml_knn_equals_its_formulae():
    (X, Y), k, s = tied_problem(), 5, 0.5
    own, new = brute_neighbours(X[:60], k), brute_neighbours(X[:60], k, X[60:])
    table = np.empty((k + 1, 4))
    for count, j in product(range(k + 1), range(4)):
        counts, joint = Y[own, j].sum(axis=1), []
        for rows in (Y[:60, j], ~Y[:60, j]):
            likelihood = (s + (counts[rows] == count).sum()) / (s * (k + 1) + rows.sum())
            joint.append((s + rows.sum()) / (2 * s + 60) * likelihood)
        table[count, j] = joint[0] / sum(joint)
    model = MLkNN(k, s).fit(X[:60], Y[:60])
    assert model.decision_function(X[60:]) == pytest.approx(table[Y[new].sum(axis=1), range(4)])
    assert model.leave_one_out_scores() == pytest.approx(table[Y[own].sum(axis=1), range(4)])


@pytest.mark.parametrize("zero_division", [0, 1])
def test_gfm_finds_the_best_of_all_label_sets(zero_division):
    X, Y = tied_problem()
    model = GFM(6, zero_division=zero_division).fit(X[:60], Y[:60])
    nearest = brute_neighbours(X[:60], 6, X[60:])

    def expected_f1(h, sets):
        return np.mean(
            [
                2 * (y & h).sum() / (y.sum() + h.sum()) if (y | h).any() else zero_division
                for y in sets
            ]
        )

    for predicted, sets in zip(model.predict(X[60:]), Y[nearest], strict=True):
        best = max(expected_f1(np.array(h), sets) for h in product([False, True], repeat=4))
        assert expected_f1(predicted, sets) == pytest.approx(best)
    assert model.decision_function(X[60:]) == pytest.approx(Y[nearest].mean(axis=1))


def test_binary_relevance_is_one_vs_rest():
    X, Y = linear_problem()
    expected = OneVsRestClassifier(LinearSVC()).fit(X, Y).decision_function(X)
    assert BinaryRelevance().fit(X, Y).decision_function(X) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("name", ["C", "estimator__C"])
@pytest.mark.parametrize("container", [np.asarray, sparse.csr_array])
def test_the_default_svms_c_can_be_set_by_either_name(name, container, monkeypatch):
    monkeypatch.setattr(binary_relevance, "_SLOW_WORK", 0)
    X, Y = linear_problem()
    expected = OneVsRestClassifier(LinearSVC(C=0.02)).fit(X, Y).decision_function(X)
    model = BinaryRelevance()
    model = clone(model.set_params(**model.get_params() | {name: 0.02}))
    assert model.fit(container(X), Y).decision_function(X) == pytest.approx(expected, abs=1e-3)


def test_c_is_not_silently_ignored_beside_another_classifier():
    model = BinaryRelevance(LogisticRegression()).set_params(estimator__C=5)
    assert model.estimator.C == 5
    with pytest.raises(ValueError, match="C is for the default SVM"):
        model.set_params(C=2).fit(*linear_problem())


@pytest.mark.parametrize("base", [None, DecisionTreeClassifier(max_depth=2)])
def test_a_constant_label_gets_a_constant_score_at_the_end_of_the_ranking(base):
    X, Y = linear_problem()
    Y[:, 0], Y[:, 1] = 0, 1
    model = BinaryRelevance(base).fit(X, Y)
    scores = model.decision_function(X)
    assert (scores[:, 0] == scores.min()).all() and (scores[:, 1] == scores.max()).all()
    assert (model.predict(X)[:, :2] == [0, 1]).all()


def test_the_joint_logistic_baseline_is_scikit_learns():
    X, Y = linear_problem(300)
    expected = BinaryRelevance(LogisticRegression(C=3, tol=1e-10)).fit(X, Y).decision_function(X)
    found = LogisticRelevance(C=3, tol=1e-10).fit(X, Y).decision_function(X)
    assert found == pytest.approx(expected, abs=0.01)


def test_rank_svm_cuts_by_least_squares_on_its_scores():
    X, Y = linear_problem()
    model = RankSVM().fit(X, Y)
    F = model.decision_function(X)
    inputs = np.column_stack([F, np.ones(len(F))])
    cuts = inputs @ np.linalg.lstsq(inputs, BestCuts(Y, F).of_rows(Cut("correct cells")))[0]
    assert (model.predict(X) == (cuts[:, None] < F)).all()


@pytest.mark.parametrize(("offset", "dtype"), [(0, np.float32), (0.1, float), (10**4, float)])
def test_neighbours_take_single_precision_only_where_it_is_exact(offset, dtype):
    X = np.random.default_rng(0).poisson(0.4, size=(80, 9)).astype(float)
    X[:, 0] += offset
    rows = sparse.csr_array(X)
    assert products.least_exact_dtype(rows) == np.dtype(dtype)
    np.testing.assert_array_equal(nearest_rows(rows, 5), brute_neighbours(X, 5))


def test_a_subclass_may_have_its_own_scores_and_parameters():
    @dataclass(eq=False, repr=False)
    class LogOdds(LabelPrior):
        weight: Annotated[float, "not a check"] = 1.0

        def decision_function(self, X):
            return logit(self.predict_proba(X))

    model = LogOdds().fit(np.zeros((5, 1)), [[1, 1]] * 2 + [[1, 0]] + [[0, 0]] * 2)
    assert model.predict([[0]]).tolist() == [[1, 0]]
