"""`limo job`: the command of each of the workflow's rules."""

import argparse
import gc
import signal
from pathlib import Path
from typing import Any

# These need none of the large libraries.
_LIGHT_STAGES = ("download", "prepare", "split")


def add_parser(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "job",
        help="run one job of a study, as the workflow's rules do",
        usage="limo job STAGE --settings FILE --log FILE [--NAME FILE ...]",
        description="Do the work of one rule on the given input and output files, whether or not "
        "its result is up to date. Run it in the folder that has results/.",
        epilog="To see each job's command: limo run study.yaml --dry-run --printshellcmds",
        allow_abbrev=False,
    )
    parser.add_argument("stage", metavar="STAGE", help="such as prepare, train or evaluate")
    parser.add_argument("--settings", metavar="FILE", required=True, help="as a dry run writes it")
    parser.add_argument("--log", metavar="FILE", required=True)
    parser.set_defaults(run=run, other_options=[])


def run(arguments: argparse.Namespace) -> int:
    from limo.study.jobs import warm_start

    # Ctrl-C ends the job at once, with no traceback. A file appears only once it is whole.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    stage, files = arguments.stage, arguments.other_options
    job = [stage, arguments.settings, arguments.log, *files]
    if stage not in _LIGHT_STAGES and (status := warm_start.hand_over(job)) is not None:
        return status
    # Imports make many objects and little garbage: collecting less saves a fifth of a short job.
    gc.set_threshold(50_000)
    from limo.study.jobs.runner import run_job

    status = run_job(stage, Path(arguments.settings), Path(arguments.log), files)
    gc.freeze()
    return status
