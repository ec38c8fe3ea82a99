"""What a method is told of weak labels, and what the report says of that."""

import contextlib

import numpy as np
import pandas as pd
import pytest
from combinations.test_known_cases import PLAIN
from combinations.tiny import Tiny

from limo.report.rebuild import rebuild
from limo.report.results.selection import Selection
from limo.study.study import load_study

TELLS_ITS_RATES = """
import numpy as np


class Told:
    def __init__(self, rates):
        self.rates = rates

    def fit(self, X, Y):
        return self

    def decision_function(self, X):
        return np.tile(self.rates, (len(X), 1))

    def predict(self, X):
        return self.decision_function(X) > 0.5
"""
REFERENCE = {"name": "upper", "base": "ml-knn", "true_labels": True}
HIDDEN = {"kind": "hidden_positives", "rate": 0.7}


def test_a_method_gets_the_rates_of_each_point_of_a_sweep(tmp_path):
    study = Tiny(tmp_path, PLAIN)
    (tmp_path / "told.py").write_text(TELLS_ITS_RATES)
    # YAML reads {rate} without quotes as a mapping.
    rates = [{"rate": None}, "{hidden_rate}", "{false_rate}"]
    study.run(
        methods=[{"name": "told", "estimator": "told.py:Told", "params": {"rates": rates}}],
        sweep={"parameter": "rate", "kinds": ["false_positives", "unknown"], "values": [0.2, 0.4]},
        training_labels=HIDDEN,
    )
    truth = study.table.filter(like="true_").to_numpy(bool)
    for variant, rate in (("d", 0.7), ("d@false_positives-0.4", 0.4), ("d@unknown-0.2", 0.2)):
        training = study.data(variant).training(1).labelled()
        given, true = training.Y, truth[training.rows]
        # This method gets an unknown label as 0.
        flips = [1 - given[true].mean(), given[~true].mean()]
        scores = np.load(tmp_path / f"results/study/scores/{variant}/told/0-1.npz")
        np.testing.assert_allclose(scores["1/0/test_scores"][0], [rate, *flips], atol=1e-12)


def test_a_command_gets_the_rate_unless_it_has_a_parameter_of_that_name():
    command = {"name": "told", "command": "true {train} {test} {scores} {rate}"}
    methods = [command, command | {"name": "own", "params": {"rate": 3}}]
    study = load_study({"methods": methods, "training_labels": HIDDEN}, [], check=True)
    assert [method.told_rates for method in study.config.methods] == [{"rate"}, set()]


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"methods": [REFERENCE]}, "is not ranked, so add another"),
        ({"methods": ["br", REFERENCE], "control": "upper"}, "control method"),
        ({"methods": [{"name": "br", "takes_unknown_labels": True}]}, "goes with a `command`"),
        ({"methods": [{"name": "br", "grid": {"C": ["{rate}"]}}]}, "goes in `params`"),
        (
            {
                "methods": [{"name": "br", "params": {"C": "{rate}"}}],
                "training_labels": {"kind": "single_positive"},
            },
            "have no `rate`",
        ),
    ],
)
def test_what_cannot_work_is_refused(keys, cause):
    with pytest.raises(ValueError, match=cause):
        load_study(keys, [], check=False)


def test_a_clean_share_moves_the_thresholds_and_no_score(tmp_path):
    keys = {"measures": ["hamming_loss"], "ranking": "like_for_like"}
    weak = Tiny(tmp_path / "weak", PLAIN).run(training_labels=HIDDEN, **keys)
    clean = Tiny(tmp_path / "clean", PLAIN).run(
        training_labels=HIDDEN | {"clean_share": 0.4}, **keys
    )
    np.testing.assert_array_equal(*(study.outputs()[0].test_scores for study in (weak, clean)))
    losses = [study.values(table="calibrated").mean() for study in (weak, clean)]
    assert losses[1] < losses[0] - 0.05


def test_captions_name_the_weak_labels_and_the_reference_stands_apart(tmp_path):
    told = {"name": "noise-corrected", "grid": {}, "latex_label": r"\textsc{NC}"}
    Tiny(tmp_path, PLAIN).run(
        methods=[REFERENCE, told, "ml-knn"],
        measures=["hamming_loss"],
        training_labels=HIDDEN | {"clean_share": 0.4},
        sweep={"parameter": "rate", "kinds": ["flipped"], "values": [0.1, 0.2]},
        until="tables",
    )
    report = tmp_path / "reports/study"
    for file in report.glob("tables/*.tex"):
        text, is_curve = file.read_text(), file.name.startswith("curve")
        assert ("hidden positives at a rate of 0.7" in text) != is_curve, file.name
        assert "a clean share of 0.4" in text
        shows_means = file.stem in (
            "measure_hamming_loss",
            "dataset_d",
            "curve_flipped_hamming_loss",
        )
        assert ("upper (true labels)" in text) == (shows_means or file.stem == "methods"), file.name
    assert r"{\textsc{NC}$\ddagger$}" in (report / "tables/dataset_d.tex").read_text()
    assert set(pd.read_csv(report / "ranks.csv")["method"]) == {"noise-corrected", "ml-knn"}

    for name, methods in (("with", ["upper", "ml-knn"]), ("without", ["ml-knn"])):
        rebuild(report, tmp_path / name, Selection(methods, control="ml-knn"), tables_only=True)
        assert ("true labels" in (tmp_path / name / "tables/dataset_d.md").read_text()) == (
            name == "with"
        )


def test_the_same_scores_have_the_same_psp_as_a_reference(tmp_path):
    study = Tiny(tmp_path, PLAIN)
    (tmp_path / "told.py").write_text(TELLS_ITS_RATES)
    fixed = {"name": "fixed", "estimator": "told.py:Told", "params": {"rates": [3, 2, 1]}}
    study.run(
        methods=[fixed, {"name": "upper", "base": "fixed", "true_labels": True}],
        measures=["psp_at_1"],
        training_labels=HIDDEN,
    )
    assert list(study.values("upper", "sweep")) == list(study.values("fixed"))


def test_curves_keep_own_thresholds_if_the_tables_do(tmp_path):
    study = Tiny(tmp_path, PLAIN).run(until="split")
    for split in range(2):
        np.save(tmp_path / f"theirs-{split}.npy", study.data().test(split).Y.astype(float))
    files = dict.fromkeys(("scores", "predictions"), "theirs-{split}.npy")
    study.run(
        methods=["ml-knn", {"name": "theirs", **files}],
        measures=["micro_f1"],
        ranking="like_for_like",
        sweep={"parameter": "rate", "kinds": ["unknown"], "values": [0, 0.5]},
    )
    sweep = pd.read_csv(tmp_path / "reports/study/data/sweep.csv").query("setting == 0")
    assert list(sweep["value"]) == list(study.values("ml-knn"))


def test_results_are_not_reused_if_the_weak_columns_would_now_be_features(tmp_path):
    study = Tiny(tmp_path, PLAIN | {"labels": "columns"})
    clean = study.config["datasets"][0] | {"training_labels": {}}
    study.run(datasets=[clean], methods=["ml-knn"])
    config = {"reuse": "reports/study", "study": "next", "datasets": [clean], "methods": ["ml-knn"]}
    with contextlib.chdir(tmp_path):
        (refusal,) = load_study(config, [], check=False).reuse.refusals
    assert "read with other options" in refusal


@pytest.mark.parametrize(
    ("keys", "causes"),
    [
        ({}, []),
        ({"ranking": "like_for_like"}, ["`ranking`: reference", "values of the curves"]),
        ({"training_labels": {"clean_share": 0.2}}, ["other training labels"]),
    ],
)
def test_what_the_weak_benchmark_lacks_is_trained_with_a_reason(keys, causes):
    reference = {"name": "reference", "base": "logistic", "true_labels": True}
    config = {"reuse": "weak", "methods": ["logistic", reference]} | keys
    study = load_study(config, [], check=False)
    assert study.config.training_labels.kind == "single_positive"
    for cause, refusal in zip(causes, study.reuse.refusals, strict=True):
        assert cause in refusal
    assert all(study.runs.values()) == (not causes)
