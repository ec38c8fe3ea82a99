"""What Snakemake adds: a study on two cores, beside the same jobs run in one process.

python benchmarks/workflow.py [CONFIG]
"""

import contextlib
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from threadpoolctl import threadpool_limits

from limo.cli.run import workflow_folder
from limo.study.__main__ import main as run_stage
from limo.study.provenance import hardware


def snakemake(config, folder, *options):
    command = [sys.executable, "-m", "snakemake", "--snakefile", workflow_folder() / "Snakefile"]
    command += ["--configfile", config, "--config", f"cache={Path('downloads').absolute()}"]
    command += ["--directory", folder, "--cores", "2", *options]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    return done.stdout + done.stderr


def on_two_cores(config, folder):
    """Seconds on the clock."""
    start = time.perf_counter()
    snakemake(config, folder)
    return time.perf_counter() - start


def in_one_process(config, folder):
    """CPU seconds for the commands that Snakemake would run, each library being imported once."""
    lines = snakemake(config, folder, "--dry-run", "--printshellcmds").splitlines()
    commands = [line.partition(" -m limo.study ")[2] for line in lines]
    start = time.process_time()
    with contextlib.chdir(folder), threadpool_limits(1):
        for words in map(shlex.split, filter(None, commands)):
            Path(words[-1]).parent.mkdir(parents=True, exist_ok=True)
            assert run_stage(words) == 0
    return time.process_time() - start


def main(config):
    with tempfile.TemporaryDirectory() as parallel, tempfile.TemporaryDirectory() as serial:
        clock, cpu = on_two_cores(config, parallel), in_one_process(config, serial)
        ours, theirs = (next(Path(f).glob("reports/*/results.csv")) for f in (parallel, serial))
        assert ours.read_bytes() == theirs.read_bytes()
    print(f"{hardware()}\n")
    print(f"Two cores: {clock:.0f} s. One process: {cpu:.0f} s of CPU. Ratio {2 * clock / cpu:.2f}")


if __name__ == "__main__":
    main(Path(sys.argv[1] if sys.argv[1:] else workflow_folder() / "config/paper.yaml").absolute())
