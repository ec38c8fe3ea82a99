"""Chains, label powerset and RAkEL against other libraries' on the same orders and subsets."""

import numpy as np
import pytest
from problems import linear_problem
from scipy import sparse
from sklearn import multioutput
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.tree import DecisionTreeClassifier

from limo import ChainEnsemble, ClassifierChain, LabelPowerset, RAkEL
from limo.models import powersets

X, Y = linear_problem(300, noise=1)
X, X_NEW, Y = X[:200], X[200:], Y[:200]
ORDER = [3, 0, 4, 2, 1]
SUBSETS = [[0, 1, 2], [4, 2, 3], [0, 3, 4], [1, 2, 4]]
LOGISTIC = LogisticRegression(C=3, tol=1e-10, max_iter=1000)
TREE = DecisionTreeClassifier(max_depth=3, random_state=0)

each_container = pytest.mark.parametrize("container", [np.asarray, sparse.csr_array])
each_base = pytest.mark.parametrize(
    ("params", "base"),
    [({"C": 3, "tol": 1e-10}, LOGISTIC), ({"estimator": TREE}, TREE)],
    ids=["one solve", "own learner"],
)


@each_container
@each_base
def test_a_chain_is_scikit_learns(params, base, container):
    peer = multioutput.ClassifierChain(base, order=ORDER).fit(X, Y)
    model = ClassifierChain(order=ORDER, **params).fit(container(X), Y)
    assert (model.predict(container(X_NEW)) == peer.predict(X_NEW)).all()
    expected = peer.predict_proba(X_NEW)
    assert model.predict_proba(container(X_NEW)) == pytest.approx(expected, abs=0.003)


@each_base
def test_the_ensemble_is_the_mean_of_scikit_learns_chains_on_its_samples(params, base):
    model = ChainEnsemble(n_chains=3, random_state=0, **params).fit(X, Y)
    peers = [
        multioutput.ClassifierChain(base, order=order).fit(X[rows], Y[rows])
        for order, rows in zip(model.orders_, model.samples_, strict=True)
    ]
    expected = np.mean([peer.predict_proba(X_NEW) for peer in peers], axis=0)
    assert model.predict_proba(X_NEW) == pytest.approx(expected, abs=0.003)
    assert len({tuple(order) for order in model.orders_}) == 3
    assert all(len(rows) == 200 and 100 < len(set(rows)) < 150 for rows in model.samples_)


def test_an_ensemble_of_one_order_on_all_rows_is_that_chain():
    chain = ClassifierChain(order="random", random_state=1).fit(X, Y)
    ensemble = ChainEnsemble(orders=[chain.order_], bootstrap=False).fit(X, Y)
    assert list(chain.order_) != sorted(chain.order_)
    assert (ensemble.predict_proba(X_NEW) == chain.predict_proba(X_NEW)).all()


@each_container
@each_base
def test_label_powerset_is_scikit_multilearns(params, base, container, monkeypatch):
    from skmultilearn import problem_transform

    monkeypatch.setattr(powersets, "_BLOCK_CELLS", 1000)
    peer = problem_transform.LabelPowerset(base, require_dense=[True, True]).fit(X, Y)
    model = LabelPowerset(**params).fit(container(X), Y)
    assert (model.predict(container(X_NEW)) == peer.predict(X_NEW).toarray()).all()
    expected = peer.predict_proba(X_NEW).toarray()
    assert model.predict_proba(container(X_NEW)) == pytest.approx(expected, abs=0.005)


@each_base
def test_rakel_is_scikit_multilearns(params, base, monkeypatch):
    from skmultilearn import cluster, ensemble, problem_transform

    monkeypatch.setattr(powersets, "_MODELS_PER_SOLVE", 3)
    # What its RakelO builds, but on given subsets.
    peer = ensemble.MajorityVotingClassifier(
        classifier=problem_transform.LabelPowerset(base, require_dense=[True, True]),
        clusterer=cluster.FixedLabelSpaceClusterer(SUBSETS),
        require_dense=[False, False],
    ).fit(X, Y)
    model = RAkEL(subsets=SUBSETS, **params).fit(X, Y)
    assert (model.predict(X_NEW) == peer.predict(X_NEW).toarray()).all()


@pytest.mark.parametrize(
    ("n_labels", "n_subsets", "expected"), [(2, None, 1), (4, None, 4), (20, None, 40), (20, 7, 7)]
)
def test_random_subsets_differ_and_cover_all_labels(n_labels, n_subsets, expected):
    model = RAkEL(n_subsets=n_subsets, random_state=0).fit(*linear_problem(30, n_labels=n_labels))
    assert len({frozenset(subset) for subset in model.subsets_}) == len(model.subsets_) == expected
    assert {len(set(subset)) for subset in model.subsets_} == {min(3, n_labels)}
    assert set(np.concatenate(model.subsets_)) == set(range(n_labels))


@pytest.mark.parametrize("kind", [ClassifierChain, ChainEnsemble, LabelPowerset, RAkEL])
def test_a_base_learner_needs_no_probabilities_and_may_refuse_constant_labels(kind):
    labels = np.column_stack([np.zeros(200), np.ones(200), Y[:, 0]])
    model = kind(RidgeClassifier(), random_state=0).fit(X, labels)
    assert (model.predict_proba(X)[:, :2] == [0, 1]).all()
    assert np.mean(model.predict(X) == labels) > 0.9


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        (ClassifierChain(order=[0, 1]), "must list all 5 labels"),
        (ClassifierChain(order=[0, 1, 2, 3, 3]), "different label numbers from 0 to 4"),
        (ClassifierChain(order="best"), "different label numbers"),
        (ChainEnsemble(orders=[]), "list of label orders"),
        (ChainEnsemble(orders=ORDER), "each of orders"),
        (LabelPowerset(TREE, C=2), "set it on your `estimator`"),
        (LabelPowerset("svm"), "must be a classifier"),
        (RAkEL(subsets=[[0, 1, 5]]), "from 0 to 4"),
        (RAkEL(subsets=[[0, 1, 2, 4]]), "none has label 3"),
        (RAkEL(n_subsets=1), "cannot cover 5 labels"),
    ],
)
def test_a_bad_parameter_is_named(model, cause):
    with pytest.raises(ValueError, match=cause):
        model.fit(X, Y)


def test_stopping_short_warns():
    with pytest.warns(ConvergenceWarning, match="RAkEL stopped short"):
        RAkEL(max_iter=1, random_state=0).fit(X, Y)
