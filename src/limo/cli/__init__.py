"""The `limo` command."""

import argparse
import os
import sys
import warnings
from collections.abc import Sequence

from limo import __version__
from limo.cli import adopt, compare, describe, evaluate, init, predict, report, run, splits, train


def _build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="limo",
        description="Measure multi-label predictions, and compare methods in reproducible studies.",
        epilog="To start: limo init my-study && limo run my-study/study.yaml",
    )
    parser.add_argument("--version", action="version", version=f"limo {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for command in (evaluate, describe, init, run, splits, report, compare, train, predict, adopt):
        command.add_parser(commands)
    return parser


def _show_warning(message: Warning | str, *_place: object, **_more: object) -> None:
    print(f"limo: note: {message}", file=sys.stderr)


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status: 2 for bad input."""
    parser = _build_parser()
    words = list(sys.argv[1:] if argv is None else argv)
    arguments, unknown = parser.parse_known_args(words or ["--help"])
    if unknown and "snakemake_options" not in arguments:
        parser.error(f"unrecognized arguments: {' '.join(unknown)}")
    arguments.snakemake_options = unknown
    try:
        with warnings.catch_warnings():
            warnings.showwarning = _show_warning
            return arguments.run(arguments)
    except BrokenPipeError:
        # The reader, such as `head`, has had enough; Python would complain again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (ValueError, OSError) as error:
        print(f"limo: error: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
