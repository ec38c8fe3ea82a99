"""Small studies in scratch folders, run as a user would run them."""

import contextlib
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pandas as pd
import yaml
from problems import linear_problem

from limo.study.config.yaml_file import read_yaml
from limo.study.jobs.graph import JobGraph
from limo.study.jobs.plan import JobKey
from limo.study.jobs.runner import run_task
from limo.study.study import load_study

LIMO = [sys.executable, "-c", "import sys; from limo.cli import main; sys.exit(main())"]
# An estimator that imports no heavy library, so that its jobs start quickly.
OWN_MODEL = """
import numpy as np


class LeastSquares:
    def __init__(self, ridge=1.0):
        self.ridge = ridge

    def fit(self, X, Y):
        self.W = np.linalg.solve(X.T @ X + self.ridge * np.eye(X.shape[1]), X.T @ (2 * Y - 1))
        return self

    def decision_function(self, X):
        return X @ self.W

    def predict(self, X):
        return self.decision_function(X) > 0
"""


def write_data(path, seed=0):
    X, Y = linear_problem(60, 4, 3, seed)
    columns = {f"x{i}": x for i, x in enumerate(X.T)} | {f"y{j}": y for j, y in enumerate(Y.T)}
    pd.DataFrame(columns).to_csv(path, index=False)


def dataset(name="toy"):
    return {"name": name, "path": f"{name}.csv", "labels": "y*"}


def write_study(folder, file="study.yaml", **keys):
    """A study of one small dataset and two splits, with `keys` on top."""
    folder.mkdir(parents=True, exist_ok=True)
    config = {"datasets": [dataset()], "methods": ["limo"], "splits": {"repeats": 2}} | keys
    for seed, entry in enumerate(config["datasets"]):
        if isinstance(entry, dict) and not (folder / entry["path"]).exists():
            write_data(folder / entry["path"], seed)
    (folder / file).write_text(yaml.safe_dump(config))
    return folder / file


def run(config, *options, succeeds=True, **process):
    """Run `limo run` and return what it printed."""
    done = subprocess.run(
        [*LIMO, "run", config, *options], capture_output=True, text=True, timeout=600, **process
    )
    assert (done.returncode == 0) == succeeds, done.stderr[-4000:]
    return done.stdout + done.stderr


def run_here(config, until):
    """Run each job that is out of date, as Snakemake would but in this process, which is quicker.

    It returns a line for each job, as `run` does.
    """
    file, lines = Path(config.name), []
    with contextlib.chdir(config.parent):
        graph = JobGraph(load_study(read_yaml(file), [file], check=False))
        graph.tell_snakemake(rules_may_differ=False)
        for key, task in graph.tasks.items():
            if graph.why_run(key):
                run_task(task)
                lines.append(f"[0/0] {key.rule} {' '.join(key.wildcards)}")
            if key.rule == until:
                return "\n".join(lines)


def jobs(printed):
    """How many jobs of each rule ran, or in a dry run would start."""
    return Counter(re.findall(r"^(?:(?:local)?rule |\[\d+/\d+\] )(\w+)", printed, re.M))


def trained(printed):
    """The (dataset, method) of each training job."""
    planned = re.findall(r"output: results/.*?/scores/([^/]+)/([^/]+)/", printed)
    return {*planned, *re.findall(r"^\[\d+/\d+\] train (\S+) (\S+)", printed, re.M)}


def files_of(folder):
    """The content of every result under results/ and reports/."""
    paths = [*folder.glob("results/**/*"), *folder.glob("reports/**/*")]
    return {p: p.read_bytes() for p in paths if p.is_file() and "settings" not in p.parts}


def change(folder, **keys):
    write_study(folder, **yaml.safe_load((folder / "study.yaml").read_text()) | keys)


def outdated(folder, rule="rank", config="study.yaml"):
    """The jobs up to `rule` that a run would start, asked in this process."""
    with contextlib.chdir(folder):
        graph = JobGraph(load_study(read_yaml(Path(config)), [Path(config)], check=False))
        keys = list(graph.tasks)
        return [key for key in keys[: keys.index(JobKey(rule)) + 1] if graph.why_run(key)]


def macro_auc(folder):
    """The mean over the splits of a study with one method."""
    results = pd.read_csv(folder / "reports/study/results.csv")
    return results.query("measure == 'macro_auc'")["value"].mean()


def result_tables(folder, study="study"):
    report = folder / "reports" / study
    return [(report / f"{name}.csv").read_bytes() for name in ("results", "summary", "ranks")]
