"""Each measure on labels with NaN, against scikit-learn or brute force on the known cells."""

import itertools

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

from limo import measures
from limo.measures.records import Cut, Measure
from limo.thresholds import GlobalThreshold, PerInstanceThreshold, PerLabelThreshold

pytestmark = pytest.mark.filterwarnings("ignore")


def problem(seed):
    """With ties, and with a row and a label of which nothing is known."""
    rng = np.random.default_rng(seed)
    Y = np.where(rng.random((14, 6)) < 0.35, np.nan, rng.random((14, 6)) < 0.4)
    Y[3], Y[:, 2] = np.nan, np.nan
    return Y, rng.integers(0, 5, Y.shape) / 4


def has_both(y):
    return 0 < y.sum() < len(y)


def in_each_order(gain):
    """The mean gain of the labels, best first, over all orders of tied scores."""

    def value(y, s):
        orders = map(list, itertools.permutations(range(len(y))))
        return np.mean([gain(y[order]) for order in orders if (np.diff(s[order]) <= 0).all()])

    return value


def dcg(y):
    return y[:2] @ (1 / np.log2([2, 3]))[: len(y)]


def of_predictions(function, **keywords):
    return lambda y, s: function(y, s > 0.5, **keywords)


F1, PRECISION, RECALL, JACCARD = (
    of_predictions(function, zero_division=0)
    for function in (
        metrics.f1_score,
        metrics.precision_score,
        metrics.recall_score,
        metrics.jaccard_score,
    )
)
# What it is a mean over, where it is defined, and its value on the known cells there.
DEFINITIONS = {
    "hamming_loss": ("cells", len, of_predictions(metrics.zero_one_loss)),
    "ranking_loss": ("rows", has_both, lambda y, s: np.mean(s[y == 1, None] <= s[y == 0])),
    "one_error": ("rows", np.any, lambda y, s: 1 - y[s == s.max()].mean()),
    "coverage": ("rows", np.any, lambda y, s: np.sum(s >= s[y == 1].min()) - 1),
    "coverage_normalised": ("rows", np.any, lambda y, s: (np.sum(s >= s[y == 1].min()) - 1) / 6),
    "average_precision": ("rows", has_both, metrics.average_precision_score),
    "macro_average_precision": ("labels", np.any, metrics.average_precision_score),
    "instance_auc": ("rows", has_both, metrics.roc_auc_score),
    "macro_auc": ("labels", has_both, metrics.roc_auc_score),
    "micro_auc": ("cells", has_both, metrics.roc_auc_score),
    "instance_f1": ("rows", len, F1),
    "macro_f1": ("labels", len, F1),
    "micro_f1": ("cells", len, F1),
    "macro_precision": ("labels", len, PRECISION),
    "micro_precision": ("cells", len, PRECISION),
    "macro_recall": ("labels", len, RECALL),
    "micro_recall": ("cells", len, RECALL),
    "jaccard": ("rows", len, JACCARD),
    "subset_accuracy": ("rows", len, of_predictions(np.array_equal)),
    "precision_at_2": ("rows", len, in_each_order(lambda y: y[:2].sum() / 2)),
    "recall_at_2": ("rows", len, in_each_order(lambda y: y[:2].sum() / max(y.sum(), 1))),
    "ndcg_at_2": ("rows", len, in_each_order(lambda y: dcg(y) / (dcg(np.sort(y)[::-1]) or 1))),
}


def known_parts(Y, scores, over):
    lines = {"rows": (Y, scores), "labels": (Y.T, scores.T), "cells": ([Y], [scores])}[over]
    return [(y[~np.isnan(y)], s[~np.isnan(y)]) for y, s in zip(*lines, strict=True)]


@pytest.mark.parametrize("key", DEFINITIONS)
@pytest.mark.parametrize("seed", range(3))
def test_a_measure_uses_the_known_cells(key, seed):
    (Y, scores), (over, is_defined, value) = problem(seed), DEFINITIONS[key]
    values = [value(y, s) for y, s in known_parts(Y, scores, over) if is_defined(y)]
    for truth in (Y, 2 * Y - 1, pd.DataFrame(Y).astype("Int64")):
        found = measures.evaluate(truth, scores, scores > 0.5, measures=key)
        assert found[key] == pytest.approx(np.mean(values))
    if is_defined is not len and over != "cells":
        n_lines = len(Y if over == "rows" else Y.T)
        assert measures.left_out(Y, measures=key)[key] == n_lines - len(values)


def test_psp_and_the_margins_use_the_known_cells():
    Y, scores = problem(0)
    rows = known_parts(Y, scores, "rows")
    expected = [s[y == 1].min(initial=np.inf) - s[y == 0].max(initial=-np.inf) for y, s in rows]
    np.testing.assert_array_equal(measures.label_margins(Y, scores), expected)
    # With equal propensities, it is the hits over the most that there could be.
    hits = sum(in_each_order(lambda y: y[:2].sum())(y, s) for y, s in rows if len(y))
    most = sum(min(y.sum(), 2) for y, _ in rows)
    assert measures.psp_at_k(Y, scores, 2, np.eye(6)) == pytest.approx(hits / most)


@pytest.mark.parametrize("key", ["hamming_loss", "micro_f1", "macro_f1", "instance_f1", "jaccard"])
@pytest.mark.parametrize("seed", range(3))
def test_a_global_threshold_is_the_best_on_the_known_cells(key, seed):
    Y, scores = problem(seed)
    best = min if key == "hamming_loss" else max
    values = [
        measures.evaluate(Y, None, scores > cut, measures=key)[key] for cut in np.arange(-1, 5) / 4
    ]
    predictions = GlobalThreshold(key).fit(Y, scores).predict(scores)
    assert measures.evaluate(Y, None, predictions, measures=key)[key] == pytest.approx(best(values))


def test_no_threshold_depends_on_the_scores_of_unknown_cells():
    Y, scores = problem(0)
    X, others = np.random.default_rng(1).random((14, 2)), np.where(np.isnan(Y), 9, scores)
    own = Measure(
        "own",
        "own",
        True,
        function=lambda Y, H: metrics.f1_score(Y, H, average="micro"),
        input="predictions",
        cut=Cut("value"),
    )
    for rule in (PerLabelThreshold(), PerInstanceThreshold(), GlobalThreshold(own)):
        first, second = (rule.fit(Y, given, X).predict(scores, X) for given in (scores, others))
        assert np.array_equal(first, second)


def test_a_users_measure_gets_nan_for_an_unknown_label():
    Y, scores = problem(0)
    own = Measure("own", "own", True, function=lambda Y, scores: np.isnan(Y).sum() + scores.sum())
    assert measures.evaluate(Y, scores, measures=own)["own"] == np.isnan(Y).sum() + scores.sum()


class Tensor:
    """Refuses NumPy as PyTorch's does, while it has a gradient or is in bfloat16."""

    def __init__(self, values, obstacles=("gradient", "device", "bfloat16")):
        self.values, self.obstacles = values, set(obstacles)

    def __array__(self, dtype=None, copy=None):
        if self.obstacles:
            raise TypeError(self.obstacles)
        return self.values

    def __getattr__(self, name):
        removed = {"detach": "gradient", "cpu": "device", "double": "bfloat16", "to_dense": ""}
        if name not in removed:
            raise AttributeError(name)
        return lambda: Tensor(self.values, self.obstacles - {removed[name]})

    def is_floating_point(self):
        return True


def test_tensors_are_measured_as_arrays_are():
    Y, scores = problem(0)
    expected = measures.evaluate(Y, scores, scores > 0.5)
    assert measures.evaluate(*map(Tensor, (Y, scores, scores > 0.5))) == expected
