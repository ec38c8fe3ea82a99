"""Several fits on each split."""

import numpy as np
import pandas as pd
import pytest
from combinations.test_known_cases import PLAIN
from combinations.tiny import Tiny
from sklearn.metrics import roc_auc_score

from limo.study.study import load_study

KEYS = {"measures": ["macro_auc"], "methods": [{"name": "limo", "seeds": 3}, "ml-knn"]}


def test_a_split_has_one_value_and_the_report_gives_the_spread_of_its_seeds(tmp_path):
    study = Tiny(tmp_path, PLAIN).run(**KEYS, until="tables")
    values = np.array(
        [
            [
                roc_auc_score(study.data().test(split).Y, np.load(file)[f"{split}/0/test_scores"])
                for file in tmp_path.glob("results/study/scores/d/limo/*.npz")
            ]
            for split in range(2)
        ]
    )
    assert values.shape == (2, 3) and values.std(axis=1).all()
    np.testing.assert_allclose(study.values("limo"), values.mean(axis=1))
    tables = tmp_path / "reports/study/tables"
    (spread,) = pd.read_csv(tables / "seeds_d.csv")["seed_std"]
    assert spread == pytest.approx(values.var(axis=1, ddof=1).mean() ** 0.5)
    assert (
        "For limo, each split's value is the mean over 3" in (tables / "dataset_d.md").read_text()
    )


def test_more_seeds_keep_the_first_fits_and_are_not_reused_from_fewer(tmp_path):
    first = Tiny(tmp_path / "one", PLAIN).run(measures=["macro_auc"], methods=["limo", "ml-knn"])
    more = Tiny(tmp_path / "three", PLAIN).run(**KEYS, reuse="../one/reports/study")
    assert not more.outputs("ml-knn")
    np.testing.assert_array_equal(*(each.outputs("limo")[1].test_scores for each in (first, more)))


def test_a_fixed_random_state_is_refused():
    fixed = {"name": "limo", "params": {"random_state": 0}}
    with pytest.raises(ValueError, match="'limo': its random_state is fixed at 0"):
        load_study({"seeds": 2, "methods": [fixed]}, [], check=True)
    study = load_study({"seeds": 2, "methods": [fixed | {"seeds": 1}, "br-tuned"]}, [], check=True)
    assert [method.seeds for method in study.config.methods] == [1, 2]
