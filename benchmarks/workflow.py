"""A study from scratch on two cores, beside the same study under an earlier commit.

python benchmarks/workflow.py [CONFIG [COMMIT]]
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pandas as pd

from limo.study.provenance import hardware

CHECKOUT = Path(__file__).parents[1]
RELEASE = "266f52e"


def run(source, config, folder):
    """Seconds on the clock for the code in `source`."""
    command = [sys.executable, "-m", "snakemake", "--snakefile", source / "Snakefile"]
    command += ["--configfile", config, "--config", f"cache={Path('downloads').absolute()}"]
    command += ["--directory", folder, "--cores", "2"]
    environment = os.environ | {"PYTHONPATH": str(source / "src")}
    start = time.perf_counter()
    subprocess.run(command, env=environment, capture_output=True, check=True)
    return time.perf_counter() - start


def measure(source, config, folder):
    """Seconds, bytes of scores and mean results, once the demo has compiled the kernels."""
    run(source, source / "config/demo.yaml", folder / "warm-up")
    # Each commit has its own copy of the paper's config, as an old one refuses later keys.
    seconds = run(source, Path(config or source / "config/paper.yaml").absolute(), folder)
    size = sum(path.stat().st_size for path in folder.glob("results/*/scores/**/*.npz"))
    summary = pd.read_csv(next(folder.glob("reports/*/summary.csv")))
    return seconds, size, summary.set_index(["dataset", "method", "measure"])["mean"]


def main(config=None, commit=RELEASE):
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        (old := scratch / "source").mkdir()
        archive = subprocess.check_output(["git", "-C", CHECKOUT, "archive", commit])
        subprocess.run(["tar", "-x", "-C", old], input=archive, check=True)
        old_seconds, old_size, old_means = measure(old, config, scratch / "old")
        seconds, size, means = measure(CHECKOUT, config, scratch / "new")
    is_coverage = means.index.get_level_values("measure") == "coverage"
    moves = ((means - old_means) / old_means.where(is_coverage, 1)).abs()
    print(f"{hardware()}\n")
    print(f"| | {commit} | now | ratio |\n|---|--:|--:|--:|")
    print(f"| Seconds | {old_seconds:.0f} | {seconds:.0f} | {old_seconds / seconds:.2f} |")
    print(f"| Scores, MB | {old_size / 1e6:.0f} | {size / 1e6:.0f} | {old_size / size:.2f} |")
    print(f"\n{(moves > 0).sum()} of {len(moves)} means differ.")
    print(f"The largest move is {moves.max():.4f} (relative, for coverage): {moves.idxmax()}")


if __name__ == "__main__":
    main(*sys.argv[1:])
