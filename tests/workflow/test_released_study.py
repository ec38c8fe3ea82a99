"""Studies that limo 0.1.0 (commit 266f52e) and 0.2.0 (20816b7) finished. Never rewrite them."""

import json
import shutil
from pathlib import Path

import pytest
from studies import change, jobs, outdated, result_tables, run, trained, write_data

from limo._csv import read_csv
from limo.cli import main
from limo.report.writing import write_pages

FINISHED = Path(__file__).with_name("finished-by-0.1.0")
pytestmark = [pytest.mark.xdist_group("released"), pytest.mark.slow]


@pytest.fixture
def old(tmp_path):
    folder = shutil.copytree(FINISHED, tmp_path / "old")
    change(folder, splits={"repeats": 2, "group_duplicates": False})
    return folder


def test_it_reruns_to_the_same_numbers(old):
    printed = run(old / "study.yaml", "rank")
    assert len(trained(printed)) == 4
    assert result_tables(old) == result_tables(FINISHED)


def test_its_scores_are_reported_without_retraining(old):
    run(old / "study.yaml", "rank", "--touch")
    assert not trained(run(old / "study.yaml", "rank"))
    assert result_tables(old) == result_tables(FINISHED)
    report = old / "reports/study"
    # A new fit would have another time.
    fits = "reports/study/data/fits.csv"
    assert read_csv(old / fits)["fit_seconds"].equals(read_csv(FINISHED / fits)["fit_seconds"])
    (report / "figures").mkdir()
    write_pages(report)
    (made_by,) = json.loads((report / "provenance.json").read_text())["scores_made_by"]["br"]
    assert (made_by["limo"], made_by["commit"][:7]) == ("0.1.0", "266f52e")
    assert "mine and tuned were made by: limo 0.1.0" in (report / "README.md").read_text()
    assert outdated(old) == []
    (old / "own.py").write_text((old / "own.py").read_text().replace("1.0", "2.0"))
    assert [key.wildcards[1] for key in outdated(old) if key.rule == "train"] == ["mine"]


@pytest.mark.parametrize(
    ("edit", "kept"),
    [
        (lambda at: write_data(at / "toy.csv", 5), set()),
        (lambda at: change(at, seed=1), set()),
        (lambda at: change(at, methods=["br", {"name": "limo", "params": {"epochs": 2}}]), {"br"}),
    ],
)
def test_scores_of_other_data_or_settings_are_not_accepted(old, edit, kept):
    edit(old)
    run(old / "study.yaml", "rank", "--touch")
    assert {"br", "limo"} - {
        key.wildcards[1] for key in outdated(old) if key.rule == "train"
    } == kept


def test_a_study_of_0_2_0_is_kept_by_touch_and_loses_no_file(tmp_path):
    finished = FINISHED.with_name("finished-by-0.2.0")
    old = shutil.copytree(finished, tmp_path / "old")
    assert len(trained(run(old / "study.yaml", "rank", "--dry-run"))) == 3
    run(old / "study.yaml", "rank", "--touch")
    assert jobs(run(old / "study.yaml", "rank")) == {"evaluate": 1, "collect": 1, "rank": 1}
    assert result_tables(old) == result_tables(finished) and outdated(old) == []
    report = old / "reports/study"
    assert "the scores of tuned" in str(
        json.loads((report / "provenance.json").read_text())["accepted"]
    )
    kept = (report / "before-upgrade/provenance.json").read_bytes()
    assert kept == (finished / "reports/study/provenance.json").read_bytes()


@pytest.mark.parametrize("version", ["0.1.0", "0.2.0"])
def test_its_report_folder_is_rebuilt_to_the_same_tables(tmp_path, version):
    finished = FINISHED.with_name(f"finished-by-{version}")
    options = ["--output", str(tmp_path / "reports/study"), "--tables-only"]
    assert main(["report", str(finished / "reports/study"), *options]) == 0
    assert result_tables(tmp_path) == result_tables(finished)
