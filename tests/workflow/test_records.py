"""What a study notes beside its measures."""

import json

import numpy as np
import pytest
from sklearn.metrics import multilabel_confusion_matrix
from studies import write_study

from limo._csv import read_csv
from limo.store.archive import Reader
from limo.store.split_table import read_split_table
from limo.study.config.yaml_file import read_yaml
from limo.study.outside.preview import data_and_splits
from limo.study.study import load_study


def test_each_labels_counts_are_those_of_the_stored_predictions(finished):
    work = finished / "results/study"
    Y, tests = np.load(work / "data/toy.npz")["Y"], np.load(work / "splits/toy.npz")["test"]
    stored = np.load(work / "scores/toy/mine/0-1.npz")
    matrices = sum(
        multilabel_confusion_matrix(Y[test], stored[f"{split}/0/predictions"])
        for split, test in enumerate(tests)
    )
    counts = read_csv(finished / "reports/study/data/labels.csv").query("method == 'mine'")
    assert counts["label"].tolist() == ["y0", "y1", "y2"]
    np.testing.assert_array_equal(counts["correct"], matrices[:, 1, 1])
    np.testing.assert_array_equal(counts["predicted"], matrices[:, :, 1].sum(axis=1))
    np.testing.assert_array_equal(counts["positives"], matrices[:, 1].sum(axis=1))
    np.testing.assert_array_equal(counts["training_positives"], sum(Y[~t].sum(0) for t in tests))
    table = finished / "reports/study/data/splits.csv"
    np.testing.assert_array_equal(read_split_table(table, "toy", tests.shape), tests)


def test_parameters_are_recorded_with_their_defaults(finished):
    methods = json.loads((finished / "reports/study/provenance.json").read_text())["methods"]
    model = methods["limo"]["parameters"]["model"]
    assert (model["epochs"], model["step_size"], model["fit_intercept"]) == (10, 0.01, False)
    assert methods["limo"]["entry"]["preprocessing"] == [{"estimator": "max_abs", "params": {}}]
    assert methods["mine"]["parameters"]["model"] == {"ridge": 1.0}


@pytest.mark.parametrize(
    ("grouped", "test_copies"), [(True, 0), (False, pytest.approx(0.7, abs=0.2))]
)
def test_copies_stay_on_one_side_and_are_counted(tmp_path, monkeypatch, grouped, test_copies):
    monkeypatch.chdir(tmp_path)
    config = write_study(tmp_path, splits={"repeats": 2, "group_duplicates": grouped})
    header, *rows = (tmp_path / "toy.csv").read_text().splitlines(keepends=True)
    (tmp_path / "toy.csv").write_text("".join([header, *rows, *rows]))
    with data_and_splits(load_study(read_yaml(config), [config], check=False), "toy") as (_, path):
        splits = Reader(path, "splits")
        assert (splits.meta["copies"], splits.meta["test_copies"]) == (
            120 - len({tuple(map(float, row.split(",")[:4])) for row in rows}),
            test_copies,
        )
        assert np.array_equal(splits["test"][:, :60], splits["test"][:, 60:]) == grouped
