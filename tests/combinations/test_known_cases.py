"""Small studies in which two features once met in a wrong number."""

import numpy as np
import pandas as pd
import pytest
from combinations.features import FEATURES
from combinations.tiny import Tiny

PLAIN = {feature: next(iter(choices)) for feature, choices in FEATURES.items()}


def test_repeated_folds_of_a_few_groups_of_distinct_sizes_differ(tmp_path):
    study = Tiny(tmp_path, PLAIN)
    sites = np.repeat(np.arange(8), [8, 10, 12, 14, 16, 18, 20, 22])
    study = Tiny(tmp_path, PLAIN, study.table.assign(site=sites))
    splits = {"kind": "kfold", "folds": 3, "repeats": 10, "groups": "site"}
    data = study.run(splits=splits, until="split").data()
    tests = {frozenset(data.test(split).rows) for split in range(30)}
    assert len(tests) >= 28 and all(abs(len(test) - 40) < 15 for test in tests)


def test_a_share_of_training_rows_is_a_share_of_those_that_were_not_dropped(tmp_path):
    study = Tiny(tmp_path, PLAIN | {"labels": "dropped_rows"})
    study.run(sweep={"parameter": "training_share", "values": [0.5, 0.8, 1]})
    rows = [study.data(name).training(0).rows for name in ("d@share-0.5", "d@share-0.8", "d")]
    assert list(map(len, rows)) == [25, 40, 50] and set(rows[0]) < set(rows[1]) < set(rows[2])


def on_emotions(folder, mirror, weak):
    study = Tiny(folder, PLAIN).run(
        datasets=["emotions"],
        mirror=str(mirror),
        splits={"kind": "kfold", "folds": 3},
        training_labels=weak,
        methods=["logistic"],
        measures=["hamming_loss", "average_precision"],
    )
    return study.values("logistic").groupby("measure").mean()


def test_thresholds_and_tuning_do_not_take_unknown_cells_for_negatives(tmp_path, mirror):
    # Predicting nothing has 0.311.
    values = on_emotions(tmp_path, mirror, {"kind": "unknown", "rate": 0.5})
    assert values["hamming_loss"] == pytest.approx(0.21, abs=0.02)


def test_logistic_learns_from_single_positives_and_says_what_it_assumes(tmp_path, mirror):
    # The labels' frequencies alone have 0.574.
    values = on_emotions(tmp_path, mirror, {"kind": "single_positive"})
    assert values["average_precision"] == pytest.approx(0.78, abs=0.02)
    warnings = pd.read_csv(tmp_path / "reports/study/data/fits.csv")["warnings"]
    assert warnings.str.contains("No negative label is known").all()
