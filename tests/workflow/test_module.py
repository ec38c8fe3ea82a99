"""The workflow inside a user's own, as docs/guide/workflow.md shows it."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from studies import OWN_MODEL, jobs, write_study

from limo._csv import read_csv

GUIDE = (Path(__file__).parents[2] / "docs/guide/workflow.md").read_text()
(SNAKEFILE,) = re.findall(r"```python\n(import limo\n.*?)```", GUIDE, re.S)
MY_METHOD = """
import sys
import pandas as pd
sign = int(open("sign.txt").read())
rows = pd.read_csv(sys.argv[1] + "/test_labels.csv", index_col="row")
(sign * rows).to_csv(sys.argv[2])
"""
pytestmark = pytest.mark.slow


def snakemake(folder, *options):
    command = [sys.executable, "-m", "snakemake", *options, "--cores", "2"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-4000:]
    return done.stdout + done.stderr


def macro_auc(report):
    return read_csv(report / "results.csv").query("measure == 'macro_auc'")["value"].mean()


@pytest.fixture(autouse=True)
def commands_on_path(monkeypatch):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=":")


def test_a_users_rule_makes_a_methods_scores(tmp_path):
    write_study(
        tmp_path,
        study="study",
        methods=[{"name": "mine", "scores": "scores/{dataset}-{split}.csv"}],
    )
    for name, text in (("Snakefile", SNAKEFILE), ("my_method.py", MY_METHOD), ("sign.txt", "1")):
        (tmp_path / name).write_text(text)
    assert jobs(snakemake(tmp_path, "limo_collect"))["my_method"] == 2
    assert macro_auc(tmp_path / "reports/study") == 1
    assert "Nothing to be done" in snakemake(tmp_path, "limo_collect")
    (tmp_path / "sign.txt").write_text("-1")
    snakemake(tmp_path, "limo_collect", "--forcerun", "my_method")
    assert macro_auc(tmp_path / "reports/study") == 0


def test_with_both_prefixes_a_forced_rule_rebuilds_the_tables(tmp_path, monkeypatch):
    write_study(
        tmp_path, study="study", methods=[{"name": "mine", "estimator": "own.py:LeastSquares"}]
    )
    # The source does not name the variable, so only force gives the new numbers.
    signed = OWN_MODEL.replace("return X @", "return int(os.getenv('ngis'[::-1].upper())) * X @")
    (tmp_path / "own.py").write_text(f"import os\n{signed}")
    with_prefix = SNAKEFILE.replace(
        "    config: config\n", '    config: config\n    prefix: "out"\n'
    )
    (tmp_path / "Snakefile").write_text(with_prefix)
    monkeypatch.setenv("SIGN", "1")
    snakemake(tmp_path, "limo_collect")
    before = macro_auc(tmp_path / "out/reports/study")
    monkeypatch.setenv("SIGN", "-1")
    snakemake(tmp_path, "limo_collect", "--forcerun", "limo_train")
    assert before > 0.8 and macro_auc(tmp_path / "out/reports/study") == pytest.approx(1 - before)
    assert not (tmp_path / "results").exists()
