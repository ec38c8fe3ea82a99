"""`predict_proba`, and what scikit-learn's tools read from a fitted model."""

import numpy as np
import pandas as pd
import pytest
from problems import linear_problem
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import get_scorer, make_scorer
from sklearn.multiclass import OneVsRestClassifier
from sklearn.neighbors import KNeighborsRegressor

from limo import GFM, LIMO, BinaryRelevance, LogisticRelevance, MLkNN, RankSVM, measures

X, Y = linear_problem(80)


@pytest.mark.parametrize("model", [LogisticRelevance(), BinaryRelevance(LogisticRegression())])
def test_logistic_probabilities_are_scikit_learns(model):
    expected = OneVsRestClassifier(LogisticRegression()).fit(X, Y).predict_proba(X)
    assert model.fit(X, Y).predict_proba(X) == pytest.approx(expected, abs=0.01)


def test_neighbours_give_frequencies_and_posteriors():
    frequencies = KNeighborsRegressor(10).fit(X, Y).predict(X)
    assert GFM().fit(X, Y).predict_proba(X) == pytest.approx(frequencies)
    model = MLkNN().fit(X, Y)
    assert ((model.predict_proba(X) > 0.5) == model.predict(X)).all()


def test_constant_labels_have_probability_zero_or_one():
    labels = np.column_stack([np.zeros(80), np.ones(80), Y[:, 0]])
    model = BinaryRelevance(LogisticRegression()).fit(X, labels)
    assert (model.predict_proba(X)[:, :2] == [0, 1]).all()


def test_margins_are_not_offered_as_probabilities():
    assert not any(hasattr(kind(), "predict_proba") for kind in (BinaryRelevance, LIMO, RankSVM))


@pytest.mark.parametrize("n_labels", [1, 2, 3])
def test_scorers_do_not_take_few_labels_for_a_binary_problem(n_labels):
    labels = Y[:, :n_labels]
    model = LogisticRelevance().fit(X, labels)
    by_probability = make_scorer(measures.macro_auc, response_method="predict_proba")
    expected = pytest.approx(measures.macro_auc(labels, model.decision_function(X)))
    assert get_scorer("roc_auc")(model, X, labels) == expected
    assert by_probability(model, X, labels) == expected


def test_score_refuses_named_labels_in_another_order():
    named = pd.DataFrame(Y, columns=list("abcde"))
    model, turned = MLkNN().fit(X, named), named[list("edcba")]
    assert model.score(X, turned[model.label_names_]) == model.score(X, Y)
    with pytest.raises(ValueError, match="another order"):
        model.score(X, turned)
