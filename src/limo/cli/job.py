"""`limo job`: the command of each of the workflow's rules."""

import argparse
import gc
import os
import signal
from pathlib import Path

HELP = "run one job of a study, as the workflow's rules do"
DESCRIPTION = """\
Do the work of one rule on the given input and output files, whether or not its result is up to
date. Run it in the folder that has results/."""
EPILOG = "To see each job's command: limo run study.yaml --dry-run --printshellcmds"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "limo job STAGE --settings FILE --log FILE [--NAME FILE ...]"
    parser.allow_abbrev = False
    parser.add_argument("stage", metavar="STAGE", help="such as prepare, train or evaluate")
    parser.add_argument("--settings", metavar="FILE", required=True, help="as a dry run writes it")
    parser.add_argument("--log", metavar="FILE", required=True)
    parser.set_defaults(other_options=[])


def run(arguments: argparse.Namespace) -> int:
    from limo.study.jobs import warm_start

    # Ctrl-C ends the job at once, with no traceback. A file appears only once it is whole.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    stage, files = arguments.stage, arguments.other_options
    job = [stage, arguments.settings, arguments.log, *files]
    # A fork's libraries have one thread, and the cores of `figures` go to processes.
    suits_fork = os.environ.get("OMP_NUM_THREADS") == "1" or stage == "figures"
    # `prepare` depends on the readers' libraries that are loaded, so it loads only its own.
    if suits_fork and stage != "prepare" and (status := warm_start.hand_over(job)) is not None:
        return status
    # Imports make many objects and little garbage: collecting less saves a fifth of a short job.
    gc.set_threshold(50_000)
    from limo.study.jobs.runner import run_job

    status = run_job(stage, Path(arguments.settings), Path(arguments.log), files)
    gc.freeze()
    return status
