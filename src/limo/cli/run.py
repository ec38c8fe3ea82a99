"""`limo run`: the packaged workflow, in the user's folder."""

import argparse
import os
import re
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from limo.study.packaged import workflow_folder

_PRINTING_OPTIONS = (
    *("--dry", "--quiet", "--verbose", "--printshellcmds", "--logger", "--debug", "--unlock"),
    *("--report", "--list", "--summary", "--detailed-summary", "--lint", "--archive", "--touch"),
    *("--dag", "--rulegraph", "--filegraph", "--d3dag", "--delete", "--cleanup", "--version"),
)
_PRINTING_LETTERS = "npqlSDtv"


def add_study_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("study", metavar="STUDY.yaml", type=Path, help="the study's config file")
    parser.add_argument(
        "-d",
        "--directory",
        metavar="DIR",
        type=Path,
        help="the folder for results/ and reports/ (default: that of the config file)",
    )


def add_parser(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "run",
        help="run a study, from data to report",
        usage="limo run STUDY.yaml [--cores N] [--slurm] [--full-output] [--directory DIR]\n"
        "                [Snakemake options and targets]",
        description="Run a study in the folder of its config file, where reports/<study>/ gets "
        "the report and results/<study>/ the stored scores. Only what is out of date runs. "
        "Anything else, such as --dry-run, --keep-going or the target `tables`, goes to Snakemake.",
        epilog="Example: limo run study.yaml --cores 4",
        allow_abbrev=False,
    )
    add_study_arguments(parser)
    parser.add_argument(
        "-c", "--cores", metavar="N", help="cores to use (default: a profile's, or else all)"
    )
    parser.add_argument("--slurm", action="store_true", help="submit the jobs to a Slurm cluster")
    parser.add_argument(
        "--full-output", action="store_true", help="show Snakemake's output, not the progress bar"
    )
    parser.set_defaults(run=run, snakemake_options=[])


def working_folder(arguments: argparse.Namespace) -> Path:
    """Where results/ and reports/ are."""
    return (arguments.directory or arguments.study.parent).absolute()


def settle_mirror() -> None:
    """A study runs in its own folder, so a relative mirror must be settled from here."""
    mirror = os.environ.get("LIMO_MIRROR")
    if mirror and Path(mirror).is_dir():
        os.environ["LIMO_MIRROR"] = str(Path(mirror).absolute())


def _asks_snakemake_to_print(options: list[str]) -> bool:
    """Whether an option wants other output than the progress of a run."""
    for option in options:
        if option.startswith(_PRINTING_OPTIONS):
            return True
        if re.fullmatch(r"-[a-zA-Z]+", option) and set(option) & set(_PRINTING_LETTERS):
            return True
    return False


def _note_old_scores(scores: Path) -> None:
    from limo.study.identity.contents import has_no_origin

    if any(map(has_no_origin, scores.glob("*/*/[!.]*.npz"))):
        print(
            f"limo: note: {scores} has scores of limo 0.1.0, which a run trains again. "
            "To keep them, stop it and use `limo adopt` first.",
            file=sys.stderr,
        )


def _split_options(options: list[str]) -> tuple[argparse.Namespace, list[str]]:
    """Snakemake's options that can say where jobs run, and all the others."""
    parser = argparse.ArgumentParser(prog="limo run", add_help=False)
    parser.add_argument("-e", "--executor")
    parser.add_argument("--profile", action="append")
    parser.add_argument("--workflow-profile")
    chosen, others = parser.parse_known_args(options)
    if not chosen.profile and os.environ.get("SNAKEMAKE_PROFILE"):
        chosen.profile = [os.environ["SNAKEMAKE_PROFILE"]]
    return chosen, others


def _check_workflow_profile(name: str | None) -> None:
    """Snakemake would run without a profile that it cannot find, and not say so."""
    folders = (Path(), Path("profiles"), workflow_folder() / "profiles")
    if name and name != "none" and not any((folder / name).exists() for folder in folders):
        raise ValueError(f"the workflow profile {name} does not exist")


def _with_slurm_profile(options: list[str]) -> list[str]:
    """`options` with limo's profile, which overrides a general profile but not a workflow's."""
    ours = str(workflow_folder() / "workflow" / "profiles" / "slurm")
    chosen, others = _split_options(options)
    if not chosen.workflow_profile:
        return [*options, "--workflow-profile", ours]
    # Snakemake takes one workflow profile, so ours becomes the last of the general ones.
    for profile in [*(chosen.profile or []), ours]:
        if profile != "none":
            others += ["--profile", profile]
    if chosen.executor:
        others += ["--executor", chosen.executor]
    return [*others, "--workflow-profile", chosen.workflow_profile]


def _lacks_cores(options: list[str]) -> bool:
    """Whether the jobs run on this machine, and no profile says on how many cores."""
    chosen, _ = _split_options(options)
    if not (chosen.executor or chosen.profile or chosen.workflow_profile):
        return True
    # Only Snakemake knows where its profiles are and how they combine.
    script = workflow_folder() / "workflow" / "lacks_cores.py"
    answer = subprocess.run([sys.executable, "-P", script, *options], capture_output=True)
    return answer.stdout.split()[-1:] == [b"True"]


def snakemake_command(arguments: argparse.Namespace) -> list[str]:
    """The command that runs the study."""
    given = arguments.snakemake_options
    _check_workflow_profile(_split_options(given)[0].workflow_profile)
    options = _with_slurm_profile(given) if arguments.slurm else list(given)
    options += ["--snakefile", str(workflow_folder() / "Snakefile")]
    options += ["--configfile", str(arguments.study.absolute())]
    options += ["--directory", str(working_folder(arguments))]
    if arguments.cores or (not arguments.slurm and _lacks_cores(options)):
        options += ["--cores", arguments.cores or "all"]
    if not arguments.full_output and not _asks_snakemake_to_print(given):
        options += ["--logger", "limo"]
    return [sys.executable, "-m", "snakemake", *options]


def run(arguments: argparse.Namespace) -> int:
    if sys.platform == "win32":
        raise ValueError("the workflow needs a POSIX shell; on Windows, run it in WSL")
    from limo.study.config import read_config
    from limo.study.paths import Paths, check_no_braces

    options = arguments.snakemake_options
    if options and not arguments.study.exists():
        raise ValueError(f"{arguments.study} does not exist; the study's file must come first")
    if any(option.startswith("--configfile") for option in options):
        raise ValueError("a study has one file; override a key with --config KEY=VALUE")
    check_no_braces(arguments.study.absolute())
    # A mistake is reported here in one line, before Snakemake starts.
    paths, folder = Paths(read_config(arguments.study).study), working_folder(arguments)
    _note_old_scores(folder / paths.work / "scores")
    settle_mirror()
    return _wait_for(subprocess.Popen(snakemake_command(arguments)))


def _wait_for(snakemake: subprocess.Popen[bytes]) -> int:
    """Let Snakemake finish, also when interrupted: it has jobs to stop and a lock to lift."""
    previous = signal.signal(signal.SIGTERM, lambda *_: snakemake.terminate())
    while snakemake.returncode is None:
        # Ctrl-C reaches it from the terminal too.
        with suppress(KeyboardInterrupt):
            snakemake.wait()
    signal.signal(signal.SIGTERM, previous)
    return snakemake.returncode
