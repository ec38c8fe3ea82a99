"""Training labels with NaN for unknown cells."""

import numpy as np
import pandas as pd
import pytest
from problems import linear_problem
from scipy import optimize, sparse
from scipy.special import expit
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, KFold

from limo import LIMO, LogisticRelevance
from limo.measures import scorer
from limo.solvers.logistic import CONSTANT, _fill_logistic, _loss_at
from limo.solvers.pairwise import PAIR_WEIGHTS, PairwiseHinge
from limo.thresholds.families import make_threshold

each_model = pytest.mark.parametrize(
    "model", [LogisticRelevance(tol=1e-10), LIMO(solver="batch", smoothing=1.0, tol=1e-10)]
)


def weak_problem(*sizes):
    """A third of the cells are unknown, and so are the first row and the last label."""
    X, Y = linear_problem(*sizes, noise=1)
    Y = np.where(np.random.default_rng(1).random(Y.shape) < 0.3, np.nan, Y)
    Y[0] = Y[:, -1] = np.nan
    return X, Y


def known_pairs(Y, lambda_label, lambda_instance, pair_weights):
    """Each pair of known cells as (its weight, its positive cell, its negative cell)."""
    positive, negative = Y == 1, Y == 0
    for i, u in np.argwhere(positive):
        for v in np.flatnonzero(negative[i]):
            share = 1 if pair_weights == "sum" else 1 / (positive[i].sum() * negative[i].sum())
            yield lambda_label * share, (i, u), (i, v)
        for b in np.flatnonzero(negative[:, u]):
            share = 1 if pair_weights == "sum" else len(Y) / (positive.sum() * negative[:, u].sum())
            if pair_weights == "balanced":
                roots = np.sqrt(positive.sum(axis=0))
                share *= positive.sum() / roots.sum() / roots[u]
            yield lambda_instance * share, (i, u), (b, u)


@pytest.mark.parametrize("pair_weights", PAIR_WEIGHTS)
@pytest.mark.parametrize("width", [2, 0.25, 1e-3])
def test_hinge_and_gradient_equal_the_listed_known_pairs(pair_weights, width):
    rng = np.random.default_rng(0)
    for shape in [(4, 40), (40, 4), *rng.integers(1, 9, size=(30, 2))]:
        Y = rng.choice([0, 1, np.nan], size=shape, p=rng.dirichlet([1, 1, 1]))
        F = rng.integers(0, 7, size=shape) / 4
        totals, slopes = np.zeros(3), np.zeros(F.shape)
        for weight, positive, negative in known_pairs(Y, 2, 3, pair_weights):
            short = 1 - F[positive] + F[negative]
            slope = np.clip(short / width, 0, 1)
            totals += weight * np.array([slope * (short - width * slope / 2), max(short, 0), slope])
            slopes[positive] -= weight * slope
            slopes[negative] += weight * slope
        point = PairwiseHinge(Y == 1, 2, 3, pair_weights, ~np.isnan(Y))(F, width)
        assert [point.value, point.hinge, point.dual_sum] == pytest.approx(totals, abs=1e-8)
        assert point.slopes == pytest.approx(slopes, abs=1e-8)
        assert np.isfinite(point.curvatures).all()


@pytest.mark.parametrize("pair_weights", PAIR_WEIGHTS)
def test_limo_reaches_the_optimum_over_the_listed_known_pairs(pair_weights):
    X, Y = weak_problem(14, 3, 4)
    model = LIMO(2, 3, "batch", pair_weights=pair_weights, tol=1e-5).fit(X, Y)
    rows = ~np.isnan(Y).all(axis=1)
    features = np.c_[X, np.ones(len(X))][rows]
    pairs = list(known_pairs(Y[rows], 2, 3, pair_weights))
    weights, margins = np.array([pair[0] for pair in pairs]), np.zeros((len(pairs), 4, 4))
    for margin, (_, (a, u), (b, v)) in zip(margins, pairs, strict=True):
        margin[u] += features[a]
        margin[v] -= features[b]
    margins = margins.reshape(len(pairs), -1)
    gram = margins @ margins.T
    dual = optimize.minimize(
        lambda a: (a @ gram @ a / 4 - a.sum(), gram @ a / 2 - 1),
        np.zeros(len(pairs)),
        jac=True,
        bounds=optimize.Bounds(0, weights),
        options={"ftol": 1e-14, "gtol": 1e-10},
    )
    w = np.c_[model.coef_, model.intercept_].ravel()
    assert model.objective_ == pytest.approx(w @ w + weights @ np.maximum(1 - margins @ w, 0))
    assert model.objective_ == pytest.approx(-dual.fun, rel=1e-4)


def test_logistic_loss_and_gradient_are_sums_over_the_known_cells():
    Y = weak_problem(20)[1]
    F = np.random.default_rng(0).normal(scale=3, size=Y.shape)
    point = _loss_at(_fill_logistic, (Y == 1, ~np.isnan(Y), np.ones(len(Y)), 2.0), F)
    assert point.value == pytest.approx(2 * np.nansum(np.logaddexp(0, F) - Y * F))
    assert point.slopes == pytest.approx(2 * np.nan_to_num(expit(F) - Y))


def test_logistic_equals_scikit_learn_on_each_labels_known_rows():
    X, Y = weak_problem(80)
    scores = LogisticRelevance(C=3, tol=1e-12).fit(X, Y).decision_function(X)
    features = np.c_[X, np.full(len(X), CONSTANT)]
    for label, column in enumerate(Y.T[:-1]):
        rows = ~np.isnan(column)
        theirs = LogisticRegression(C=3, fit_intercept=False, solver="newton-cholesky", tol=1e-10)
        theirs.fit(features[rows], column[rows])
        assert scores[:, label] == pytest.approx(theirs.decision_function(features), abs=1e-3)


def test_a_warm_start_leaves_nothing_of_a_label_that_is_now_unknown():
    X, Y = weak_problem(40)
    model = LogisticRelevance(warm_start=True).fit(*linear_problem(40)).fit(X, Y)
    assert (model.predict_proba(X)[:, -1] == 0.5).all()
    assert not model.predict(X)[:, -1].any()


@each_model
def test_a_warm_start_reaches_the_same_optimum(model):
    X, Y = weak_problem(40)
    expected = clone(model).fit(X, Y).decision_function(X)
    warm = clone(model).set_params(warm_start=True).fit(*linear_problem(40)).fit(X, Y)
    assert warm.decision_function(X) == pytest.approx(expected, abs=1e-3)
    assert warm.fit(X, Y).n_iter_ <= 1


@each_model
def test_every_form_of_the_labels_gives_the_same(model):
    X, Y = weak_problem(40)
    expected = clone(model).fit(X, Y).decision_function(X)
    with_none = np.where(np.isnan(Y), None, Y).tolist()
    for form in (2 * Y - 1, np.float32(Y), pd.DataFrame(Y), sparse.coo_array(Y), with_none):
        assert (clone(model).fit(X, form).decision_function(X) == expected).all()
    fitted = clone(model).fit(sparse.csr_array(X), Y)
    assert fitted.decision_function(X) == pytest.approx(expected, abs=1e-3)
    assert set(np.unique(fitted.predict(X))) == {0, 1}
    assert np.isnan(Y[0]).all()


@each_model
def test_wholly_unknown_rows_change_nothing(model):
    X, Y = linear_problem(40)
    weak = clone(model).fit(X, np.r_[np.full((10, 5), np.nan), Y[10:]])
    plain = clone(model).fit(X[10:], Y[10:])
    assert weak.decision_function(X) == pytest.approx(plain.decision_function(X), abs=1e-8)
    assert (weak.predict(X) == plain.predict(X)).all()


@pytest.mark.parametrize("family", ["global", "per_label", "per_instance"])
def test_limos_threshold_is_fitted_on_the_known_cells(family):
    X, Y = weak_problem(40)
    model = LIMO(solver="batch", threshold=family).fit(X, Y)
    scores, rows = model.decision_function(X), ~np.isnan(Y).all(axis=1)
    rule = make_threshold(family, None).fit(Y[rows], scores[rows], X[rows])
    assert (model.predict(X) == rule.predict(scores, X)).all()


@each_model
def test_without_a_known_negative_the_unknown_cells_are_negative_and_it_says_so(model):
    X, Y = linear_problem(40)
    single = (Y * (Y.cumsum(axis=1) == 1))[Y.any(axis=1)]
    X = X[Y.any(axis=1)]
    with pytest.warns(UserWarning, match="No negative label is known"):
        fitted = clone(model).fit(X, np.where(single, 1, np.nan))
    expected = clone(model).fit(X, single)
    assert np.array_equal(fitted.decision_function(X), expected.decision_function(X))
    assert np.array_equal(fitted.predict(X), expected.predict(X))


@pytest.mark.parametrize("container", [np.asarray, lambda Y: pd.DataFrame(Y).astype("Int64")])
def test_a_grid_search_counts_the_known_cells(container):
    X, Y = weak_problem(60)
    folds = KFold(3)
    scoring = {"hamming": scorer("hamming_loss"), "exact": lambda model, X, y: model.score(X, y)}
    search = GridSearchCV(LogisticRelevance(), {"C": [1]}, scoring=scoring, cv=folds, refit=False)
    found = search.fit(X, container(Y)).cv_results_
    train, test = list(folds.split(X))[1]
    errors = np.abs(LogisticRelevance().fit(X[train], Y[train]).predict(X[test]) - Y[test])
    assert found["split1_test_hamming"] == pytest.approx(-np.nanmean(errors))
    rows = errors[~np.isnan(errors).all(axis=1)]
    assert found["split1_test_exact"] == pytest.approx(np.mean(np.nansum(rows, axis=1) == 0))


@each_model
def test_bad_labels_beside_unknown_ones_name_their_cause(model):
    X, Y = weak_problem(20)
    mixed = Y.copy()
    mixed[1, :2] = 0, -1
    for labels, cause in [
        (Y * 2, "has 2 at row"),
        (np.where(Y == 1, np.inf, Y), "has infinity at row"),
        (mixed, "mixes 0 and -1"),
        (Y * np.nan, "no known label"),
        (Y[1:], "X has 20 rows but Y has 19"),
        (Y[:, 0], "2-D matrix"),
    ]:
        with pytest.raises(ValueError, match=cause):
            clone(model).fit(X, labels)
