"""The published field study, which comes with limo and must match its code."""

import contextlib
import re
from pathlib import Path

import pytest
import yaml
from studies import run_here, trained

from limo._csv import read_csv
from limo.cli.init import _template
from limo.measures import MEASURES
from limo.report.results.folder import StudyFolder
from limo.study.config.yaml_file import read_yaml
from limo.study.paths import shipped_report
from limo.study.study import load_study
from limo.training.entry import is_builtin

FIELD = shipped_report("field")
CONFIG = read_yaml(Path(__file__).parents[2] / "config/field.yaml")
METHODS = CONFIG["methods"]
NAMES = [entry if isinstance(entry, str) else entry["name"] for entry in CONFIG["datasets"]]
SLOW_ON_MEDICAL = [
    *("mlp", "ecc", "boosting", "rakel", "random-forest", "lift", "llsf"),
    *("limo-tuned", "rank-svm-tuned", "auto-stack", "mean-ensemble"),
]


def planned(folder, check=False, **keys):
    config = {"reuse": "field", "methods": METHODS} | keys
    (folder / "study.yaml").write_text(yaml.safe_dump(config))
    with contextlib.chdir(folder):
        return load_study(config, [Path("study.yaml")], check=check)


def test_no_cell_is_missing():
    study = StudyFolder(FIELD)
    assert (study.datasets, study.methods) == (NAMES, METHODS)
    assert (study.measures, list(study.view.rank_by)) == (CONFIG["measures"], list(MEASURES))
    for results in (study.own.runs, study.data("calibrated")):
        assert results["value"].notna().all()
        counts = (
            results.groupby(["dataset", "method", "measure"]).size().unstack(["method", "measure"])
        )
        assert counts.shape == (len(NAMES), len(METHODS) * results["measure"].nunique())
        assert counts.eq(5).all(axis=None)


def test_it_is_small_enough_for_a_repository():
    assert sum(path.stat().st_size for path in FIELD.rglob("*") if path.is_file()) < 20e6
    # GitHub shows no more of a README.
    assert (FIELD / "README.md").stat().st_size < 512_000


def test_the_quick_start_names_every_published_dataset():
    template = _template("field/study.yaml")
    assert set(re.findall(r"\w+", template)) & set(NAMES) == set(NAMES)


def test_every_method_dataset_and_measure_still_has_the_published_definition(tmp_path):
    study = planned(tmp_path)
    assert not study.reuse.refusals
    assert (study.reuse.datasets, study.reuse.methods) == (NAMES, METHODS)
    assert all(map(is_builtin, study.config.methods))


def test_a_changed_or_renamed_baseline_and_another_dataset_are_trained(tmp_path):
    methods = ["prior", {"name": "br", "params": {"C": 3}}, {"name": "knn", "base": "ml-knn"}]
    reuse = planned(tmp_path, methods=methods, datasets=["flags", "delicious"]).reuse
    assert (reuse.datasets, reuse.methods) == (["flags"], ["prior"])
    assert "settings differ: br" in " ".join(reuse.refusals)


def test_lightgbm_is_needed_only_to_train_boosting(tmp_path, monkeypatch):
    monkeypatch.setattr("limo.models.boosting.find_spec", lambda _: None)
    assert "boosting" in planned(tmp_path, check=True).reuse.methods
    for keys in ({"retrain": True}, {"datasets": ["flags", "delicious"]}):
        with pytest.raises(ValueError, match="boosting needs LightGBM"):
            planned(tmp_path, check=True, **keys)


def test_a_folder_of_the_same_name_is_written_as_a_path(tmp_path):
    (tmp_path / "field").mkdir()
    assert planned(tmp_path).reuse.methods == METHODS
    with pytest.raises(ValueError, match="field is not a report folder"):
        planned(tmp_path, reuse="./field")


@pytest.mark.parametrize(
    ("dataset", "too_slow"),
    [
        ("flags", []),
        ("medical", SLOW_ON_MEDICAL),
    ],
)
def test_training_afresh_gives_the_published_values(mirror, tmp_path, dataset, too_slow):
    """flags is dense, and medical sparse."""
    methods = [name for name in METHODS if name not in too_slow]
    config = {"reuse": "field", "methods": methods, "datasets": [dataset], "mirror": str(mirror)}
    (tmp_path / "afresh.yaml").write_text(yaml.safe_dump(config | {"retrain": True}))
    printed = run_here(tmp_path / "afresh.yaml", "rank")
    assert len(trained(printed)) == len(methods)

    published, fresh = StudyFolder(FIELD), StudyFolder(tmp_path / "reports/afresh")
    for ours, theirs in (
        (fresh.own.runs, published.own.runs),
        (fresh.data("calibrated"), published.data("calibrated")),
    ):
        both = ours.merge(theirs, on=["dataset", "method", "split", "measure"])
        assert len(both) == len(ours)
        scale = both["value_y"].where(both["measure"] == "coverage", 1)
        moves = (both["value_x"] - both["value_y"]).abs() / scale
        # On another processor a solver can stop a step later, which moves a few values.
        # Between an Intel and an AMD one, that is a quarter of those of rank-svm on medical.
        assert moves.max() < 0.05 and (moves > 1e-4).mean() <= 0.1
        assert moves.groupby(both["method"]).mean().max() < 0.002
        for key in ("method", "measure"):
            assert (moves > 1e-4).groupby(both[key]).mean().max() <= 1 / 3, key


def test_every_validation_value_is_one_that_its_measure_can_take():
    for table, column in (("tuning", "validation_value"), ("validation", "value")):
        values = StudyFolder(FIELD).data(table).query("measure != 'coverage'")[column]
        assert values.dropna().between(0, 1 + 1e-9).all()


def test_ml_knn_is_as_good_as_its_published_figures():
    published = read_csv(Path(__file__).parents[1] / "models/published.csv")
    theirs = published.query("method == 'ML-kNN'").set_index(["dataset", "measure"])["mean"]
    ours = (
        StudyFolder(FIELD).own.summary.query("method == 'ml-knn'").set_index(["dataset", "measure"])
    )
    assert len(theirs) == 8
    # They train on 66% of the rows and a fold on 80%. test_real_data.py uses their protocol.
    assert (ours["mean"][theirs.index] - theirs).abs().max() < 0.025
