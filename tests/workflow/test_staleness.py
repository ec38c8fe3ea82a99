"""Ways in which an old number could pass for a current one."""

import os
import random
import shutil
import signal
import subprocess
import sys
import time

import pandas as pd
import pytest
from studies import LIMO, change, files_of, result_tables, run, trained, write_data, write_study

from limo._csv import read_csv
from limo.cli import main

pytestmark = [pytest.mark.xdist_group("staleness"), pytest.mark.slow]

CENTROID = """
from helper import SIGN


class Centroid:
    def fit(self, X, Y):
        self.centroids_ = (X.T @ Y) / (Y.sum(axis=0) + 1)
        return self

    def decision_function(self, X):
        return SIGN * (X @ self.centroids_)

    def predict(self, X):
        return self.decision_function(X) > 0
"""
# Every stage in turn, in one process and with no check of what is up to date.
FROM_SCRATCH = """
from importlib import import_module
from pathlib import Path
from limo.study.jobs.plan import plan_jobs
from limo.study.study import load_study
from limo.study.config.yaml_file import read_yaml

config = Path("study.yaml")
for key, task in plan_jobs(load_study(read_yaml(config), [config], check=False)).items():
    stage = import_module(f"limo.study.stages.{key.rule}")
    stage.run(task)
    if key.rule == "rank":
        break
"""
OUTPUTS = shutil.ignore_patterns("results", "reports", ".snakemake", "__pycache__")


def set_sign(folder, sign):
    """An edit that keeps the file's size and date, which fools Python's cached bytecode."""
    (folder / "helper.py").write_text(f"SIGN = {sign:+}\n")
    os.utime(folder / "helper.py", (10**9, 10**9))


def macro_auc(folder, **process):
    run(folder / "study.yaml", "collect", **process)
    return stored_macro_auc(folder)


def stored_macro_auc(folder):
    results = read_csv(folder / "reports/study/results.csv")
    return results.loc[results["measure"] == "macro_auc", "value"].item()


@pytest.fixture(scope="module")
def reported(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reported")
    methods = [{"name": "mine", "estimator": "mine.py:Centroid"}]
    write_study(folder, methods=methods, splits={"repeats": 1})
    (folder / "mine.py").write_text(CENTROID)
    set_sign(folder, 1)
    run(folder / "study.yaml")
    assert stored_macro_auc(folder) > 0.8
    return folder


@pytest.fixture
def study(reported, tmp_path):
    return shutil.copytree(reported, tmp_path / "study")


def test_a_report_without_limo_has_no_word_of_the_paper(reported):
    report = reported / "reports/study"
    assert not (report / "claims.csv").exists()
    for path in [report / "README.md", *report.glob("tables/*")]:
        text = path.read_text(encoding="utf-8")
        words = ("Margin", "margin", "LIMO", "paper", "authors", "Zhou", "theory")
        assert [word for word in words if word in text] == [], path.name


def test_an_edit_after_a_run_in_a_copy_without_snakemakes_records(study):
    before = stored_macro_auc(study)
    shutil.rmtree(study / ".snakemake")
    assert macro_auc(study) == before
    set_sign(study, -1)
    change(study, seed=7)
    assert macro_auc(study) < 0.3


def test_an_edit_to_a_module_on_pythonpath(study, tmp_path):
    before, environment = (
        stored_macro_auc(study),
        os.environ | {"PYTHONPATH": f"{tmp_path}:{os.environ.get('PYTHONPATH', '')}"},
    )
    shutil.move(study / "helper.py", tmp_path)
    assert macro_auc(study, env=environment) == before
    set_sign(tmp_path, -1)
    assert macro_auc(study, env=environment) == pytest.approx(1 - before)


def test_an_edit_to_a_file_that_the_method_opens(study):
    before = stored_macro_auc(study)
    (study / "helper.py").write_text("SIGN = int(open(__file__[:-9] + 'sign.txt').read())")
    (study / "sign.txt").write_text("1")
    assert macro_auc(study) == before
    (study / "sign.txt").write_text("-1")
    assert macro_auc(study) == pytest.approx(1 - before)


def test_a_commands_helper_and_an_estimators_variable_flip_the_result(tmp_path):
    script = """
import sys, numpy as np, helper
train, test = map(np.load, sys.argv[1:3])
np.savez(sys.argv[3], helper.SIGN * test["X"] @ (train["X"].T @ (train["Y"] - 0.5)))
open("last-call.txt", "w").write(sys.argv[3])
"""
    command = f"{sys.executable} theirs.py {{train}} {{test}} {{scores}}"
    methods = [
        {"name": "theirs", "command": command, "format": "npz"},
        {"name": "mine", "estimator": "mine.py:Centroid"},
    ]
    config = write_study(tmp_path, methods=methods, splits={"repeats": 2, "per_job": 1})
    (tmp_path / "theirs.py").write_text(script)
    from_variable = "import os\nSIGN = int(os.environ.get('MY_SIGN', 1))"
    (tmp_path / "mine.py").write_text(CENTROID.replace("from helper import SIGN", from_variable))
    (tmp_path / "helper.py").write_text("SIGN = 1")

    def values(**process):
        run(config, "collect", **process)
        results = read_csv(tmp_path / "reports/study/results.csv")
        return results.query("measure == 'macro_auc'")["value"].to_numpy()

    before = values()
    assert before.min() > 0.7 and "Nothing to be done" in run(config, "collect")
    (tmp_path / "helper.py").write_text("SIGN = -1")
    assert values(env=os.environ | {"MY_SIGN": "-1"}) == pytest.approx(1 - before)


def install_helper(site, version, sign):
    shutil.rmtree(site, ignore_errors=True)
    (about := site / f"the_helper-{version}.dist-info").mkdir(parents=True)
    (about / "METADATA").write_text(f"Name: the-helper\nVersion: {version}\n")
    (about / "RECORD").write_text("helper.py,,\n")
    set_sign(site, sign)


def test_an_upgraded_package_reruns_unless_touch_accepts_the_old_results(study, tmp_path):
    before, site = stored_macro_auc(study), tmp_path / "site-packages"
    environment = os.environ | {"PYTHONPATH": f"{site}:{os.environ.get('PYTHONPATH', '')}"}
    (study / "helper.py").unlink()
    shutil.rmtree(study / "results/study/scores")
    install_helper(site, "1.0", 1)
    assert macro_auc(study, env=environment) == before

    install_helper(site, "2.0", -1)
    run(study / "study.yaml", "--touch", env=environment)
    assert not trained(run(study / "study.yaml", env=environment))
    assert stored_macro_auc(study) == before
    said = "accepted with --touch, and not made again, after the-helper changed from 1.0 to 2.0"
    assert said in (study / "reports/study/README.md").read_text()

    install_helper(site, "3.0", -1)
    assert macro_auc(study, env=environment) == pytest.approx(1 - before)
    assert "accepted" not in (study / "reports/study/provenance.json").read_text()


def test_a_module_that_accepted_code_newly_imports_is_watched(study):
    before = stored_macro_auc(study)
    (study / "helper.py").write_text("from constants import SIGN")
    (study / "constants.py").write_text("SIGN = 1")
    assert "1 older results accepted" in run(study / "study.yaml", "collect", "--touch")
    (study / "constants.py").write_text("SIGN = -1")
    assert macro_auc(study) == pytest.approx(1 - before)


def test_touch_accepts_no_new_seed(study):
    change(study, seed=5)
    run(study / "study.yaml", "--touch")
    assert ("toy", "mine") in trained(run(study / "study.yaml", "--dry-run"))


def test_the_users_own_files_outlive_a_new_report(study):
    names = ["study/figures/mine.pdf", "study/tables/mine.tex", "published/study/NOTES.md"]
    own = [study / "reports" / name for name in [*names, "study/README.md"]]
    for path in own:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("mine")
    set_sign(study, -1)
    assert "reports/study/README.md (edited)" in run(
        study / "study.yaml", "publish", succeeds=False
    )
    own.pop().rename(study / "README.md")
    run(study / "study.yaml", "publish")
    assert [path.read_text() for path in own] == ["mine"] * 3
    assert stored_macro_auc(study) < 0.3
    assert not list(study.glob("reports/published/study/*/mine.*"))


@pytest.mark.parametrize("has_hashes", [True, False])
@pytest.mark.parametrize(
    "edit", [lambda text: text.replace(",0.", ",0.1", 1), lambda text: text[: text.rindex("toy")]]
)
def test_an_edited_or_cut_table_is_not_reported_again(study, tmp_path, capsys, has_hashes, edit):
    results = study / "reports/study/results.csv"
    results.write_text(edit(results.read_text()))
    if not has_hashes:
        shutil.rmtree(results.parent / ".written")
    assert main(["report", str(results.parent), "--output", str(tmp_path / "out")]) == 2
    assert "edited or cut short" in capsys.readouterr().err


def test_new_data_that_was_only_split_before_a_copy(study, tmp_path):
    table = pd.read_csv(study / "toy.csv")
    table.assign(**dict.fromkeys(table.filter(like="x"), 0)).to_csv(study / "toy.csv", index=False)
    run(study / "study.yaml", "--until", "split")
    subprocess.run(["cp", "-r", study, tmp_path / "copy"], check=True)
    assert macro_auc(tmp_path / "copy") == 0.5


def test_an_edit_during_a_run_that_is_undone_after_it(study):
    before = stored_macro_auc(study)
    shutil.rmtree(study / "results")
    process = subprocess.Popen([*LIMO, "run", study / "study.yaml", "collect"])
    while not (study / "results/study/logs").exists():
        assert process.poll() is None
        time.sleep(0.01)
    set_sign(study, -1)
    assert process.wait() == 0 and stored_macro_auc(study) == pytest.approx(1 - before)
    set_sign(study, 1)
    assert macro_auc(study) == before


def test_new_tables_never_stand_beside_an_old_page(study):
    set_sign(study, -1)
    printed = run(study / "study.yaml", "tables")
    left = {path.name for path in (study / "reports/study").iterdir()}
    assert "tables" in left and not left & {"report.html", "README.md", "figures"}
    assert "report.html" not in printed


def test_a_dry_run_with_other_settings_changes_no_result_and_leaves_no_trace(study):
    shutil.rmtree(study / ".snakemake")
    before = files_of(study)
    printed = run(study / "study.yaml", "--dry-run", "--config", "seed=3")
    assert "rule train" in printed and "as the setting seed changed: split toy" in printed
    assert files_of(study) == before
    assert "Nothing to be done" in run(study / "study.yaml")


def interrupt(folder, rng):
    command = [*LIMO, "run", folder / "study.yaml", "rank"]
    process = subprocess.Popen(command, stderr=subprocess.PIPE, start_new_session=True)
    for _ in range(rng.randint(1, 3)):
        process.stderr.readline()
    time.sleep(rng.random())
    os.killpg(process.pid, rng.choice([signal.SIGINT, signal.SIGKILL]))
    process.communicate()
    shutil.rmtree(folder / ".snakemake/locks", ignore_errors=True)


def edit(folder, rng):
    mine = {"name": "mine", "estimator": "mine.py:Centroid"}
    others = [[], [mine | {"name": "other", "preprocessing": []}]]
    stored = sorted(folder.glob("results/**/[!.]*.npz")) + sorted(folder.glob("reports/*/*.csv"))
    rng.choice(
        [
            lambda: set_sign(folder, rng.choice([1, -1, 2])),
            lambda: write_data(folder / "toy.csv", rng.randrange(3)),
            lambda: change(folder, seed=rng.randrange(3)),
            lambda: change(folder, splits={"repeats": 2, "per_job": rng.randint(1, 2)}),
            lambda: change(folder, methods=[mine | {"threshold": "global"}, *rng.choice(others)]),
            lambda: rng.choice(stored).unlink(),
        ]
    )()


@pytest.mark.parametrize("seed", range(int(os.environ.get("LIMO_RANDOM_RUNS", 1))))
def test_after_random_edits_copies_and_interruptions_the_tables_are_as_from_scratch(
    study, tmp_path, seed
):
    rng, folder = random.Random(seed), study
    for step in range(2):
        edit(folder, rng)
        interrupt(folder, rng)
        if rng.random() < 0.7:
            without = shutil.ignore_patterns(*rng.choice([[], [".snakemake"]]))
            how = rng.choice([shutil.copy, shutil.copy2])
            folder = shutil.copytree(
                folder, tmp_path / str(step), ignore=without, copy_function=how
            )
        edit(folder, rng)
        run(folder / "study.yaml", "rank")
        scratch = shutil.copytree(folder, tmp_path / f"scratch {step}", ignore=OUTPUTS)
        subprocess.run([sys.executable, "-c", FROM_SCRATCH], cwd=scratch, check=True)
        assert result_tables(folder) == result_tables(scratch)
