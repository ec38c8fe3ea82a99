"""A whole study from scratch on two cores, in turn with an earlier commit.

python benchmarks/workflow.py [CONFIG [COMMIT]]
"""

import compileall
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import pandas as pd

from limo.study.environment import hardware

CHECKOUT = Path(__file__).parents[1]
RELEASE = "fc27a86"
ROUNDS = 3


def run(source, config, folder, *arguments):
    """Seconds on the clock for the code in `source`."""
    # Each commit has its own copy of the paper's config, as an old one refuses later keys.
    config = Path(config or source / "config/paper.yaml").absolute()
    command = [sys.executable, "-m", "snakemake", "--snakefile", source / "Snakefile"]
    command += ["--configfile", config, "--directory", folder, "--cores", "2"]
    command += ["--config", f"cache={Path('downloads').absolute()}", *arguments]
    environment = os.environ | {"PYTHONPATH": str(source / "src")}
    start = time.perf_counter()
    subprocess.run(command, cwd=source, env=environment, capture_output=True, check=True)
    return time.perf_counter() - start


def means_in(folder):
    results = pd.read_csv(next(folder.glob("reports/*/results.csv")))
    return results.groupby(["dataset", "method", "measure"])["value"].mean()


def main(config=None, commit=RELEASE):
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        (old := scratch / "source").mkdir()
        archive = subprocess.check_output(["git", "-C", CHECKOUT, "archive", commit])
        subprocess.run(["tar", "-x", "-C", old], input=archive, check=True)
        sources, seconds = {"old": old, "new": CHECKOUT}, {"old": [], "new": []}
        for side, source in sources.items():
            # Bytecode, kernels and downloads are cached after this.
            compileall.compile_dir(source / "src", quiet=1)
            run(source, config, scratch / f"{side}-warm-up", "splits={repeats: 2}")
        for number in range(ROUNDS):
            for side, source in sources.items():
                seconds[side].append(run(source, config, scratch / f"{side}-{number}"))
        old_means, means = (means_in(scratch / f"{side}-0") for side in sources)
    moves = (means - old_means).abs()
    print(f"{hardware()}\n")
    print(f"| Seconds | {commit} | now | ratio |\n|---|--:|--:|--:|")
    rows = [*enumerate(zip(*seconds.values(), strict=True), start=1)]
    for row, (before, now) in [*rows, ("Median", map(median, seconds.values()))]:
        print(f"| {row} | {before:.0f} | {now:.0f} | {before / now:.2f} |")
    print(f"\n{(moves > 1e-12).sum()} of {len(moves)} means differ.")
    print(f"The largest move is {moves.max():.5f}: {moves.idxmax()}")


if __name__ == "__main__":
    main(*sys.argv[1:])
