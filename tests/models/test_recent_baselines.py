"""LIFT, LLSF and CAMEL, against scikit-learn and against other people's code."""

import math
from pathlib import Path

import numpy as np
import pytest
from problems import linear_problem
from scipy import sparse
from scipy.spatial.distance import cdist, pdist
from scipy.special import expit
from sklearn import metrics
from sklearn.calibration import CalibratedClassifierCV
from sklearn.cluster import KMeans
from sklearn.linear_model import Lasso
from sklearn.model_selection import PredefinedSplit
from sklearn.preprocessing import MaxAbsScaler, normalize
from sklearn.svm import SVC

from limo import CAMEL, LIFT, LLSF
from limo._csv import read_csv
from limo._seeding import draw_seed
from limo.datasets.catalog import CATALOG
from limo.datasets.catalog_loading import load_catalog
from limo.solvers.narrow_svm import solve_narrow_svm

X, Y = linear_problem()
PEERS = read_csv(Path(__file__).with_name("peers_code.csv"))


@pytest.mark.parametrize("C", [0.01, 1, 100])
def test_the_svm_reaches_the_minimum_of_libsvm(C):
    def objective(weights, intercept):
        margins = (2 * Y[:, 0] - 1) * (X @ weights + intercept)
        return weights @ weights / 2 + C * np.maximum(1 - margins, 0).sum()

    ours, peer = (
        solve_narrow_svm(X, Y[:, 0] == 1, C),
        SVC(C=C, kernel="linear", tol=1e-6).fit(X, Y[:, 0]),
    )
    best = objective(peer.coef_[0], peer.intercept_[0])
    assert best * (1 - 1e-3) < objective(ours[:-1], ours[-1]) <= best * (1 + 1e-5)


@pytest.mark.parametrize(("container", "n_folds"), [(np.asarray, 5), (sparse.csr_array, None)])
def test_lift_is_kmeans_an_svm_and_platts_scaling_for_each_label(container, n_folds, monkeypatch):
    monkeypatch.setattr("limo.models.lift.MAX_ROWS_FOR_FOLDS", len(X) if n_folds else 0)
    ours = LIFT(random_state=3).fit(container(X), np.column_stack([Y, np.zeros(len(Y))]))
    scores = ours.decision_function(container(X))
    folds = PredefinedSplit(np.random.default_rng(draw_seed(3)).permutation(len(X)) % 5)
    for label, own in zip(Y.T == 1, scores.T, strict=False):
        means = KMeans(
            math.ceil(min(label.sum(), (~label).sum()) / 10), n_init=1, random_state=draw_seed(3)
        )
        centres = np.vstack([means.fit(X[rows]).cluster_centers_ for rows in (label, ~label)])
        features = cdist(X, centres)
        every_row = [(np.arange(len(X)),) * 2]
        peer = CalibratedClassifierCV(
            SVC(kernel="linear", tol=1e-6), cv=folds if n_folds else every_row, ensemble=False
        )
        expected = peer.fit(features, label).predict_proba(features)[:, 1]
        np.testing.assert_allclose(expit(own), expected, atol=0.01)
    assert (scores[:, -1] <= scores.min() + 1e-9).all()


def test_llsf_without_its_label_term_is_the_lasso():
    ours = LLSF(alpha=0, beta=5, max_iter=2000).fit(X, Y)
    peer = Lasso(5 / len(X), fit_intercept=False, tol=1e-10).fit(X, Y)
    np.testing.assert_allclose(ours.coef_, peer.coef_, atol=1e-5)
    assert (ours.coef_ == 0).any()


def test_camel_follows_its_definition():
    signs, n_labels, ours = 2.0 * Y - 1, Y.shape[1], CAMEL(0.3, 0.5, tol=0).fit(X, Y)
    S = np.zeros((n_labels, n_labels))
    for label, others in enumerate(~np.eye(n_labels, dtype=bool)):
        penalty = np.abs(signs[:, others].T @ signs[:, label]).max() / 100 / len(X)
        lasso = Lasso(penalty, fit_intercept=False, tol=1e-10)
        S[others, label] = lasso.fit(signs[:, others], signs[:, label]).coef_
    np.testing.assert_allclose(ours.collaboration_, S, atol=1e-3)
    G, Z = 0.7 * np.eye(n_labels) + 0.3 * S, signs
    K, ones = np.exp(-(cdist(X, X) ** 2) / (2 * pdist(X).mean() ** 2)), np.ones((len(X), 1))
    bordered = np.block([[K + 0.5 * np.eye(len(X)), ones], [ones.T, np.zeros((1, 1))]])
    for _ in range(50):
        T = np.hstack([K, ones]) @ np.linalg.solve(bordered, np.vstack([Z, np.zeros(n_labels)]))
        Z = (T + signs @ G.T) @ np.linalg.inv(np.eye(n_labels) + G @ G.T)
    np.testing.assert_allclose(ours.decision_function(X), T @ G, atol=1e-3)


@pytest.mark.parametrize("peer", list(PEERS.itertuples()), ids=lambda p: f"{p.method}-{p.dataset}")
def test_the_results_are_those_of_other_peoples_code(mirror, peer):
    files = {name: mirror / peer.dataset / name for name in CATALOG[peer.dataset].files(False)}
    data, _ = load_catalog(peer.dataset, files, given=False)
    test = np.arange(len(data.Y)) % 5 == 0
    rows = normalize(MaxAbsScaler().fit(data.X[~test]).transform(data.X))
    params = {name: float(value) for name, value in (p.split("=") for p in peer.params.split())}
    model = {"camel": CAMEL, "llsf": LLSF}[peer.method](**params).fit(rows[~test], data.Y[~test])
    truth, scores, predictions = (
        data.Y[test],
        model.decision_function(rows[test]),
        model.predict(rows[test]),
    )
    ours = [
        metrics.label_ranking_loss(truth, scores),
        metrics.label_ranking_average_precision_score(truth, scores),
        metrics.hamming_loss(truth, predictions),
        metrics.f1_score(truth, predictions, average="micro"),
    ]
    theirs = [peer.ranking_loss, peer.average_precision, peer.hamming_loss, peer.micro_f1]
    np.testing.assert_allclose(ours, theirs, atol=0.005)
