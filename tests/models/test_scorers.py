"""The prior, kernel ridge, the forest, boosting and the network, against independent answers."""

import pickle
import sys
import tracemalloc

import numpy as np
import pytest
from problems import linear_problem
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn.base import clone
from sklearn.ensemble import RandomForestClassifier
from sklearn.kernel_approximation import Nystroem
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import Ridge
from sklearn.metrics import f1_score
from sklearn.model_selection import GridSearchCV

from limo import KernelRidgeClassifier, LabelPrior, measures
from limo.models.boosting import Boosting
from limo.models.mlp import MLP
from limo.solvers import products

each_container = pytest.mark.parametrize("container", [np.asarray, sparse.csr_array])


def test_the_prior_gives_the_training_frequencies():
    model = LabelPrior().fit(np.eye(4), [[1, 0, 1], [1, 0, 0], [1, 0, 1], [0, 0, 0]])
    assert model.predict_proba(np.ones((2, 4))).tolist() == [[0.75, 0, 0.5]] * 2
    assert model.predict(np.ones((1, 4))).tolist() == [[1, 0, 0]]


def centred_fit(regressor, X, Y, queries):
    return regressor.fit(X, Y - Y.mean(axis=0)).predict(queries) + Y.mean(axis=0)


def refitted_without_each_row(regressor, X, Y):
    others = ~np.eye(len(Y), dtype=bool)
    return np.vstack([centred_fit(regressor, X[kept], Y[kept], X[~kept]) for kept in others])


@each_container
def test_kernel_ridge_is_scikit_learns_and_its_leave_one_out_is_exact(container, monkeypatch):
    monkeypatch.setattr(products, "_BLOCK_CELLS", 1)
    X, Y = linear_problem(40)
    peer = KernelRidge(alpha=0.3, kernel="rbf", gamma=2 / cdist(X, X, "sqeuclidean").mean())
    model = KernelRidgeClassifier(alpha=0.3, sharpness=2).fit(container(X), Y)
    expected = centred_fit(peer, X, Y, X + 0.3)
    assert model.decision_function(container(X + 0.3)) == pytest.approx(expected)
    assert model.leave_one_out_scores() == pytest.approx(refitted_without_each_row(peer, X, Y))


@each_container
def test_past_its_size_kernel_ridge_is_ridge_on_nystroem_features(container, monkeypatch):
    monkeypatch.setattr(products, "_BLOCK_CELLS", 1)
    X, Y = linear_problem(40)
    model = KernelRidgeClassifier(0.3, max_exact_rows=39, n_components=12, random_state=0)
    model.fit(container(X), Y)
    landmarks = sparse.csr_array(model._rows).toarray()
    features = Nystroem(gamma=model.gamma_, n_components=12).fit(landmarks).transform(X)
    peer = Ridge(0.3, fit_intercept=False)
    expected = centred_fit(peer, features, Y, features)
    assert model.decision_function(container(X)) == pytest.approx(expected, abs=1e-5)
    expected = refitted_without_each_row(peer, features, Y)
    assert model.leave_one_out_scores() == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize(("max_exact_rows", "most_kernels"), [(1500, 1.3), (1499, 0.2)])
def test_kernel_ridge_holds_one_kernel_or_none(max_exact_rows, most_kernels, monkeypatch):
    monkeypatch.setattr(products, "_BLOCK_CELLS", 2**14)
    X, Y = linear_problem(1500)
    model = KernelRidgeClassifier(max_exact_rows=max_exact_rows, n_components=100, random_state=0)
    tracemalloc.start()
    try:
        model.fit(X, Y)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < most_kernels * 8 * 1500**2


def test_boosting_is_lightgbm_for_each_label():
    from lightgbm import LGBMClassifier

    X, Y = linear_problem()
    model = Boosting(10, random_state=0).fit(X, Y)
    peer = LGBMClassifier(**model.get_params(), verbosity=-1)
    expected = np.column_stack([peer.fit(X, label).booster_.predict(X) for label in Y.T])
    assert model.predict_proba(X) == pytest.approx(expected)


def test_boosting_says_how_to_install_lightgbm(monkeypatch):
    monkeypatch.setitem(sys.modules, "lightgbm", None)
    for call in (Boosting()._check_parameters, lambda: Boosting().fit(*linear_problem())):
        with pytest.raises(ValueError, match=r"^boosting needs LightGBM: pip install lightgbm$"):
            call()


def test_the_network_learns_where_no_row_is_predicted_exactly_and_keeps_its_best_epoch():
    X, Y = linear_problem(300, n_labels=60, noise=1.5)
    model = MLP(32, learning_rate=0.01, patience=3, random_state=0).fit(X[:200], Y[:200])
    assert model.score(X[200:], Y[200:]) == 0
    assert measures.macro_auc(Y[200:], model.predict_proba(X[200:])) > 0.8
    best_epoch = int(np.argmin(model.validation_losses_)) + 1
    assert len(model.validation_losses_) == best_epoch + 3
    shorter = clone(model).set_params(max_epochs=best_epoch).fit(X[:200], Y[:200])
    assert (shorter.predict_proba(X) == model.predict_proba(X)).all()
    assert (model.network_.predict_proba(X) == model.predict_proba(X)).all()


@pytest.mark.filterwarnings("ignore:The scoring .* does not support sample_weight")
def test_a_dict_of_scorers_when_the_fit_has_weights():
    X, Y = linear_problem(60)
    Y[:40, 0] = 0
    weights, train, test = np.linspace(0.1, 3, 60), np.arange(40), np.arange(40, 60)
    forest = RandomForestClassifier(5, random_state=0)
    scoring = {key: measures.scorer(key) for key in ("ranking_loss", "micro_f1")}
    scoring = pickle.loads(pickle.dumps(scoring | {"weighted": "f1_micro"}))
    search = GridSearchCV(forest, {}, scoring=scoring, refit=False, cv=[(train, test)])
    found = clone(search).fit(X, Y, sample_weight=weights).cv_results_
    forest.fit(X[train], Y[train], sample_weight=weights[train])
    scores = np.column_stack([1 - p[:, 0] for p in forest.predict_proba(X[test])])
    assert found["mean_test_ranking_loss"] == pytest.approx(-measures.ranking_loss(Y[test], scores))
    expected = f1_score(Y[test], forest.predict(X[test]), average="micro")
    assert found["mean_test_micro_f1"] == pytest.approx(expected)
