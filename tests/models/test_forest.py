import numpy as np
import pytest
from problems import linear_problem
from scipy import sparse
from sklearn.base import clone
from sklearn.ensemble import RandomForestClassifier
from sklearn.tree import DecisionTreeRegressor

from limo import RandomForest, measures
from limo._scores import scores_of
from limo.solvers.splitting import Sample, grow, sorted_cells
from limo.solvers.trees import CompactTree


def our_tree(X, Y, counts, max_features, min_samples_leaf, seed=0):
    rows, labels = sparse.csr_array(X), sparse.csr_array(Y, dtype=int)
    sizes = Y.shape[1], X.shape[1], max_features, min_samples_leaf
    sample = Sample(labels.indptr.astype(int), labels.indices.astype("u4"), counts, *sizes)
    cells = sorted_cells(rows)
    splits = grow(sample, cells[counts[cells["row"]] > 0], np.random.default_rng(seed))
    return splits, CompactTree(splits, rows, labels, counts)


def mixed_problem(seed, n_rows=150):
    """Features of both signs: with and without zeros and ties, and one that is constant."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n_rows, 9)) + np.r_[0, 0, 0, 4, -4, 0, 0, 0, 0]
    Y = X[:, :8] @ rng.normal(size=(8, 12)) + rng.normal(size=(n_rows, 12)) > 1
    X[:, 2:7] *= rng.random((n_rows, 5)) < 0.5
    X[:, 6:8], X[:, 8] = X[:, 6:8].round(), 3
    return X.astype("f4"), Y, rng.poisson(1.5, n_rows)


def impurity(Y, counts, sides):
    means = [np.average(Y[side], axis=0, weights=counts[side]) for side in sides]
    return sum(counts[side].sum() * m @ (1 - m) for side, m in zip(sides, means, strict=True))


@pytest.mark.parametrize("least", [1, 5])
@pytest.mark.parametrize("seed", range(3))
def test_every_node_has_the_best_split_of_all_and_every_leaf_its_shares(seed, least):
    X, Y, counts = mixed_problem(seed, 60)
    (left, right, tested, cuts), tree = our_tree(X, Y, counts, 9, least)
    scores, waiting = tree.predict(sparse.csr_array(X)), [(0, counts > 0)]
    for node, rows in waiting:
        parts = [(rows & (x <= cut), rows & (x > cut)) for x in X.T for cut in np.unique(x[rows])]
        allowed = [impurity(Y, counts, two) for two in parts if min(map(np.sum, two)) >= least]
        if left[node] < 0:
            assert not allowed or impurity(Y, counts, [rows]) == 0
            assert np.allclose(scores[rows], np.average(Y[rows], axis=0, weights=counts[rows]))
            continue
        x = X[:, tested[node]].astype(float)
        sides = rows & (x <= cuts[node]), rows & (x > cuts[node])
        assert impurity(Y, counts, sides) == pytest.approx(min(allowed))
        assert cuts[node] == (x[sides[0]].max() + x[sides[1]].min()) / 2
        waiting += zip((left[node], right[node]), sides, strict=True)


@pytest.mark.parametrize("seed", range(5))
def test_with_all_features_and_no_ties_a_tree_is_scikit_learns(seed):
    X, Y, counts = mixed_problem(seed, 400)
    peer = DecisionTreeRegressor(min_samples_leaf=15, random_state=0).fit(X, Y, counts)
    _, tree = our_tree(X, Y, counts, 9, 15)
    assert tree.predict(sparse.csr_array(X)) == pytest.approx(peer.predict(X))


@pytest.mark.parametrize("max_features", [1, 4])
def test_features_are_drawn_as_often_as_by_scikit_learn(max_features):
    X, Y, counts = mixed_problem(0, 12)
    # Equal features tie, and zeros are constant.
    X, seeds = np.column_stack([X[:, :3], X[:, :2], np.zeros((12, 5), "f4")]), range(1000)
    peer = DecisionTreeRegressor(max_features=max_features, max_depth=1)
    theirs = [peer.set_params(random_state=s).fit(X, Y, counts).tree_.feature[0] for s in seeds]
    ours = [our_tree(X, Y, counts, max_features, 1, s)[0][2][0] for s in seeds]
    assert np.bincount(ours) / 1000 == pytest.approx(np.bincount(theirs) / 1000, abs=0.06)


def test_the_forest_is_as_good_as_scikit_learns_and_its_out_of_bag_scores_are_honest():
    X, Y = linear_problem(600, noise=1.5)
    model = RandomForest(60, random_state=0).fit(X[:300], Y[:300])
    peer = RandomForestClassifier(60, random_state=0).fit(X[:300], Y[:300])
    expected = measures.macro_auc(Y[300:], scores_of(peer, X[300:]))
    scores = model.predict_proba(X[300:])
    assert measures.macro_auc(Y[300:], scores) == pytest.approx(expected, abs=0.02)
    out_of_bag = measures.macro_auc(Y[:300], model.leave_one_out_scores())
    assert out_of_bag == pytest.approx(expected, abs=0.06)
    assert measures.macro_auc(Y[:300], model.predict_proba(X[:300])) > expected + 0.15
    threaded = clone(model).set_params(n_jobs=2).fit(X[:300], Y[:300])
    assert (threaded.predict_proba(X[300:]) == scores).all()


def test_a_share_of_the_rows_can_be_the_least_leaf():
    X, Y = linear_problem(100)
    share, count = (RandomForest(3, min_samples_leaf=m, random_state=0) for m in (0.075, 8))
    assert (share.fit(X, Y).predict_proba(X) == count.fit(X, Y).predict_proba(X)).all()


def test_features_that_are_all_zero_give_one_leaf():
    Y = np.array([[1, 0], [1, 1]] * 5)
    scores = RandomForest(50, random_state=0).fit(np.zeros((10, 3)), Y).predict_proba(np.eye(3))
    assert np.allclose(scores, [1, 0.5], atol=0.1)


def test_a_value_beyond_single_precision_is_refused():
    with pytest.raises(ValueError, match="scale the features"):
        RandomForest(1).fit([[1e60], [0]], [[1, 0], [0, 1]])
