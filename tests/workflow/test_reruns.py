import os
import re
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
import yaml
from studies import (
    OWN_MODEL,
    change,
    dataset,
    jobs,
    outdated,
    result_tables,
    run,
    trained,
    write_data,
)

from limo._csv import read_csv
from limo.study.jobs.identity import code

pytestmark = pytest.mark.xdist_group("workflow")
METHODS = ["limo", {"name": "mine", "estimator": "own.py:LeastSquares"}]


def would_run(folder, **process):
    return run(folder / "study.yaml", "rank", "--dry-run", **process)


def retrained(folder):
    return {key.wildcards[:2] for key in outdated(folder) if key.rule == "train"}


def test_results_hold_every_cell_with_its_rule(finished):
    results = read_csv(finished / "reports/study/results.csv")
    assert len(results) == 2 * 2 * 11 and results.value.notna().all()
    rules = results.groupby(["method", "measure"]).threshold.first()
    assert (rules["limo", "hamming_loss"], rules["limo", "macro_f1"]) == (
        "per_instance",
        "per_label",
    )
    assert (rules["mine", "micro_f1"], rules["mine", "coverage"]) == ("own", "none")


def test_a_copy_with_new_dates_and_no_records_of_snakemakes_runs_nothing(copy):
    shutil.rmtree(copy / ".snakemake")
    for age, path in enumerate(sorted(copy.rglob("*"))):
        os.utime(path, (10**9 - age, 10**9 - age))
    printed = run(copy / "study.yaml", "rank")
    assert "Nothing to be done" in printed
    assert re.search(r"Leading methods.*\n +1\.\d\d  (limo|mine)\n", printed)
    assert f"Results: {copy}/reports/study" in printed


def test_adding_a_method_and_a_dataset_runs_only_what_is_new(copy):
    methods = yaml.safe_load((copy / "study.yaml").read_text())["methods"]
    change(copy, methods=[*methods, "gfm"], datasets=[dataset(), dataset("more")])
    printed = would_run(copy)
    assert trained(printed) == {("toy", "gfm"), ("more", "gfm"), ("more", "limo"), ("more", "mine")}
    assert (jobs(printed)["prepare"], jobs(printed)["evaluate"]) == (1, 2)


@pytest.mark.slow
def test_a_new_value_of_a_sweep_trains_only_that_value(copy):
    change(copy, sweep={"parameter": "ridge", "values": [2, 3], "methods": ["mine"]})
    run(copy / "study.yaml", "collect")
    change(copy, sweep={"parameter": "ridge", "values": [2, 3, 4], "methods": ["mine"]})
    assert trained(would_run(copy)) == {("toy", "mine@4")}


def test_a_new_threshold_retrains_nothing(copy):
    change(
        copy,
        methods=[{"name": "mine", "estimator": "own.py:LeastSquares", "threshold": "per_label"}],
    )
    assert jobs(would_run(copy)) == {"evaluate": 1, "collect": 1, "rank": 1}


def test_new_measures_and_labels_retrain_nothing(copy):
    change(copy, methods=[{"name": "limo", "label": "LIMO"}, METHODS[1]])
    assert [key.rule for key in outdated(copy)] == ["collect", "rank"]
    change(copy, measures=["jaccard", "psp_at_3"], zero_division=1)
    assert [key.rule for key in outdated(copy)] == ["evaluate", "collect", "rank"]


def test_data_replaced_by_an_older_file_is_noticed(copy):
    write_data(copy / "toy.csv", seed=9)
    os.utime(copy / "toy.csv", (0, 0))
    assert len(retrained(copy)) == 2


def test_editing_the_users_file_retrains_that_method_alone_and_a_comment_nothing(copy):
    (copy / "own.py").write_text(f'''"""A docstring."""\n# A comment.\n{OWN_MODEL}''')
    assert outdated(copy) == []
    (copy / "own.py").write_text(OWN_MODEL.replace("ridge=1.0", "ridge=2.0"))
    assert retrained(copy) == {("toy", "mine")}
    printed = would_run(copy)
    assert "Out of date, as own.py changed: train toy mine 0-1" in printed
    assert "Forced" not in printed


@pytest.mark.slow
def test_a_forced_file_is_made_again_and_a_plain_run_then_follows_it(copy):
    scores = copy / "results/study/scores/toy/mine/0-1.npz"
    before = scores.read_bytes()
    assert jobs(run(copy / "study.yaml", str(scores.relative_to(copy)), "--force")) == {"train": 1}
    # The fit times in it differ.
    assert scores.read_bytes() != before
    assert jobs(run(copy / "study.yaml", "rank")) == {"evaluate": 1, "collect": 1, "rank": 1}


@pytest.mark.parametrize(
    ("file", "expected", "evaluated"),
    [
        ("solvers/sgd.py", {("toy", "limo")}, True),
        ("preprocessing/pipeline.py", {("toy", "limo"), ("toy", "mine")}, True),
        ("measures/records.py", {("toy", "limo")}, True),
        ("measures/ranking.py", set(), True),
        ("report/writing.py", set(), False),
        ("cli/job.py", set(), False),
        ("cli/__init__.py", set(), False),
        ("__init__.py", set(), False),
        ("store/written.py", set(), False),
        ("models/gfm.py", set(), False),
    ],
)
def test_editing_the_package_reruns_only_what_ran_the_edit(
    copy, tmp_path, monkeypatch, file, expected, evaluated
):
    package = shutil.copytree(code.PACKAGE, tmp_path / "limo")
    (package / file).write_text((package / file).read_text() + "\nEDITED = True\n")
    monkeypatch.setattr(code, "PACKAGE", package)
    assert retrained(copy) == expected
    assert any(key.rule == "evaluate" for key in outdated(copy)) == evaluated


@pytest.mark.slow
def test_two_studies_at_once_on_one_core_each_give_the_same_tables(fresh, finished):
    shutil.copy(fresh / "study.yaml", fresh / "other one.yaml")
    with ThreadPoolExecutor() as pool:
        names = ["study", "other one"]
        list(pool.map(lambda name: run(fresh / f"{name}.yaml", "rank", "--cores", "1"), names))
    assert result_tables(fresh) == result_tables(fresh, "other one") == result_tables(finished)
