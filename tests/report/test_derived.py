"""Normalised coverage, from a folder that has only coverage."""

import contextlib
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml
from report.made_up_study import write_mixed_study
from sklearn.metrics import coverage_error

from limo._csv import read_csv, write_csv
from limo.cli import main
from limo.measures import evaluate
from limo.report.results.folder import StudyFolder
from limo.store.tables import read_table
from limo.study.jobs.report_tasks import ReuseResults
from limo.study.paths import shipped_report
from limo.study.stages.reuse import _taken
from limo.study.study import load_study

KEY = "coverage_normalised"


def test_it_is_scikit_learns_coverage_less_one_over_the_labels():
    rng = np.random.default_rng(0)
    Y, scores = rng.random((30, 7)) < 0.3, rng.integers(4, size=(30, 7))
    Y[:, 0] = True
    expected = (coverage_error(Y, scores) - 1) / 7
    assert evaluate(Y, scores, measures=[KEY])[KEY] == pytest.approx(expected)


def report(source, output, *measures):
    options = ["--output", str(output), "--tables-only", "--measures", *measures]
    return main(["report", str(source), *options])


@pytest.mark.parametrize("measures", [[KEY], ["macro_f1", "coverage", KEY]])
def test_a_report_divides_by_each_datasets_labels(tmp_path, measures):
    source = write_mixed_study(tmp_path / "study", ("birds", "scene"), ("macro_f1", "coverage"))
    facts = source / "data/datasets.csv"
    write_csv(facts, read_csv(facts).assign(labels=[19, 6]))
    assert report(source, tmp_path / "out", *measures) == 0
    assert StudyFolder(tmp_path / "out").measures == measures
    for name, column in (
        ("results.csv", "value"),
        ("data/validation.csv", "value"),
        ("data/tuning.csv", "validation_value"),
    ):
        stored = read_csv(source / name).query("measure == 'coverage'").reset_index(drop=True)
        values = stored[column] / np.where(stored["dataset"] == "birds", 19, 6)
        found = read_csv(tmp_path / "out" / name).query("measure == @KEY").reset_index(drop=True)
        assert len(found)
        expected = stored.assign(measure=KEY, **{column: values})
        pd.testing.assert_frame_equal(found, expected, check_exact=True)


def test_without_coverage_it_is_refused(tmp_path, capsys):
    assert report(write_mixed_study(tmp_path / "study"), tmp_path / "out", KEY) != 0
    assert KEY in capsys.readouterr().err


def test_the_field_study_is_reused_for_it_with_the_choices_for_coverage(tmp_path):
    config = {"reuse": "field", "methods": ["logistic"], "datasets": ["flags"], "measures": [KEY]}
    (tmp_path / "study.yaml").write_text(yaml.safe_dump(config))
    with contextlib.chdir(tmp_path):
        reuse = load_study(config, [Path("study.yaml")], check=False).reuse
    assert (reuse.methods, reuse.refusals) == (["logistic"], [])
    field = shipped_report("field")
    files = {"tables": {}, "splits": {"flags": tmp_path}, "evaluation": tmp_path, "report": field}
    task = ReuseResults(**files, methods=["logistic"], measures=[KEY])
    stored = read_table(field, "data/tuning.csv")
    stored = stored.query("dataset == 'flags' and method == 'logistic' and measure == 'coverage'")
    taken = _taken(task, "tuning")
    assert list(taken["candidate"]) == list(stored["candidate"])
    # Validation values are stored with six digits.
    expected = list(stored["validation_value"] / 7)
    assert list(taken["validation_value"]) == pytest.approx(expected, rel=1e-5)
    assert list(_taken(task, "results")["measure"]) == [KEY] * 5
