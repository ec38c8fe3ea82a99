"""What must hold in every study, on all pairs of the config's features."""

import numpy as np
import pandas as pd
import pytest
from combinations.features import FEATURES, HARMLESS, SET_BY_CHECKS, all_pairs
from combinations.tiny import LABELS, MEASURES, Tiny, table_for
from pandas.testing import assert_frame_equal, assert_series_equal

from limo.study.config import DatasetEntry, MeasureEntry, Splits, StudyConfig
from limo.study.config.sweep import Sweep
from limo.study.config.weak import TrainingLabels
from limo.training.entry import MethodEntry

STUDIES = all_pairs()
pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore")]


def targets(part):
    return np.where(False if part.unknown is None else part.unknown, np.nan, part.Y)


def splits_are_even_distinct_and_keep_groups(study):
    data, choices = study.data(), study.choices
    if choices["split"] in ("given", "file"):
        return
    tests = [frozenset(data.test(split).rows) for split in range(len(data))]
    assert len(set(tests)) == len(tests)
    size = 48 if choices["split"] == "holdout" else 60
    assert all(abs(len(test) - size) <= 3 for test in tests)
    if choices["rows"] not in ("independent", "blank"):
        assert all(row // 3 * 3 + at in test for test in tests for row in test for at in range(3))
    if choices["rows"] == "blank":
        is_blank = study.table.filter(regex="^x|text").duplicated(keep=False).to_numpy()
        assert all(0.3 < is_blank[list(test)].mean() < 0.9 for test in tests)


def training_labels_are_the_true_ones_or_weak_ones_of_the_same_name(study):
    training, truth = study.data().training(0), study.table.filter(like="true_").to_numpy(float)
    if study.choices["labels"] not in ("false_positives", "flipped"):
        assert (truth[training.rows][training.Y] == 1).all()


def steps_that_change_nothing_move_no_value(study):
    for name in ("step", "resampler"):
        assert_series_equal(study.values(name), study.values())


def setting_unknown_cells_to_zero_is_like_not_taking_them(study):
    for ours, theirs in zip(study.outputs("zero"), study.outputs("blind"), strict=True):
        np.testing.assert_allclose(ours.test_scores, theirs.test_scores, atol=1e-8)


def loss_at_best_threshold(study, outputs):
    training = study.data().training(0)
    Y, scores = targets(training)[training.is_labelled], outputs.train_scores
    if study.choices["clean"] == "share":
        truth = study.table.filter(like="true_").to_numpy(float)[training.labelled().rows]
        Y = np.where(np.isnan(training.labelled().clean), np.nan, truth)
        assert (~np.isnan(Y)).any(axis=1).mean() == pytest.approx(0.5, abs=0.05)
    if not (Y == 0).any():
        Y = np.nan_to_num(Y)
    is_known = ~np.isnan(Y + scores)
    Y, scores, distinct = Y[is_known], scores[is_known], np.unique(scores[is_known])
    cuts = [distinct[0] - 1e-5, *(distinct[1:] + distinct[:-1]) / 2, distinct[-1] + 1e-5]
    cut = min(cuts, key=lambda cut: np.sum((scores > cut) != Y))
    return np.nanmean(np.abs((outputs.test_scores > cut) - targets(study.data().test(0))))


def the_shared_threshold_is_the_best_on_known_cells_and_is_measured_on_them(study):
    seeds = [study.outputs("mine", "hamming_loss", second) for second in (False, True)]
    losses = [loss_at_best_threshold(study, outputs[0]) for outputs in seeds if outputs]
    assert len(losses) == study.config.get("seeds", 1)
    assert study.values(table="calibrated")[0, "hamming_loss"] == pytest.approx(np.mean(losses))


def a_point_of_a_sweep_is_the_study_at_that_value(study):
    sweep, method = study.choices["sweep"], study.method
    if sweep == "share":
        kept = len(study.data("d@share-0.7").training(0).rows) / len(study.data().training(0).rows)
        assert kept == pytest.approx(0.7, abs=0.02)
    if sweep not in ("rate", "ridge"):
        return
    plain, keys = Tiny(study.folder / "point", study.choices), {"sweep": None}
    if sweep == "ridge":
        plain.method = {key: method[key] for key in method.keys() - {"grid"}} | {
            "params": method["params"] | {"ridge": 9}
        }
    else:
        of_file = study.config.get("training_labels", {})
        of_file = {key: of_file[key] for key in of_file.keys() - {"kind", "rate", "count"}}
        keys["training_labels"] = of_file | {"kind": "unknown", "rate": 0.3}
    points = pd.read_csv(study.folder / "reports/study/data/sweep.csv").query("method == 'mine'")
    last = points[points["setting"] == points["setting"].max()].set_index(["split", "measure"])
    assert_series_equal(last["value"], plain.run(**keys).values())


def the_reference_is_the_method_on_true_labels_and_is_not_ranked(study):
    if study.choices["labels"] in ("true", "gaps", "columns"):
        return
    clean = Tiny(study.folder / "clean", study.choices).run(sweep=None, training_labels=None)
    points = pd.read_csv(study.folder / "reports/study/data/sweep.csv").query("method == 'clean'")
    assert set(points["kind"]) == {"true_labels"} and study.values("clean").empty
    assert_series_equal(points.set_index(["split", "measure"])["value"], clean.values())


def coin_flips_cannot_be_learned(study):
    table = table_for(study.choices, coin_flips=True)
    flips = Tiny(study.folder / "flips", study.choices, table)
    # The clean entry reads the file that has the weak columns too.
    if study.choices["labels"] == "columns":
        flips.config["datasets"][0]["training_labels"] = {}
    flips.run(sweep=None)
    assert not [name for name in flips.data().meta["feature_names"] if name[0] != "x"]
    assert flips.values()[:, "macro_auc"].mean() < 0.65


def neither_test_labels_nor_the_order_of_columns_move_an_output(study):
    table, test = study.table.copy(), study.data().test(0).rows
    # A stratified split reads the labels of all rows.
    if study.choices["split"] != "stratified":
        names = [f"true_{label}" for label in LABELS]
        table[names] = (table[names] + np.isin(table.index, test)[:, None]) % 2
    features = list(table.filter(regex="^x"))
    table = table[[*features[::-1], *table.columns.drop(features)]]
    other = Tiny(study.folder / "shuffled", study.choices, table).run(sweep=None, until="evaluate")
    for measure in ("macro_auc", "hamming_loss", "wrong_cells"):
        ours, theirs = (each.outputs(measure=measure)[0] for each in (study, other))
        for name in ("train_scores", "test_scores", "predictions"):
            np.testing.assert_allclose(getattr(ours, name), getattr(theirs, name), atol=1e-8)


def a_command_outside_scores_and_reuse_give_the_same_values(study):
    twin, keys = Tiny(study.folder / "twin", study.choices), {"sweep": None}
    if study.choices["twin"] == "reuse":
        keys = {} if study.choices["sweep"] in ("rate", "share") else keys
        keys |= {"measures": MEASURES[:-1], "methods": ["ml-knn"], "ranking": "like_for_like"}
        twin.run(until="rank", **keys)
        again = Tiny(study.folder / "again", study.choices).run(
            reuse="../twin/reports/study", **keys
        )
        assert_series_equal(again.values("ml-knn"), twin.values("ml-knn"))
        assert_frame_equal(
            *(pd.read_csv(each.folder / "reports/study/data/sweep.csv") for each in (again, twin))
        )
        assert (again.folder / "results/study/scores").exists() == (
            study.choices["split"] == "file"
        )
        return
    method = {key: study.method[key] for key in study.method.keys() - {"estimator"}}
    keys["measures"] = ["macro_auc", "hamming_loss"]
    command = "true {train} {test} {scores} " + " ".join(f"{{{name}}}" for name in method["params"])
    twin.method = method | {"command": command, "format": "npz"}
    twin.method["takes_unknown_labels"] = study.choices["unknown"] == "taken"
    if study.choices["twin"] == "outside":
        keys["measures"], data = ["hamming_loss"], study.data()
        for split, outputs in enumerate(study.outputs(measure="hamming_loss")):
            held_out = np.zeros(data.training(split).Y.shape)
            held_out[data.training(split).is_labelled] = np.nan_to_num(outputs.train_scores)
            matrices = {name: getattr(outputs, name) for name in ("test_scores", "predictions")}
            matrices["train_scores"] = held_out
            for name, matrix in matrices.items():
                np.save(twin.folder / f"{name}-{split}.npy", matrix)
        twin.method = {
            key: method[key] for key in method.keys() & {"name", "threshold", "shrinkage"}
        }
        twin.method |= {name.removeprefix("test_"): f"{name}-{{split}}.npy" for name in matrices}
    ours, theirs = study.values(), twin.run(**keys).values()
    # A command has no predictions of its own, and one inner fold leaves rows without scores.
    same_cuts = study.choices["threshold"] != "own" and study.choices["split"] != "stratified"
    # Outside scores have one seed.
    same_cuts &= (study.choices["twin"], study.choices["seeds"]) != ("outside", "two")
    for measure in keys["measures"] if same_cuts else set(keys["measures"]) - {"hamming_loss"}:
        assert_series_equal(theirs[:, measure], ours[:, measure])


def a_run_after_one_with_another_choice_equals_one_in_an_empty_folder(study):
    number = STUDIES.index(study.choices)
    feature = list(FEATURES)[number % len(FEATURES)]
    other = next(choice for choice in FEATURES[feature] if choice != study.choices[feature])
    folder = (
        Tiny(study.folder / "used", study.choices | {feature: other}).run(seed=number % 2).folder
    )
    assert_series_equal(Tiny(folder, study.choices).run(sweep=None).values(), study.values())


CHECKS = [
    splits_are_even_distinct_and_keep_groups,
    training_labels_are_the_true_ones_or_weak_ones_of_the_same_name,
    steps_that_change_nothing_move_no_value,
    setting_unknown_cells_to_zero_is_like_not_taking_them,
    the_shared_threshold_is_the_best_on_known_cells_and_is_measured_on_them,
    a_point_of_a_sweep_is_the_study_at_that_value,
    the_reference_is_the_method_on_true_labels_and_is_not_ranked,
    coin_flips_cannot_be_learned,
    neither_test_labels_nor_the_order_of_columns_move_an_output,
    a_command_outside_scores_and_reuse_give_the_same_values,
    a_run_after_one_with_another_choice_equals_one_in_an_empty_folder,
]


def with_step(method, name, step):
    step = {"estimator": f"own.py:{step}"}
    if "preprocessing_grid" in method:
        grid = [[*steps, step] for steps in method["preprocessing_grid"]]
        return method | {"name": name, "preprocessing_grid": grid}
    return method | {
        "name": name,
        "preprocessing": [*method.get("preprocessing", ["max_abs"]), step],
    }


@pytest.mark.parametrize(
    "number", range(len(STUDIES)), ids=lambda at: "-".join(STUDIES[at].values())
)
def test_what_must_hold_in_every_study(tmp_path, number, subtests):
    study = Tiny(tmp_path, STUDIES[number])
    # Without steps, as these are fitted on the rows that a method gets.
    plain = {"preprocessing": [], "out_of_fold": False}
    if study.choices["data"] != "dense":
        hashing = "sklearn.feature_extraction.text.HashingVectorizer"
        plain["preprocessing"] = [{"estimator": hashing, "params": {"n_features": 16}}]
    study.run(
        with_step(study.method, "step", "ChangesNothing"),
        with_step(study.method, "resampler", "ResamplesNothing"),
        study.method | {"name": "clean", "true_labels": True},
        plain | {"name": "zero", "estimator": "own.py:SetsUnknownToZero"},
        plain | {"name": "blind", "estimator": "own.py:Kernel"},
    )
    for check in CHECKS:
        with subtests.test(check.__name__):
            check(study)


def keys_in(value):
    for key, item in value.items() if isinstance(value, dict) else ():
        yield from (key, *keys_in(item))


def test_every_key_of_the_config_is_in_the_table_or_harmless():
    parts = [
        part
        for choices in FEATURES.values()
        for parts in choices.values()
        for part in parts.values()
    ]
    covered = SET_BY_CHECKS.union(*map(keys_in, parts), *HARMLESS.values())
    for keys in (
        StudyConfig,
        Splits,
        TrainingLabels,
        Sweep,
        DatasetEntry,
        MethodEntry,
        MeasureEntry,
    ):
        assert set(keys.model_fields) <= covered
