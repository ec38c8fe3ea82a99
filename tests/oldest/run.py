"""`make test-oldest`: a small study, from data to report, in the environment that runs this."""

import re
import sys
import tempfile
from importlib.metadata import requires, version
from pathlib import Path

import numpy as np
import pandas as pd

from limo._csv import read_csv, write_csv

sys.path.insert(0, str(Path(__file__).parents[1]))
from studies import dataset, files_of, jobs, run, write_study

METHODS = ["limo", "br", "kernel-ridge", "cc", "random-forest", "boosting"]


def print_versions():
    direct = [line for line in requires("limo") if "extra ==" not in line]
    names = [re.match(r"[\w-]+", line)[0] for line in direct]
    print(", ".join(f"{name} {version(name)}" for name in names), flush=True)


def check_floats_are_read_exactly(folder):
    table = pd.DataFrame({"value": np.random.default_rng(0).random(200)})
    write_csv(folder / "floats.csv", table)
    assert read_csv(folder / "floats.csv").equals(table)


def check_study(folder):
    study = write_study(folder, datasets=[dataset("one"), dataset("two")], methods=METHODS)
    assert jobs(run(study))["train"] >= 2 * len(METHODS)
    report = folder / "reports" / "study"
    assert read_csv(report / "ranks.csv")["method"].nunique() == len(METHODS)
    assert any(report.glob("*.html")) and any(report.glob("figures/*"))

    before = files_of(folder)
    assert "Nothing to be done" in run(study)
    assert files_of(folder) == before

    data = folder / "one.csv"
    data.write_text("".join(data.read_text().splitlines(keepends=True)[:-1]))
    assert jobs(run(study, "--dry-run"))["train"] == len(METHODS)

    (folder / "mine").mkdir()
    (folder / "mine" / "config.yaml").write_text("set-resources: {train: {mem_mb: 4321}}")
    # As `--slurm` does, which needs the plugin.
    slurm = Path(__file__).parents[2] / "workflow/profiles/slurm"
    on_slurm = ["--profile", slurm, "--workflow-profile", folder / "mine"]
    assert "mem_mb=4321" in run(study, *on_slurm, "--executor", "dryrun", "--dry-run")


if __name__ == "__main__":
    print_versions()
    with tempfile.TemporaryDirectory() as scratch:
        check_floats_are_read_exactly(Path(scratch))
        check_study(Path(scratch))
    print("The study passed.")
