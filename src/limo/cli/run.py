"""`limo run`: the packaged workflow, in the user's folder."""

import argparse
import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

import limo


def add_parser(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "run",
        help="run a study, from data to report",
        usage="limo run STUDY.yaml [--cores N] [--slurm] [Snakemake options and targets]",
        description="Run a study in the folder of its config file, where reports/<study>/ gets "
        "the report and results/<study>/ the stored scores. Only what is out of date runs. "
        "Anything else, such as --dry-run, --keep-going or the target `tables`, goes to Snakemake.",
        epilog="Example: limo run study.yaml --cores 4",
        allow_abbrev=False,
    )
    parser.add_argument("study", metavar="STUDY.yaml", type=Path, help="the study's config file")
    parser.add_argument("-c", "--cores", metavar="N", help="cores to use (default: all)")
    parser.add_argument("--slurm", action="store_true", help="submit the jobs to a Slurm cluster")
    parser.set_defaults(run=run, snakemake_options=[])


def workflow_folder() -> Path:
    """The folder of the Snakefile: inside an installed wheel, or above an editable install."""
    package = Path(limo.__file__).parent
    return package / "_workflow" if (package / "_workflow").is_dir() else package.parents[1]


def run(arguments: argparse.Namespace) -> int:
    from limo.study.config import read_config
    from limo.study.files import check_no_braces

    options = arguments.snakemake_options
    if options and not arguments.study.exists():
        raise ValueError(f"{arguments.study} does not exist; the study's file must come first")
    if any(option.startswith("--configfile") for option in options):
        raise ValueError("a study has one file; override a key with --config KEY=VALUE")
    check_no_braces(arguments.study.absolute())
    # A mistake is reported here in one line, before Snakemake starts.
    read_config(arguments.study)
    config, workflow = arguments.study.absolute(), workflow_folder()
    command = [sys.executable, "-m", "snakemake", *options]
    command += ["--snakefile", str(workflow / "Snakefile"), "--configfile", str(config)]
    command += ["--directory", str(config.parent), "--rerun-incomplete"]
    if arguments.slurm:
        command += ["--workflow-profile", str(workflow / "workflow" / "profiles" / "slurm")]
    if arguments.cores or not arguments.slurm:
        command += ["--cores", arguments.cores or "all"]
    environment = dict(os.environ)
    # Snakemake changes folder, so a relative mirror must be settled from here.
    if (mirror := environment.get("LIMO_MIRROR")) and Path(mirror).is_dir():
        environment["LIMO_MIRROR"] = str(Path(mirror).absolute())
    return _wait_for(subprocess.Popen(command, env=environment))


def _wait_for(snakemake: subprocess.Popen[bytes]) -> int:
    """Let Snakemake finish, also when interrupted: it has jobs to stop and a lock to lift."""
    previous = signal.signal(signal.SIGTERM, lambda *_: snakemake.terminate())
    while snakemake.returncode is None:
        # Ctrl-C reaches it from the terminal too.
        with suppress(KeyboardInterrupt):
            snakemake.wait()
    signal.signal(signal.SIGTERM, previous)
    return snakemake.returncode
