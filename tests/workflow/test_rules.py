"""The rules that a small study does not reach, and what the terminal shows."""

import contextlib
import hashlib
import os
import pty
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from report.test_mixed_study import Report
from studies import LIMO, OWN_MODEL, dataset, jobs, run, write_study

from limo._csv import read_csv
from limo.report.registry import SECTIONS
from limo.study.jobs.identity.code import PACKAGE

pytestmark = [pytest.mark.xdist_group("rules"), pytest.mark.slow]


def test_the_download_rule_fetches_checks_and_repairs(tmp_path):
    # A copy of the package whose manifest describes a made-up file under a catalog name.
    package = shutil.copytree(PACKAGE, tmp_path / "src/limo")
    for name in ("Snakefile", "workflow", "profiles"):
        (tmp_path / name).symlink_to(PACKAGE.parents[1] / name)
    files = {
        "medical.arff": "@relation r\n@attribute x real\n@attribute y {0,1}\n@data\n1,0\n2,1\n",
        "medical.xml": '<labels><label name="y"></label></labels>',
    }
    rows, mirror = ["dataset,file,bytes,sha256,url"], tmp_path / "mirror/medical"
    mirror.mkdir(parents=True)
    for name, text in files.items():
        (mirror / name).write_text(text)
        checksum = hashlib.sha256(text.encode()).hexdigest()
        rows.append(f"medical,{name},{len(text)},{checksum},file:///nowhere")
    (package / "datasets/manifest.csv").write_text("\n".join(rows))
    config = write_study(tmp_path / "study", datasets=["medical"], mirror=str(mirror.parent))
    environment = os.environ | {"PYTHONPATH": str(package.parent)}

    assert jobs(run(config, "--until", "prepare", env=environment)) == {"download": 2, "prepare": 1}
    raw = config.parent / "results/study/raw/medical/medical.arff"
    raw.write_text("damaged")
    shutil.rmtree(mirror)
    assert jobs(run(config, "--until", "download", env=environment)) == {"download": 1}
    assert raw.read_text() == files["medical.arff"]


@pytest.mark.parametrize("name", [name for name, item in SECTIONS.items() if item.computation])
def test_a_sections_rule_writes_the_tables_that_it_declares(tmp_path, name):
    # The section `reproduction` reads only the datasets that the paper has.
    printed = run(write_study(tmp_path, sections=[name], datasets=[dataset("enron")]), name)
    assert jobs(printed)[name] == 1
    assert ("train" in jobs(printed)) == SECTIONS[name].computation.reads_scores
    for table in SECTIONS[name].computation.tables:
        assert len(read_csv(tmp_path / "reports/study" / table)) > 0


def test_a_terminal_gets_a_bar_and_the_log_gets_what_a_method_prints(tmp_path):
    (tmp_path / "own.py").write_text(OWN_MODEL.replace("return self\n", "print('chatter')\n"))
    config = write_study(tmp_path, methods=[{"name": "mine", "estimator": "own.py:LeastSquares"}])
    reader, terminal = pty.openpty()
    environment = os.environ | {"TERM": "xterm", "COLUMNS": "100"}
    command = [*LIMO, "run", config, "--until", "train"]
    process = subprocess.Popen(command, stdout=terminal, stderr=terminal, env=environment)
    os.close(terminal)
    shown = b""
    with os.fdopen(reader, "rb", buffering=0) as screen, contextlib.suppress(OSError):
        while chunk := screen.read(4096):
            shown += chunk
    assert process.wait() == 0
    text = shown.decode()
    assert "train toy mine 0-1" in text and "3/3 jobs" in text
    assert "chatter" not in text and "rule " not in text
    assert "chatter" in Path(tmp_path, "results/study/logs/train/toy/mine/0-1.log").read_text()


def test_a_flag_gives_snakemakes_own_output(tmp_path):
    assert "rule prepare:" in run(write_study(tmp_path), "--until", "prepare", "--full-output")


def test_the_scheduler_is_left_with_no_timer_that_wakes_it(fresh):
    limo = (PACKAGE.parents[1] / "Snakefile").as_posix()
    count = "sum(isinstance(t, threading.Timer) for t in threading.enumerate())"
    script = (
        f"import threading\nfrom snakemake import cli\ntry: cli.main()\nfinally: print({count})"
    )
    options = ["--until", "split", "-s", limo, "--configfile", "study.yaml", "-c1"]
    printed = subprocess.check_output([sys.executable, "-c", script, *options], cwd=fresh)
    assert printed.split() == [b"0"] and (fresh / "results/study/splits/toy.npz").exists()


def test_a_linear_model_that_memorises_its_rows_is_warned_of(tmp_path):
    rng = np.random.default_rng(0)
    noise = {f"x{i}": rng.normal(size=60) for i in range(100)}
    labels = {f"y{j}": rng.integers(0, 2, 60) for j in range(3)}
    pd.DataFrame(noise | labels).to_csv(tmp_path / "toy.csv", index=False)
    methods = [
        {"name": "br", "out_of_fold": False},
        {"name": "br-held-out", "estimator": "limo.BinaryRelevance"},
    ]
    run(write_study(tmp_path, methods=methods, splits={"repeats": 1}), "rank")
    fits = pd.read_csv(tmp_path / "reports/study/data/fits.csv").set_index("method")
    assert fits["threshold_scores"].to_dict() == {"br": "memorised", "br-held-out": "held out"}
    assert "scores of br look memorised" in Report(tmp_path / "reports/study").text
