"""`limo init`: a small study to start from."""

import argparse
import shlex
from importlib.resources import files
from pathlib import Path

from limo._files import write_text

HELP = "write a small study to start from"
DESCRIPTION = """\
Write DIR/study.yaml, a commented study, and DIR/sample.csv, generated data for it. None of your
files is overwritten; only limo's own DIR/.study.schema.json is renewed."""
EPILOG = "Example: limo init --field my-study && limo run my-study/study.yaml"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", type=Path, help="made if it does not exist")
    benchmarks = parser.add_mutually_exclusive_group()
    for name, subject in (("field", "on public datasets"), ("weak", "under weak training labels")):
        benchmarks.add_argument(
            f"--{name}",
            action="store_const",
            const=name,
            dest="benchmark",
            help="write DIR/my_method.py in place of the data, and a study that compares it with "
            f"the stored results of the baselines {subject}",
        )


def _sample_csv(n_rows: int = 300, n_features: int = 8, n_labels: int = 5) -> str:
    import numpy as np

    rng = np.random.default_rng(0)
    X = rng.normal(size=(n_rows, n_features))
    signal = X @ rng.normal(size=(n_features, n_labels)) + rng.normal(size=(n_rows, n_labels))
    Y = signal > np.linspace(0, 2.5, n_labels)
    header = [f"x{i + 1}" for i in range(n_features)] + [f"tag_{j + 1}" for j in range(n_labels)]
    rows = [
        [f"{value:.4f}" for value in x] + [str(int(label)) for label in y]
        for x, y in zip(X, Y, strict=True)
    ]
    return "".join(",".join(cells) + "\n" for cells in [header, *rows])


def _template(name: str) -> str:
    return files("limo.cli").joinpath(f"templates/{name}").read_text(encoding="utf-8")


def run(arguments: argparse.Namespace) -> int:
    study, name = arguments.folder / "study.yaml", arguments.benchmark or "sample"
    other = arguments.folder / ("my_method.py" if arguments.benchmark else "sample.csv")
    for path in (study, other):
        if path.exists():
            raise ValueError(f"{path} already exists; choose another folder")
    text = _template(f"{name}/my_method.py.txt") if arguments.benchmark else _sample_csv()
    write_text(other, text)
    write_text(study, _template(f"{name}/study.yaml"))
    write_text(arguments.folder / ".study.schema.json", _template("study.schema.json"))
    print(f"Wrote {study} and {other}. Next: limo run {shlex.quote(str(study))}")
    return 0
