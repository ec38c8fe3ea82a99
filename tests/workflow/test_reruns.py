import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import yaml
from studies import OWN_MODEL, dataset, jobs, result_tables, run, trained, write_data, write_study

import limo
from limo._csv import read_csv

pytestmark = pytest.mark.xdist_group("workflow")


def would_run(folder, **process):
    return run(folder / "study.yaml", "rank", "--dry-run", **process)


def change(folder, **keys):
    write_study(folder, **yaml.safe_load((folder / "study.yaml").read_text()) | keys)


def test_results_hold_every_cell_with_its_rule(finished):
    results = read_csv(finished / "reports/study/results.csv")
    assert len(results) == 2 * 2 * 11 and results.value.notna().all()
    rules = results.groupby(["method", "measure"]).threshold.first()
    assert (rules["limo", "hamming_loss"], rules["limo", "macro_f1"]) == (
        "per_instance",
        "per_label",
    )
    assert (rules["mine", "micro_f1"], rules["mine", "coverage"]) == ("own", "none")


def test_a_second_run_does_nothing(copy):
    assert "Nothing to be done" in run(copy / "study.yaml", "rank")


def test_adding_a_method_and_a_dataset_runs_only_what_is_new(copy):
    methods = yaml.safe_load((copy / "study.yaml").read_text())["methods"]
    change(copy, methods=[*methods, "gfm"], datasets=[dataset(), dataset("more")])
    printed = would_run(copy)
    assert trained(printed) == {("toy", "gfm"), ("more", "gfm"), ("more", "limo"), ("more", "mine")}
    assert (jobs(printed)["prepare"], jobs(printed)["evaluate"]) == (1, 4)


def test_a_new_threshold_retrains_nothing(copy):
    change(copy, methods=[{"name": "limo", "threshold": "per_label"}])
    assert jobs(would_run(copy)) == {"evaluate": 1, "collect": 1, "rank": 1}


def test_data_replaced_by_an_older_file_is_noticed(copy):
    write_data(copy / "toy.csv", seed=9)
    os.utime(copy / "toy.csv", (0, 0))
    assert len(trained(would_run(copy))) == 2


def test_without_snakemakes_records_an_edit_still_reruns_just_its_method(copy):
    shutil.rmtree(copy / ".snakemake")
    (copy / "own.py").write_text(OWN_MODEL.replace("ridge=1.0", "ridge=2.0"))
    printed = would_run(copy)
    assert (trained(printed), jobs(printed)["evaluate"]) == ({("toy", "mine")}, 1)


def test_editing_the_users_file_retrains_that_method_alone(copy):
    (copy / "own.py").write_text(OWN_MODEL.replace("ridge=1.0", "ridge=2.0"))
    assert trained(would_run(copy)) == {("toy", "mine")}


@pytest.mark.parametrize(
    ("files", "retrained", "evaluations"),
    [
        (["solvers/sgd.py"], {("toy", "limo")}, 1),
        (
            ["measures/ranking.py", "measures/records.py", "report/pages.py", "models/gfm.py"],
            set(),
            2,
        ),
    ],
)
def test_editing_the_package_reruns_only_what_uses_the_edit(
    copy, tmp_path, files, retrained, evaluations
):
    checkout = Path(limo.__file__).parents[2]
    package = shutil.copytree(checkout / "src/limo", tmp_path / "src/limo")
    for name in ("Snakefile", "workflow"):
        (tmp_path / name).symlink_to(checkout / name)
    for file in files:
        (package / file).write_text((package / file).read_text() + "\nEDITED = True\n")
    printed = would_run(copy, env=os.environ | {"PYTHONPATH": str(package.parent)})
    assert (trained(printed), jobs(printed)["evaluate"]) == (retrained, evaluations)


def test_two_studies_at_once_on_one_core_each_give_the_same_tables(fresh, finished):
    shutil.copy(fresh / "study.yaml", fresh / "other one.yaml")
    with ThreadPoolExecutor() as pool:
        names = ["study", "other one"]
        list(pool.map(lambda name: run(fresh / f"{name}.yaml", "rank", "--cores", "1"), names))
    assert result_tables(fresh) == result_tables(fresh, "other one") == result_tables(finished)
