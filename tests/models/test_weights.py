"""`sample_weight`, against repeated rows and against scikit-learn."""

import numpy as np
import pytest
from problems import linear_problem
from scipy import sparse
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import LinearSVC

from limo import LIMO, LLSF, BinaryRelevance, LabelPrior, LogisticRelevance, RankSVM
from limo.models.weights import MAX_MEAN_REPEATS, Rows, repeated
from limo.solvers import dual
from limo.solvers.pairwise import PAIR_WEIGHTS, PairwiseHinge

X, Y = linear_problem(60, noise=1)
WHOLE = np.random.default_rng(0).integers(4, size=60)
FRACTIONS = np.random.default_rng(0).exponential(size=60)
COPIES = np.repeat(np.arange(60), WHOLE)
SMOOTH = {"smoothing": 1.0, "tol": 1e-12}
MODELS = [
    LogisticRelevance(tol=1e-12),
    BinaryRelevance(),
    BinaryRelevance(LogisticRegression(tol=1e-8)),
    LIMO(random_state=0),
    LIMO(solver="batch", threshold="per_label", **SMOOTH),
    LIMO.for_measure("hamming_loss", **SMOOTH),
    RankSVM(tol=1e-7),
    LLSF(),
    LabelPrior(),
]


def assert_weights_are_repeats(model, X, Y):
    weighted = clone(model).fit(X, Y, sample_weight=WHOLE)
    plain = clone(model).fit(X[COPIES], Y[COPIES])
    assert weighted.decision_function(X) == pytest.approx(plain.decision_function(X), abs=2e-3)
    assert (weighted.predict(X) == plain.predict(X)).all()


@pytest.mark.parametrize("container", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_whole_weights_are_repeated_rows(model, container):
    assert_weights_are_repeats(model, container(X), Y)


@pytest.mark.parametrize("model", MODELS[:3], ids=repr)
def test_a_label_can_be_constant_among_the_rows_that_count(model):
    assert_weights_are_repeats(model, X, np.column_stack([Y, WHOLE == 0]))


@pytest.mark.parametrize("model", [model for model in MODELS if model.takes_unknown_labels])
def test_weights_go_with_unknown_cells(model):
    labels = np.where(np.random.default_rng(0).random(Y.shape) < 0.3, np.nan, Y)
    labels[:5] = np.nan
    assert_weights_are_repeats(model, X, labels)


def test_the_dual_solver_of_rank_svm_takes_weights(monkeypatch):
    monkeypatch.setattr(dual, "_SLOW_WORK", 0)
    monkeypatch.delattr("limo.models.linear.minimise_hinge")
    rows = sparse.csr_array(X * (np.arange(60) > 5)[:, None])
    model = RankSVM(0.1, fit_intercept=False, tol=1e-6)
    expected = clone(model).fit(rows[COPIES], Y[COPIES])
    assert model.fit(rows, Y, WHOLE).objective_ == pytest.approx(expected.objective_, rel=1e-5)


@pytest.mark.parametrize("pair_weights", PAIR_WEIGHTS)
def test_the_hinge_takes_fractions_exactly(pair_weights):
    scores, counts = np.random.default_rng(0).normal(size=Y.shape), WHOLE / 100
    weighted = PairwiseHinge(Y == 1, 2, 3, pair_weights, counts=counts)(scores, 0.5)
    # A plain sum over pairs of rows grows as the square of the weights.
    lambdas = 2 / 100, 3 / 100 ** (2 if pair_weights == "sum" else 1)
    plain = PairwiseHinge(Y[COPIES] == 1, *lambdas, pair_weights)(scores[COPIES], 0.5)
    for name in ("value", "hinge", "dual_sum", "curvatures"):
        assert getattr(weighted, name) == pytest.approx(getattr(plain, name))
    assert weighted.slopes[COPIES] == pytest.approx(plain.slopes * WHOLE[COPIES, None])


@pytest.mark.parametrize(
    ("model", "peer"),
    [(LogisticRelevance(2, tol=1e-10), LogisticRegression(C=2)), (BinaryRelevance(), LinearSVC())],
)
def test_fractions_give_scikit_learns_models(model, peer):
    expected = [peer.fit(X, label, FRACTIONS).decision_function(X) for label in Y.T]
    scores = model.fit(X, Y, FRACTIONS).decision_function(X)
    assert pytest.approx(np.array(expected), abs=0.02) == scores.T


@pytest.mark.parametrize(
    ("unit", "total"), [(1e-6, 1), (1, 1), (2.5, 2.5), (1e9, MAX_MEAN_REPEATS)]
)
def test_repeats_keep_the_weights_proportions_at_any_scale(unit, total):
    labels = np.tile([[True], [False]], (1000, 1))
    copies = repeated(Rows(labels, labels, None, unit * np.tile([0.5, 1.5], 1000)))
    assert len(copies.Y) == 2000 * total
    assert copies.Y.mean() == pytest.approx(0.25, abs=0.02)


@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_bad_weights_are_named(model):
    for weights, cause in [
        (WHOLE[1:], r"sample_weight must have shape \(60,\)"),
        (-WHOLE, "Negative values .*sample_weight"),
        (WHOLE * np.nan, "sample_weight contains NaN"),
        (WHOLE * 0, "sample_weight is zero for all rows"),
    ]:
        with pytest.raises(ValueError, match=cause):
            clone(model).fit(X, Y, weights)


def test_a_classifier_without_weights_is_named():
    with pytest.raises(ValueError, match="KNeighborsClassifier takes no sample_weight"):
        BinaryRelevance(KNeighborsClassifier()).fit(X, Y, WHOLE)
