"""Weak training labels and sweeps, in whole studies."""

import contextlib
import shutil

import numpy as np
import pandas as pd
import pytest
from problems import linear_problem
from scipy.io import savemat
from studies import change, dataset, run, run_here, trained, write_data, write_study

from limo._csv import read_csv
from limo.cli import main

# Between them: unknown cells taken and refused, tuning, a step that reads labels, and thresholds.
METHODS = [
    {"name": "logistic", "grid": {"C": [0.1, 10]}, "preprocessing_grid": [["scale"]]},
    {"name": "kernel-ridge", "grid": {}, "preprocessing": [{"estimator": "own.py:Weights"}]},
]
WEIGHTS = """
from sklearn.base import BaseEstimator


class Weights(BaseEstimator):
    def __init__(self, power=1):
        self.power = power

    def fit(self, X, Y):
        self.weights_ = abs(X.T @ Y).sum(axis=1) ** self.power
        return self

    def transform(self, X):
        return X * self.weights_ / self.weights_.max()
"""
MEASURES = ["ranking_loss", "macro_f1", "psp_at_1"]


def study(folder, **keys):
    config = write_study(folder, **{"methods": METHODS, "measures": MEASURES} | keys)
    (folder / "own.py").write_text(WEIGHTS)
    return config


def results(folder, table="results"):
    return read_csv(folder / f"reports/study/{table}.csv")


def exported(folder, name):
    return pd.read_csv(folder / f"splits/toy/0/{name}.csv", index_col="row")


def export(folder):
    with contextlib.chdir(folder):
        assert main(["splits", "study.yaml", "--output", "splits"]) == 0


@pytest.mark.parametrize(
    "weak",
    [
        {"kind": "unknown", "rate": 0.4},
        *(
            pytest.param(weak, marks=pytest.mark.slow)
            for weak in (
                {"kind": "false_positives", "count": 1},
                {"kind": "unlabelled_rows", "rate": 0.3},
                {"kind": "dropped_rows", "rate": 0.3},
            )
        ),
    ],
    ids=lambda weak: weak["kind"],
)
def test_weak_labels_give_the_results_of_files_that_hold_no_clean_training_label(tmp_path, weak):
    made, read = tmp_path / "made", tmp_path / "read"
    run_here(study(made, training_labels=weak, splits={"repeats": 1}), "collect")
    export(made)
    truth = pd.read_csv(made / "toy.csv").filter(like="y")
    test, train = exported(made, "test_labels"), exported(made, "train_labels")
    assert (test == truth.loc[test.index]).all(axis=None)
    assert len(train) + len(test) < 60 or (train != truth.loc[train.index]).any(axis=None)

    read.mkdir()
    for part in ("train", "test"):
        table = exported(made, f"{part}_features").join(exported(made, f"{part}_labels"))
        table.to_csv(read / f"{part}.csv", index=False)
    pair = dataset() | {"path": "train.csv", "test_path": "test.csv"}
    run_here(
        study(read, datasets=[pair], splits={}, training_labels={"unknown": "missing"}), "collect"
    )
    for table in ("results", "data/calibrated", "data/validation"):
        pd.testing.assert_frame_equal(results(made, table), results(read, table))


@pytest.mark.slow
def test_exported_splits_bring_their_weak_labels_and_never_pass_for_clean_ones(tmp_path):
    made, read = tmp_path / "made", tmp_path / "read"
    keys = {"splits": {"kind": "stratified", "folds": 2, "repeats": 2}}
    run_here(study(made, training_labels={"kind": "unknown", "rate": 0.3}, **keys), "collect")
    export(made)
    shutil.copytree(made / "splits", read / "splits")
    config = study(read, splits={"path": "splits"})
    assert "from_splits" in run(config, "collect", succeeds=False)
    change(read, training_labels={"from_splits": True})
    run_here(config, "collect")
    assert results(made)["split"].nunique() == 4
    pd.testing.assert_frame_equal(results(made), results(read))


@pytest.mark.parametrize("suffix", ["mat", "csv"])
def test_a_files_own_weak_labels_train_and_are_no_features(tmp_path, suffix):
    X, Y = linear_problem(60, 4, 3, 0)
    partial = Y | (np.random.default_rng(0).random(Y.shape) < 0.3)
    if suffix == "mat":
        savemat(tmp_path / "toy.mat", {"data": X, "target": Y.T, "partial_labels": partial.T})
        entry = {"labels": "target", "training_labels": {"labels": "partial_labels"}}
    else:
        names = [*"abcd", "y0", "y1", "y2", "p0", "p1", "p2"]
        pd.DataFrame(np.hstack([X, Y, partial]), columns=names).to_csv(tmp_path / "toy.csv")
        entry = {"labels": "y*", "training_labels": {"labels": "p*"}}
    write_study(tmp_path, datasets=[{"name": "toy", "path": f"toy.{suffix}"} | entry])
    export(tmp_path)
    for name, whole in (("train_labels", partial), ("test_labels", Y), ("train_features", X)):
        part = exported(tmp_path, name)
        np.testing.assert_allclose(part, whole[part.index])


@pytest.mark.slow
def test_a_point_of_a_sweep_is_the_study_with_that_value(tmp_path):
    sweep = {"parameter": "rate", "kinds": ["flipped", "unknown"], "values": [0, 0.1, 0.4]}
    printed = run(study(tmp_path / "swept", sweep=sweep))
    # The rate 0 of both kinds is the study's own run.
    assert len(trained(printed)) == 2 * 5
    run_here(study(tmp_path / "one", training_labels={"kind": "flipped", "rate": 0.4}), "collect")
    points = results(tmp_path / "swept", "data/sweep").set_index(["kind", "setting"]).sort_index()
    for point, folder in ((("flipped", "0.4"), "one"), (("unknown", "0"), "swept")):
        assert list(points.loc[point, "value"]) == list(results(tmp_path / folder)["value"])

    ranks = results(tmp_path / "swept", "tables/curve_flipped_ranks")
    assert set(ranks["setting"]) == {"0", "0.1", "0.4"}
    assert (ranks.groupby(["setting", "measure"])["average_rank"].sum() == 3).all()
    assert results(tmp_path / "swept", "summary")["dataset"].nunique() == 1
    assert (tmp_path / "swept/reports/study/figures/curve_unknown_macro_f1.pdf").is_file()


@pytest.mark.parametrize(
    ("sweep", "expected"),
    [
        ({"parameter": "C", "values": [1, 5]}, {"logistic@1", "logistic@5"}),
        ({"parameter": "Weights.power", "values": [2, 3]}, {"kernel-ridge@2", "kernel-ridge@3"}),
    ],
)
def test_only_methods_with_the_parameter_are_trained_again(tmp_path, sweep, expected):
    methods = {method for _, method in trained(run_here(study(tmp_path, sweep=sweep), "collect"))}
    assert methods == {"logistic", "kernel-ridge", *expected}
    curves = results(tmp_path, "data/sweep").query("measure == 'macro_f1' or split == 0")
    is_flat = curves.groupby(["method", "split", "measure"])["value"].nunique().eq(1)
    moved = {method for (method, _, _), flat in is_flat.items() if not flat}
    assert moved == {name.partition("@")[0] for name in expected}


def test_a_share_of_training_rows_contains_the_smaller_one_and_keeps_the_test_rows(tmp_path):
    sweep = {"parameter": "training_share", "values": [0.25, 0.5, 1]}
    run_here(write_study(tmp_path, methods=["prior"], sweep=sweep), "collect")
    small, large, whole = (
        np.load(tmp_path / f"results/study/splits/toy{mark}.npz")
        for mark in ("@share-0.25", "@share-0.5", "")
    )
    np.testing.assert_array_equal(small["test"], whole["test"])
    few, more = (splits["training_labels_0"][:, 0] >= 0 for splits in (small, large))
    assert (few.sum(), more.sum(), len(few)) == (10, 21, 42) and (more >= few).all()


def test_a_group_stays_on_one_side_and_is_no_feature(tmp_path):
    write_data(tmp_path / "toy.csv")
    table = pd.read_csv(tmp_path / "toy.csv").assign(Patient=np.arange(60) % 12)
    table.to_csv(tmp_path / "toy.csv", index=False)
    splits = {"kind": "kfold", "folds": 3, "groups": "patient", "group_duplicates": False}
    write_study(tmp_path, splits=splits)
    export(tmp_path)
    train, test = exported(tmp_path, "train_features"), exported(tmp_path, "test_features")
    assert list(train) == ["x0", "x1", "x2", "x3"]
    assert len(test) == 20 and set(train.index % 12).isdisjoint(test.index % 12)
