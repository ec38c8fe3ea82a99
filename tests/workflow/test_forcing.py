"""A job that Snakemake starts does its work, however Snakemake is called."""

import os
import re
import shutil
import subprocess
import sys

import pytest
from studies import OWN_MODEL, jobs, macro_auc, run, write_study

import limo

pytestmark = [pytest.mark.xdist_group("forcing"), pytest.mark.slow]
# limo takes a log for no input, so only a job that does its work sees the new sign.
SIGNED = OWN_MODEL.replace("return X @", "return self.sign * X @").replace(
    "return self\n",
    "self.sign = int(subprocess.check_output(['cat', 'sign' + '.log']))\n        return self\n",
)
SNAKEMAKE = [sys.executable, "-m", "snakemake"]
STUDY = ["--snakefile", limo.snakefile(), "--configfile", "study.yaml"]
API = """
import sys
from pathlib import Path
from snakemake.api import SnakemakeApi
from snakemake.settings.types import ConfigSettings, DAGSettings, ResourceSettings
import limo

with SnakemakeApi() as api:
    workflow = api.workflow(
        ResourceSettings(cores=1),
        ConfigSettings(configfiles=[Path("study.yaml")]),
        snakefile=Path(limo.snakefile()),
    )
    workflow.dag(DAGSettings(targets={"collect"}, forceall="all" in sys.argv)).execute_workflow()
"""


def call(folder, *command, succeeds=True):
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=600)
    assert (done.returncode == 0) == succeeds, done.stderr[-4000:]
    return done.stdout + done.stderr


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("forcing")
    method = {"name": "mine", "estimator": "own.py:LeastSquares", "depends_on": ["own.py"]}
    write_study(folder, methods=[method], splits={"repeats": 1}, out_of_fold=False)
    (folder / "own.py").write_text(f"import subprocess\n{SIGNED}")
    (folder / "sign.log").write_text("1")
    run(folder / "study.yaml", "collect")
    assert macro_auc(folder) > 0.8
    return folder


@pytest.fixture
def study(original, tmp_path):
    """A finished study whose model would now give the opposite scores."""
    folder = shutil.copytree(original, tmp_path / "study")
    (folder / "sign.log").write_text("-1")
    return folder


def is_flipped(study, original):
    return macro_auc(study) == pytest.approx(1 - macro_auc(original))


def test_without_force_nothing_runs_under_any_trigger_or_python(study, tmp_path):
    shutil.rmtree(study / "results/study/settings")
    (tmp_path / "environment").symlink_to(sys.prefix)
    python = tmp_path / "environment/bin/python"
    options = ["collect", "-nc1", "--workflow-profile", "none"]
    assert "Nothing to be done" in call(study, python, *SNAKEMAKE[1:], *options, *STUDY)


@pytest.mark.parametrize("flags", ["-pFc1", "-Fj4", "-c1 -pRtrain", "-c1 --profile forcing"])
def test_grouped_flags_and_a_profile_force(study, original, flags):
    (study / "forcing").mkdir()
    (study / "forcing/config.yaml").write_text("forcerun: [train]")
    call(study, *SNAKEMAKE, "collect", *flags.split(), *STUDY)
    assert is_flipped(study, original)


def test_the_python_api_forces(study, original):
    call(study, sys.executable, "-c", API, "all")
    assert is_flipped(study, original)


def test_neither_a_scripts_own_flag_nor_plain_touch_hides_an_edit(study, original):
    (study / "own.py").write_text((study / "own.py").read_text() + "\nEDITED = True\n")
    call(study, *SNAKEMAKE, "collect", "--touch", "-c1", *STUDY)
    call(study, sys.executable, "-c", API, "-t", "4")
    assert is_flipped(study, original)


def test_a_cluster_that_clears_the_environment_forces_and_keeps_scores_on_failure(study, original):
    pytest.importorskip("snakemake_executor_plugin_cluster_generic")
    (submit := study / "submit.sh").write_text('env -i /bin/sh "$1" >>cluster.log 2>&1 &\necho $!')
    options = ["collect", "-R", "train", "-j2", "--executor", "cluster-generic"]
    options += ["--cluster-generic-submit-cmd", f"sh {submit}", "--seconds-between-status-checks=1"]
    run(study / "study.yaml", *options)
    assert is_flipped(study, original) and "rule train" in (study / "cluster.log").read_text()
    scores = study / "results/study/scores/toy/mine/0-0.npz"
    before = scores.read_bytes()
    (study / "sign.log").write_text("no number")
    assert "no number" in run(study / "study.yaml", *options, succeeds=False)
    assert scores.read_bytes() == before


def test_a_printed_command_runs_by_hand_with_no_environment(study, original):
    printed = run(study / "study.yaml", "collect", "-np", "--forcerun", "train")
    commands = re.findall(r"(\S+ -P -m limo job .*)", printed)
    assert len(commands) == 3
    for command in commands:
        subprocess.run(["/bin/sh", "-c", command], cwd=study, env={}, check=True)
    assert is_flipped(study, original) and not jobs(run(study / "study.yaml", "collect"))


def test_a_parent_workflow_changes_a_rules_files_under_sh(study, original):
    (study / "Snakefile").write_text("""
import limo
shell.executable("/bin/sh")
configfile: "study.yaml"
config["study"] = "study"
module benchmark:
    snakefile: limo.snakefile()
    config: config
use rule train from benchmark as elsewhere with:
    output: scores="elsewhere/{dataset}-{method}-{splits}.npz"
""")
    command = [*SNAKEMAKE, "elsewhere/toy-mine-0-0.npz", "-c1"]
    assert jobs(call(study, *command)) == {"elsewhere": 1}
    assert (study / "elsewhere/toy-mine-0-0.npz").is_file()
    assert "Nothing to be done" in call(study, *command)
    (study / "own.py").write_text((study / "own.py").read_text() + "\nEDITED = True\n")
    assert jobs(call(study, *command, "-n")) == {"elsewhere": 1}


def test_a_parent_workflow_gives_a_rule_another_input(study, original):
    header, *rows = (study / "toy.csv").read_text().splitlines(keepends=True)
    (study / "fewer.csv").write_text("".join([header, *rows[:40]]))
    (study / "Snakefile").write_text("""
import limo
configfile: "study.yaml"
config["study"] = "study"
module benchmark:
    snakefile: limo.snakefile()
    config: config
use rule * from benchmark
use rule prepare from benchmark with:
    input:
        parts="fewer.csv", label_files=[], weak_file=[],
        settings="results/study/settings/prepare/{dataset}.yaml",
""")
    call(study, *SNAKEMAKE, "collect", "-c1")
    assert "\ntoy,40," in (study / "reports/study/data/datasets.csv").read_text()
    assert "Nothing to be done" in call(study, *SNAKEMAKE, "collect", "-c1")
    (study / "fewer.csv").write_text("".join([header, *rows[:50]]))
    os.utime(study / "fewer.csv", (0, 0))
    assert "prepare" in jobs(call(study, *SNAKEMAKE, "collect", "-nc1"))


def test_the_linter_asks_only_for_an_environment_for_each_rule(study):
    advice = re.findall(
        r"^ +\* (.*)", call(study, *SNAKEMAKE, "--lint", *STUDY, succeeds=False), re.M
    )
    assert set(advice) == {"Specify a conda environment or container for each rule.:"}
