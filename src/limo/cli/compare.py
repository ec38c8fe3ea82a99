"""`limo compare`: say where two reports differ."""

import argparse
from pathlib import Path

HELP = "show what changed between two report folders"
DESCRIPTION = """\
Show the means and ranks that differ between two reports, with an interval for each difference.
Fit times are ignored. The exit status is 0 if the values are the same, 1 if not, and 2 for bad
input."""
EPILOG = "Example: limo compare reports/study reports/rerun --tolerance 1e-9"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("first", type=Path, metavar="A", help="the report folder before the change")
    parser.add_argument("second", type=Path, metavar="B", help="the report folder after it")
    parser.add_argument(
        "--tolerance",
        type=float,
        default=0.0,
        metavar="T",
        help="the largest absolute difference that counts as the same (default: 0)",
    )
    parser.add_argument(
        "--common", action="store_true", help="compare only the values that both reports have"
    )


def run(arguments: argparse.Namespace) -> int:
    from limo.report.comparison import compare_folders

    comparison = compare_folders(
        arguments.first, arguments.second, arguments.tolerance, common=arguments.common
    )
    print("\n".join(comparison.lines))
    return 0 if comparison.same else 1
