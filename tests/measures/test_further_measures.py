"""The measures beyond the eleven, against scikit-learn and brute force."""

import itertools
import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from problems import linear_problem, tied_cases
from scipy import sparse
from sklearn import metrics

from limo import MLkNN, measures
from limo.measures import Measure
from limo.measures.records import Cut, configured
from limo.thresholds import GlobalThreshold

OF_SETS = {
    "jaccard": (metrics.jaccard_score, "samples"),
    "micro_precision": (metrics.precision_score, "micro"),
    "micro_recall": (metrics.recall_score, "micro"),
    "macro_precision": (metrics.precision_score, "macro"),
    "macro_recall": (metrics.recall_score, "macro"),
}


@pytest.mark.parametrize("zero_division", [0, 1])
@pytest.mark.parametrize("density", [0, 0.1, 0.5])
def test_measures_of_sets_equal_scikit_learns(zero_division, density):
    Y, H = np.random.default_rng(0).random((2, 12, 6)) < density
    ours = measures.evaluate(
        Y, None, H, measures=[*OF_SETS, "subset_accuracy"], zero_division=zero_division
    )
    assert ours["subset_accuracy"] == metrics.accuracy_score(Y, H)
    for key, (peer, average) in OF_SETS.items():
        assert ours[key] == pytest.approx(peer(Y, H, average=average, zero_division=zero_division))


@given(tied_cases())
def test_macro_average_precision_and_ndcg_equal_scikit_learns_under_ties(case):
    Y, scores = case
    if Y.any():
        labels = np.flatnonzero(Y.any(axis=0))
        expected = np.mean([metrics.average_precision_score(Y[:, j], scores[:, j]) for j in labels])
        assert measures.macro_average_precision(Y, scores) == pytest.approx(expected)
    if Y.shape[1] > 1:
        assert measures.ndcg_at_k(Y, scores, 3) == pytest.approx(metrics.ndcg_score(Y, scores, k=3))


def chances(scores, k):
    """How often each label is among the k best, over every order that the scores allow."""
    orders = itertools.permutations(range(len(scores)))
    allowed = [order for order in orders if (np.diff(scores[list(order)]) <= 0).all()]
    return np.mean([np.isin(range(len(scores)), order[:k]) for order in allowed], axis=0)


@pytest.mark.parametrize("k", [1, 2, 4, 9])
@pytest.mark.parametrize("seed", range(3))
def test_measures_at_k_are_the_mean_over_all_orders_of_tied_labels(k, seed):
    rng = np.random.default_rng(seed)
    Y, Y_train = rng.random((8, 5)) < 0.35, rng.random((50, 5)) < rng.random(5)
    scores = rng.integers(0, 3, Y.shape)
    hits = Y * np.array([chances(row, k) for row in scores])
    weights = 1 + (math.log(50) - 1) * 2.5**0.55 * (Y_train.sum(axis=0) + 1.5) ** -0.55
    expected = {
        f"precision_at_{k}": hits.sum() / k / 8,
        f"recall_at_{k}": np.mean(hits.sum(axis=1) / np.maximum(Y.sum(axis=1), 1)),
        f"psp_at_{k}": (hits * weights).sum() / np.sort(Y * weights)[:, -k:].sum(),
    }
    ours = measures.evaluate(Y, scores, measures=list(expected), Y_train=Y_train)
    assert ours == pytest.approx(expected)


def test_the_default_is_still_the_eleven_and_any_key_is_a_scorer():
    X, Y = linear_problem()
    model = MLkNN().fit(X, Y)
    scores = model.decision_function(X)
    assert len(measures.MEASURES) == len(measures.evaluate(Y, scores, model.predict(X))) == 11
    assert measures.scorer("psp_at_2", Y_train=Y)(model, X, Y) == measures.psp_at_k(Y, scores, 2, Y)
    assert measures.scorer("jaccard")(model, X, Y) == measures.jaccard(Y, model.predict(X))


@pytest.mark.parametrize(
    ("key", "message"),
    [
        ("precision@3", "did you mean 'precision_at_5'"),
        ("ndcg_at_0", "unknown measure"),
        ("jaccard", "jaccard needs `predictions`"),
        ("psp_at_1", "needs the training labels"),
    ],
)
def test_a_measure_that_cannot_be_taken_says_why(key, message):
    with pytest.raises(ValueError, match=message):
        measures.evaluate([[0, 1]], [[0.1, 0.2]], measures=[key])


@given(tied_cases())
def test_the_global_cut_is_the_best_for_each_measure_and_each_zero_division(case):
    Y, scores = case
    keys = ("subset_accuracy", "jaccard", "instance_f1", "macro_f1")
    own = Measure(
        "own", "own", True, function=measures.jaccard, input="predictions", cut=Cut("value")
    )
    for record in (own, *(configured(key, zero) for key in keys for zero in (0, 1))):
        best = max(record.function(Y, scores > cut) for cut in [-1, *np.unique(scores)])
        predictions = GlobalThreshold(record).fit(Y, scores).predict(scores)
        assert record.function(Y, predictions) == pytest.approx(best)


def test_data_frames_whose_index_shows_another_row_order_are_refused():
    Y = pd.DataFrame(linear_problem()[1], index=range(500, 620))
    for take in (measures.macro_auc, measures.evaluate, measures.micro_f1, measures.label_margins):
        with pytest.raises(ValueError, match=r"same index in another order; use \w+\.loc"):
            take(Y, Y.iloc[::-1])
    assert measures.macro_auc(Y, Y.reset_index(drop=True)) == 1
    with pytest.warns(UserWarning, match="different indexes"):
        measures.macro_auc(Y, Y.set_axis(Y.index + 1))


def test_labels_too_large_for_memory_are_refused_with_the_estimate():
    Y = sparse.csr_array((10**6, 10**7))
    for arguments in ((Y, Y), (Y, Y, Y)):
        with pytest.raises(ValueError, match=r"10,000,000 labels,? needs about [\d,.]+ GB"):
            measures.evaluate(*arguments)
