"""Jobs that are forked from a process with the large libraries loaded."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pytest
from studies import OWN_MODEL, run, write_study

from limo.study.jobs.warm_start import FOLDER_VARIABLE

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")]
# Says whether the job ran in this very process.
CLIENT = "import sys; from limo.cli import main; print(main(), 'numpy' in sys.modules)"


def job(folder, method, environment, *, scores="scores.npz"):
    work = "results/study"
    words = ["job", "train", "--settings", f"{work}/settings/train/toy/{method}/0-1.yaml"]
    words += ["--data", f"{work}/data/toy.npz", "--splits", f"{work}/splits/toy.npz"]
    words += ["--scores", scores, "--log", "job.log"]
    command = [sys.executable, "-c", CLIENT, *words]
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


def test_a_fork_runs_only_built_in_methods_and_gives_the_same_scores_and_errors(tmp_path):
    (tmp_path / "own.py").write_text(OWN_MODEL)
    methods = ["prior", {"name": "mine", "estimator": "own.py:LeastSquares"}]
    run(write_study(tmp_path, methods=methods), "--until", "split")
    sockets = Path(tempfile.mkdtemp())
    warm = os.environ | {FOLDER_VARIABLE: str(sockets), "OMP_NUM_THREADS": "1"}
    # Before the process is ready, a job runs by itself.
    assert job(tmp_path, "prior", warm, scores="cold.npz").stdout.split() == ["0", "True"]
    command = [sys.executable, "-m", "limo.study.jobs.warm_start"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, env=warm) as server:
        while not (sockets / "jobs").exists():
            assert server.poll() is None
            time.sleep(0.05)
        assert job(tmp_path, "prior", warm).stdout.split() == ["0", "False"]
        forked, cold = (np.load(tmp_path / name) for name in ("scores.npz", "cold.npz"))
        assert np.array_equal(forked["1/0/test_scores"], cold["1/0/test_scores"])
        assert job(tmp_path, "mine", warm).stdout.split() == ["0", "True"]
        assert job(tmp_path, "prior", warm | {"OMP_NUM_THREADS": "2"}).stdout.split()[1] == "True"
        (tmp_path / "results/study/data/toy.npz").write_text("damaged")
        failed = job(tmp_path, "prior", warm)
        assert failed.stdout.split() == ["1", "False"] and "toy.npz is damaged" in failed.stderr
    # It ends with its standard input.
    assert server.returncode == 0
    shutil.rmtree(sockets)
