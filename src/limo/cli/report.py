"""`limo report`: tables, figures and the page from stored results."""

import argparse
from pathlib import Path

from limo.cli.reading import NAMES

HELP = "rebuild tables, figures and the page from a report folder, with no training"
DESCRIPTION = """\
Rank and test the stored results again, for all or some of the methods, measures and datasets.
It needs no data. The output is itself a report folder."""
EPILOG = "Example: limo report reports/study --methods mine br --mark --output for-paper"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, help="a report folder, such as reports/<study>")
    parser.add_argument(
        "--output",
        type=Path,
        required=True,
        metavar="DIR",
        help="where to write; an earlier output there is replaced, and your own files stay",
    )
    for kind in ("methods", "measures", "datasets"):
        parser.add_argument(f"--{kind}", help=f"keep only these {kind}, in this order", **NAMES)
    parser.add_argument("--control", metavar="METHOD", help="test the others against this method")
    parser.add_argument(
        "--digits", type=int, metavar="N", help="decimals of means and standard deviations"
    )
    parser.add_argument(
        "--transpose", action=argparse.BooleanOptionalAction, help="give each method a row"
    )
    parser.add_argument(
        "--mark",
        action=argparse.BooleanOptionalAction,
        help="mark the means that differ significantly from the control's",
    )
    parser.add_argument(
        "--tables-only", action="store_true", help="write no figures and no pages, which is faster"
    )


def run(arguments: argparse.Namespace) -> int:
    from limo.report.rebuild import rebuild
    from limo.report.results.selection import Selection

    selection = Selection(
        arguments.methods, arguments.measures, arguments.datasets, arguments.control
    )
    options = {name: getattr(arguments, name) for name in ("digits", "transpose", "mark")}
    layout = {name: value for name, value in options.items() if value is not None}
    output: Path = arguments.output
    rebuild(arguments.folder, output, selection, layout, tables_only=arguments.tables_only)
    print(f"Tables: {output / 'tables'}")
    if not arguments.tables_only:
        print(f"Report: {output / 'report.html'}")
    return 0
