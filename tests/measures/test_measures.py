import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from problems import linear_problem, tied_cases
from scipy import sparse
from sklearn import metrics
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import KFold, cross_validate

from limo import measures

# What the MATLAB measures of YuriWu/LIMO (commit 4135cf5) return on four tie-free cases.
AUTHORS = json.loads(Path(__file__).with_name("authors_measures.json").read_text())


def mean(values):
    return np.mean(values) if len(values) else np.nan


def auc(groups):
    pairs = [(f[y][:, None], f[~y]) for y, f in groups if y.any() and not y.all()]
    return mean([np.mean((p > n) + (p == n) / 2) for p, n in pairs])


def f1(groups):
    return mean([2 * (y & h).sum() / (y.sum() + h.sum() or 1) for y, h in groups])


def brute_force(Y, F, H):
    rows = list(zip(Y, F, strict=True))
    labelled = [(y, f) for y, f in rows if y.any()]
    mixed = [(y, f) for y, f in labelled if not y.all()]
    return {
        "hamming_loss": np.mean(Y != H),
        "ranking_loss": mean([np.mean(f[y][:, None] <= f[~y]) for y, f in mixed]),
        "one_error": mean([np.mean(~y[f == f.max()]) for y, f in labelled]),
        "coverage": mean([(f >= f[y].min()).sum() - 1 for y, f in labelled]),
        "average_precision": mean(
            [mean([(f[y] >= s).sum() / (f >= s).sum() for s in f[y]]) for y, f in mixed]
        ),
        "macro_f1": f1(zip(Y.T, H.T, strict=True)),
        "instance_f1": f1(zip(Y, H, strict=True)),
        "micro_f1": f1([(Y, H)]),
        "macro_auc": auc(zip(Y.T, F.T, strict=True)),
        "instance_auc": auc(rows),
        "micro_auc": auc([(Y.ravel(), F.ravel())]),
    }


@pytest.mark.parametrize("case", AUTHORS, ids=lambda case: case["name"])
def test_equal_the_authors_matlab(case):
    values = measures.evaluate(case["labels"], case["scores"], case["predictions"])
    assert values == pytest.approx(case["expected"], abs=1e-12, rel=0)


@pytest.mark.filterwarnings("ignore:.*is undefined")
@given(tied_cases())
def test_equal_brute_force_under_ties(case):
    Y, F = case
    H = F > 0.3
    expected = pytest.approx(brute_force(Y, F, H), abs=1e-12, nan_ok=True)
    assert measures.evaluate(Y, F, H) == expected
    one_by_one = {
        key: getattr(measures, key)(Y, H if record.thresholded else F)
        for key, record in measures.MEASURES.items()
    }
    assert one_by_one == expected


def test_equal_scikit_learn_and_ignore_order():
    rng = np.random.default_rng(0)
    Y, F = rng.random((60, 7)) < 0.4, rng.integers(5, size=(60, 7))
    Y[:, 0] = ~Y[:, 1]
    values = measures.evaluate(Y, F, F > 2)
    assert values["coverage"] == pytest.approx(metrics.coverage_error(Y, F) - 1)
    assert values["ranking_loss"] == pytest.approx(metrics.label_ranking_loss(Y, F))
    for ours, theirs in (("macro", "macro"), ("micro", "micro"), ("instance", "samples")):
        assert values[f"{ours}_auc"] == pytest.approx(metrics.roc_auc_score(Y, F, average=theirs))
        assert values[f"{ours}_f1"] == pytest.approx(metrics.f1_score(Y, F > 2, average=theirs))
    order = np.ix_(rng.permutation(60), rng.permutation(7))
    assert measures.evaluate(Y[order], F[order], F[order] > 2) == values
    assert measures.evaluate(2 * Y - 1, F, sparse.csr_array(F > 2)) == values


def test_undefined_rows_are_counted_and_all_undefined_is_nan():
    counts = measures.left_out([[0, 0, 0], [1, 1, 1], [1, 0, 0]])
    assert (counts["ranking_loss"], counts["coverage"], counts["macro_auc"]) == (2, 1, 0)
    with pytest.warns(RuntimeWarning, match="macro_auc is undefined"):
        assert np.isnan(measures.macro_auc([[1, 0]], [[1, 0]]))
    assert measures.macro_f1([[1, 0]], [[1, 0]]) == 0.5
    assert measures.macro_f1([[1, 0]], [[1, 0]], zero_division=1) == 1


@pytest.mark.parametrize(
    ("Y", "F", "cause"),
    [
        ([[1, 0]], [[1, np.nan]], "NaN at row 0, column 1"),
        ([[1, 0]], [[np.inf, 0]], "infinity"),
        ([[1, 0]], [[1, 0, 0]], "shape"),
        ([[2, 0]], [[1, 0]], "2 at row 0, column 0"),
        ([[1, 0, -1]], [[1, 0, 0]], "mixes 0 and -1"),
        (np.zeros((0, 2)), np.zeros((0, 2)), "no rows"),
        ([1, 0], [1, 0], "2-D"),
        (pd.DataFrame({"a": [1], "b": [0]}), pd.DataFrame({"b": [0], "a": [1]}), "another order"),
        ([["a", "b"]], [[1, 0]], "numbers"),
    ],
)
def test_bad_input_names_its_cause(Y, F, cause):
    with pytest.raises(ValueError, match=cause):
        measures.evaluate(Y, F)


@given(tied_cases())
def test_margins_equal_their_definition(case):
    Y, F = case

    def margins(labels, scores):
        pairs = zip(labels, scores, strict=True)
        return [min((p - n for p in f[y] for n in f[~y]), default=np.inf) for y, f in pairs]

    assert measures.label_margins(Y, F).tolist() == margins(Y, F)
    assert measures.instance_margins(Y, F).tolist() == margins(Y.T, F.T)
    assert measures.effectiveness(Y, F).double == (min(margins(Y, F) + margins(Y.T, F.T)) > 0)


def test_shares_count_only_rows_and_labels_with_a_pair():
    found = measures.effectiveness([[1, 0], [0, 1], [0, 0]], [[2, 1], [1, 1], [0, 0]])
    assert found == measures.Effectiveness(False, False, False, 0.5, 0.5)


def test_scorer_negates_losses_and_reads_a_list_of_probabilities():
    X, Y = linear_problem()
    Y[:, 0] = 0
    forest = RandomForestClassifier(5, random_state=0)
    scoring = {key: measures.scorer(key) for key in ("ranking_loss", "micro_f1")}
    found = cross_validate(forest, X, Y, cv=KFold(2), scoring=scoring)
    forest.fit(X[60:], Y[60:])
    F = np.column_stack([1 - p[:, 0] for p in forest.predict_proba(X[:60])])
    assert found["test_ranking_loss"][0] == pytest.approx(-measures.ranking_loss(Y[:60], F))
    assert found["test_micro_f1"][0] == measures.micro_f1(Y[:60], forest.predict(X[:60]))
    with pytest.raises(ValueError, match="did you mean 'macro_f1'"):
        measures.scorer("macro-f1")
