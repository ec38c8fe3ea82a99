"""The `limo` command."""

import argparse
import os
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module

from limo import __version__

COMMANDS = (
    *("evaluate", "describe", "init", "run", "splits"),
    *("report", "compare", "train", "predict", "job"),
)


def build_parser(first_word: str = "") -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="limo",
        description="Measure multi-label predictions, and compare methods in reproducible studies.",
        epilog="To start: limo init my-study && limo run my-study/study.yaml",
    )
    parser.add_argument("--version", action="version", version=f"limo {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    # A job depends on the code that it loads, so it loads no other command.
    for name in [first_word] if first_word in COMMANDS else COMMANDS:
        module = import_module(f"limo.cli.{name}")
        command = commands.add_parser(
            name, help=module.HELP, description=module.DESCRIPTION, epilog=module.EPILOG
        )
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    return parser


def _show_warning(message: Warning | str, *_place: object, **_more: object) -> None:
    print(f"limo: note: {message}", file=sys.stderr)


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status: 2 for bad input."""
    words = list(sys.argv[1:] if argv is None else argv) or ["--help"]
    parser = build_parser(words[0])
    arguments, unknown = parser.parse_known_args(words)
    if unknown and "other_options" not in arguments:
        parser.error(f"unrecognized arguments: {' '.join(unknown)}")
    arguments.other_options = unknown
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
