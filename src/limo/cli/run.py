"""`limo run`: the packaged workflow, in the user's folder."""

import argparse
import os
import re
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import NoReturn

from limo.study.paths import check_no_braces, snakefile, workflow_folder

_PRINTING_OPTIONS = (
    *("--dry", "--quiet", "--verbose", "--printshellcmds", "--logger", "--debug", "--unlock"),
    *("--report", "--list", "--summary", "--detailed-summary", "--lint", "--archive", "--touch"),
    *("--dag", "--rulegraph", "--filegraph", "--d3dag", "--delete", "--cleanup", "--version"),
)
# Short options may be joined, as in -kn.
_PRINTING_LETTERS = re.compile(r"-[a-zA-Z]*[npqlSDtv][a-zA-Z]*\d*")
# Unlike `python -m`, this shows no traceback for Ctrl-C during the imports.
_START = """
try:
    from limo.cli.snakemake_process import main
    main()
except KeyboardInterrupt:
    raise SystemExit(130)
"""
_SNAKEMAKE = [sys.executable, "-P", "-c", _START]

HELP = "run a study, from data to report"
DESCRIPTION = """\
Run a study in the folder of its config file, where reports/<study>/ gets the report and
results/<study>/ the stored scores. Only what is out of date runs. Anything else, such as
--dry-run, --keep-going or the target `tables`, goes to Snakemake."""
EPILOG = "Example: limo run study.yaml --cores 4"


def add_study_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("study", metavar="STUDY.yaml", type=Path, help="the study's config file")
    parser.add_argument(
        "-d",
        "--directory",
        metavar="DIR",
        type=Path,
        help="the folder for results/ and reports/ (default: that of the config file)",
    )


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = (
        "limo run STUDY.yaml [--cores N] [--slurm] [--full-output] [--directory DIR]\n"
        "                [Snakemake options and targets]"
    )
    parser.allow_abbrev = False
    add_study_arguments(parser)
    parser.add_argument(
        "-c", "--cores", metavar="N", help="cores to use (default: a profile's, or else all)"
    )
    parser.add_argument("--slurm", action="store_true", help="submit the jobs to a Slurm cluster")
    parser.add_argument(
        "--full-output", action="store_true", help="show Snakemake's output, not the progress bar"
    )
    # These options are Snakemake's, but limo combines their values before it passes them on.
    parser.add_argument("--profile", action="append", help=argparse.SUPPRESS)
    parser.add_argument("--workflow-profile", help=argparse.SUPPRESS)
    parser.add_argument("-C", "--config", nargs="*", action="extend", help=argparse.SUPPRESS)
    parser.set_defaults(other_options=[])


def working_folder(arguments: argparse.Namespace) -> Path:
    """Where results/ and reports/ are."""
    return (arguments.directory or arguments.study.parent).absolute()


def settle_mirror() -> None:
    """A study runs in its own folder, so a relative mirror must be settled from here."""
    mirror = os.environ.get("LIMO_MIRROR")
    if mirror and Path(mirror).is_dir():
        os.environ["LIMO_MIRROR"] = str(Path(mirror).absolute())


def _asks_snakemake_to_print(option: str) -> bool:
    """Whether `option` wants other output than the progress of a run."""
    return option.startswith(_PRINTING_OPTIONS) or bool(_PRINTING_LETTERS.fullmatch(option))


def _find_workflow_profile(name: str | None, folder: Path) -> str:
    """Snakemake would look only where it starts, and not say so if it finds nothing."""
    if name == "none":
        return name
    places = [folder / "profiles", Path("profiles"), *([Path(), folder] if name else [])]
    for profile in (place / (name or "default") for place in places):
        if profile.exists():
            return str(profile.absolute())
    if name:
        raise ValueError(f"the workflow profile {name} does not exist")
    return "none"


def _profile_options(arguments: argparse.Namespace) -> list[str]:
    """limo's defaults, and then the other profiles. Each overrides those before it."""
    default = workflow_folder() / "profiles" / "default"
    general = arguments.profile or filter(None, [os.environ.get("SNAKEMAKE_PROFILE")])
    options = ["--profile", str(default)]
    for profile in general:
        if profile != "none":
            options += ["--profile", profile]
    if arguments.slurm:
        options += ["--profile", str(workflow_folder() / "workflow" / "profiles" / "slurm")]
    last = _find_workflow_profile(arguments.workflow_profile, working_folder(arguments))
    return [*options, "--workflow-profile", "none" if Path(last) == default else last]


def snakemake_options(arguments: argparse.Namespace) -> list[str]:
    """Snakemake's command line for the study."""
    given, folder = arguments.other_options, working_folder(arguments)
    options = [*given, *_profile_options(arguments), "--snakefile", snakefile()]
    options += ["--configfile", str(arguments.study.absolute()), "--directory", str(folder)]
    if arguments.config:
        # Of several such options, Snakemake would keep only the last.
        options += ["--config", *arguments.config]
    if arguments.cores:
        options += ["--cores", arguments.cores]
    if not arguments.full_output and not any(map(_asks_snakemake_to_print, given)):
        options += ["--logger", "limo"]
    return options


def run(arguments: argparse.Namespace) -> NoReturn:
    if sys.platform == "win32":
        raise ValueError("the workflow needs a POSIX shell; on Windows, run it in WSL")
    from limo.study.config import read_config

    options = arguments.other_options
    if options and not arguments.study.exists():
        raise ValueError(f"{arguments.study} does not exist; the study's file must come first")
    if any(option.startswith("--configfile") for option in options):
        raise ValueError("a study has one file; override a key with --config KEY=VALUE")
    if arguments.slurm and not find_spec("snakemake_executor_plugin_slurm"):
        raise ValueError(
            "--slurm needs Snakemake's plugin: pip install snakemake-executor-plugin-slurm"
        )
    check_no_braces(arguments.study.absolute())
    # A mistake is reported here in one line, before Snakemake starts.
    read_config(arguments.study)
    settle_mirror()
    # Snakemake takes this process over, so it gets every signal and gives the exit status.
    os.execv(sys.executable, [*_SNAKEMAKE, *snakemake_options(arguments)])
