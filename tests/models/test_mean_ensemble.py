import numpy as np
import pytest
from problems import linear_problem
from sklearn.metrics import label_ranking_average_precision_score as average_precision
from sklearn.model_selection import ParameterGrid

from limo import KernelRidgeClassifier, MeanEnsemble, measures
from limo.models import grids


def test_it_is_the_mean_of_its_three_tuned_members():
    X, Y = linear_problem(90)
    # scikit-learn counts other rows differently.
    X, Y = (part[Y.any(axis=1) & ~Y.all(axis=1)] for part in (X, Y))
    model = MeanEnsemble(random_state=0).fit(X, Y)
    ridges = [KernelRidgeClassifier(**own).fit(X, Y) for own in ParameterGrid(grids.KERNEL_RIDGE)]
    best = max(ridges, key=lambda ridge: average_precision(Y, ridge.leave_one_out_scores()))
    members = [
        model.logistic_.predict_proba(model.nystroem_.transform(X) if model.nystroem_ else X),
        best.decision_function(X).clip(0, 1),
        model.forest_.predict_proba(X),
    ]
    assert model.predict_proba(X) == pytest.approx(np.mean(members, axis=0))


@pytest.mark.parametrize("many_rows", [10, 3000])
def test_held_out_scores_know_nothing_of_random_labels_even_with_copies(many_rows, monkeypatch):
    monkeypatch.setattr("limo.models.mean_ensemble._MANY_ROWS", many_rows)
    rng = np.random.default_rng(0)
    X, Y = (np.tile(part, (2, 1)) for part in (rng.normal(size=(80, 6)), rng.random((80, 4)) < 0.4))
    model = MeanEnsemble(random_state=0).fit(X, Y)
    assert measures.macro_auc(Y, model.leave_one_out_scores()) < 0.6
    assert measures.macro_auc(Y, model.predict_proba(X)) > 0.8
