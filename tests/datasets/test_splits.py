import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.io import savemat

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
