"""What would let a model score well without learning."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from limo.datasets import load, splits
from limo.datasets.copies import copy_groups, distinct_numbers
from limo.datasets.dataset import with_texts

RANDOM = np.random.default_rng(0)
X, Y = RANDOM.normal(10, size=(60, 2)).round(3), RANDOM.integers(0, 2, (60, 2))
TABLE = pd.DataFrame({"a": X[:, 0], "b": X[:, 1], "y0": Y[:, 0], "y1": Y[:, 1]})


def saved(tmp_path, table):
    table.to_csv(tmp_path / "t.csv", index=False)
    return tmp_path / "t.csv"


@pytest.mark.parametrize("values", [Y[:, 0], 1 - Y[:, 0], 2 * Y[:, 0] - 1])
def test_a_feature_that_repeats_a_label_is_refused_unless_kept(tmp_path, values):
    path = saved(tmp_path, TABLE.assign(flag=values))
    with pytest.raises(ValueError, match="features 'flag' repeat labels"):
        load(path, "y*")
    assert load(path, "y*", keep="flag").feature_names == ["a", "b", "flag"]


def test_columns_that_repeat_the_tags_are_named(tmp_path):
    tags = ["|".join(np.array(["y0", "y1"])[row == 1]) for row in Y]
    with pytest.raises(ValueError, match="'y0', 'y1' repeat labels"):
        load(saved(tmp_path, TABLE.assign(tags=tags)), "tags")


def test_a_rare_word_may_mark_a_rare_label(tmp_path):
    rare = (np.arange(60) < 2)[:, None]
    sparse.save_npz(tmp_path / "x.npz", sparse.csr_array(np.hstack([X, rare])))
    np.save(tmp_path / "y.npy", np.hstack([Y, rare]))
    assert load(tmp_path / "x.npz", tmp_path / "y.npy").X.shape == (60, 3)


@pytest.mark.parametrize(
    ("name", "values"),
    [("id", range(60)), ("ticket_id", [f"t{row}" for row in range(60)]), ("nr", range(7, 67))],
)
def test_an_identifier_is_a_feature_only_on_request(tmp_path, name, values):
    path = saved(tmp_path, TABLE.assign(**{name: values}))
    assert load(path, "y*").feature_names == ["a", "b"]
    assert load(path, "y*", keep=name).X.shape[1] > 2


@pytest.mark.parametrize(("word", "how"), [("Total", "sum"), ("Average", "mean"), ("", "sum")])
def test_a_row_of_totals_is_no_example(tmp_path, word, how):
    table = pd.concat([TABLE, TABLE.agg([how])]).assign(name=["n"] * 60 + [word])
    data = load(saved(tmp_path, table), "y*", ignore="name")
    assert np.array_equal(data.X, X) and np.array_equal(data.Y, Y)


def test_copies_are_rows_with_the_same_values_and_texts():
    rows = np.array([[0.0, 1], [-0.0, 1], [np.nan, 1], [-np.nan, 1], [0, 2]])
    for features in (rows, sparse.csr_array(rows)):
        assert distinct_numbers(features).tolist() == [0, 0, 1, 1, 2]
    assert distinct_numbers(with_texts(rows, [list("abccc")])).tolist() == [0, 1, 2, 2, 3]
    assert copy_groups(X) is None and copy_groups(np.tile(rows, (20, 1))) is None


@pytest.mark.parametrize("seed", range(10))
def test_every_kind_of_split_keeps_groups_whole(seed):
    random = np.random.default_rng(seed)
    # Every other time, one group is larger than a fold.
    rows = np.concatenate(
        [np.arange(40), random.integers(0, 40, 60), np.zeros(100 * (seed % 2), int)]
    )
    groups, labels = rows, random.random((len(rows), 3)) < 0.3
    held = splits.holdout(len(rows), 3, 0.3, seed, groups)
    for folds in (
        splits.kfold(len(rows), 4, seed, groups),
        splits.stratified_kfold(labels, 4, seed, groups),
    ):
        assert (folds.sum(axis=0) == 1).all()
        assert seed % 2 or np.ptp(folds.sum(axis=1)) <= np.bincount(groups).max()
        for test in (*folds, *held):
            assert test.any() and not set(rows[test]) & set(rows[~test])
    assert seed % 2 or np.abs(held.mean(axis=1) - 0.3).max() < 0.03
