import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.io import savemat

from limo.datasets import load, splits
from limo.datasets.copies import copy_groups, distinct_numbers
from limo.datasets.splits import authors_splits, holdout, kfold, stratified_kfold


@pytest.mark.parametrize(
    ("n_rows", "share", "expected"), [(7395, 0.3, 2219), (15, 0.3, 5), (50, 0.29, 15), (11, 0.3, 3)]
)
def test_holdout_rounds_halves_up(n_rows, share, expected):
    assert holdout(n_rows, 2, share, 0).sum(axis=1).tolist() == [expected] * 2


def test_holdout_depends_on_the_seed_and_not_on_the_repeats():
    masks = holdout(100, 10, 0.3, 1)
    assert np.array_equal(masks[:3], holdout(100, 3, 0.3, 1))
    assert len(np.unique(np.vstack([masks, holdout(100, 10, 0.3, 2)]), axis=0)) == 20


@given(st.integers(2, 40), st.integers(1, 6), st.floats(0, 1), st.integers(0, 99), st.data())
def test_folds_partition_the_rows_evenly(n_rows, n_labels, density, seed, data):
    Y = np.random.default_rng(seed).random((n_rows, n_labels)) < density
    folds = data.draw(st.integers(2, n_rows))
    for masks in (kfold(n_rows, folds, seed), stratified_kfold(Y, folds, seed)):
        assert (masks.shape, masks.dtype) == ((folds, n_rows), bool)
        assert (masks.sum(axis=0) == 1).all()
        assert np.ptp(masks.sum(axis=1)) <= 1
    assert np.array_equal(masks, stratified_kfold(Y, folds, seed))


def test_stratification_spreads_labels_far_better_than_chance():
    Y = (np.random.default_rng(0).random((600, 12)) < np.geomspace(0.015, 0.4, 12)).astype(int)
    stratified, plain = stratified_kfold(Y, 5, 0) @ Y, kfold(600, 5, 0) @ Y
    assert np.ptp(stratified[:, 0]) <= 1
    assert stratified.std(axis=0).mean() < plain.std(axis=0).mean() / 3


def test_authors_test_rows_lead_each_order(tmp_path):
    path = tmp_path / "splits.mat"
    savemat(path, {"randperms": np.array([[3, 1, 2, 4], [4, 2, 1, 3]])})
    assert authors_splits(path, 4, 2, 0.5).tolist() == [[1, 0, 1, 0], [0, 1, 0, 1]]
    with pytest.raises(ValueError, match="holds 2 of"):
        authors_splits(path, 4, 3, 0.5)
    with pytest.raises(ValueError, match="not orders of 1 to 5"):
        authors_splits(path, 5, 2, 0.5)


@pytest.mark.parametrize(
    ("split", "arguments", "cause"),
    [
        (holdout, (10, 0, 0.3, 0), "repeats"),
        (holdout, (10, 1, 1.0, 0), "between 0 and 1"),
        (holdout, (10, 1, 0.01, 0), "no test row"),
        (holdout, (10, 1, 0.99, 0), "no training row"),
        (kfold, (3, 4, 0), "folds"),
        (stratified_kfold, (np.eye(3), 1, 0), "folds"),
    ],
)
def test_impossible_splits_are_refused(split, arguments, cause):
    with pytest.raises(ValueError, match=cause):
        split(*arguments)


def test_a_group_that_is_larger_than_the_test_part_is_tested_too_and_repeats_differ():
    groups = np.repeat(np.arange(7), [40, 8, 9, 10, 10, 11, 12])
    tests = splits.holdout(100, 10, 0.3, 0, groups)
    assert len(np.unique(tests, axis=0)) == 10
    assert splits.holdout(100, 30, 0.3, 0, groups).any(axis=0).all()


def people(kind, n_rows=500):
    rng = np.random.default_rng(0)
    if kind == "categories":
        return np.hstack([np.eye(3)[rng.integers(0, 3, n_rows)] for _ in range(5)])
    return (rng.random((n_rows, {"five": 5, "ten": 10}[kind])) < 0.5) * 1.0


@pytest.mark.parametrize("kind", ["five", "ten", "categories"])
@pytest.mark.parametrize("container", [np.asarray, sparse.csr_array])
def test_rows_that_are_equal_by_chance_are_no_copies(kind, container):
    assert copy_groups(container(people(kind)), 5) is None


@pytest.mark.parametrize("X", [people("ten", 200), np.random.default_rng(0).random((200, 2))])
def test_doubled_rows_are_copies_also_beside_many_blank_ones(X):
    assert np.array_equal(*np.split(copy_groups(np.vstack([X, X]), 5), 2))
    groups = copy_groups(np.vstack([X + 1, X + 1, np.zeros((300, X.shape[1]))]), 5)
    assert np.array_equal(groups[:200], groups[200:400]) and len(set(groups[400:])) == 300


def test_no_fold_of_genbase_is_one_row_over_and_over(mirror, monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    X = load("genbase").X
    for test in splits.kfold(662, 5, 0, copy_groups(X, 5)):
        assert abs(test.sum() - 662 / 5) < 1 and distinct_numbers(X[test]).max() > 10
