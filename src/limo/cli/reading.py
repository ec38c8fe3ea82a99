"""The options that say how to read a file. Every command that reads one has them."""

import argparse
import re
from collections.abc import Iterable
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

from limo.datasets.options import ORIENTATIONS, Labels, Options
from limo.datasets.readers.registry import FORMATS

if TYPE_CHECKING:
    from limo.datasets.dataset import Dataset

#: A flag that takes several names, and adds up if it is repeated.
NAMES: dict[str, Any] = {"metavar": "NAME", "nargs": "+", "action": "extend"}
_COLUMN_OPTIONS = {
    "--ignore": "columns to leave out",
    "--text": "columns of free text",
    "--categorical": "columns that hold categories",
    "--keep": "features to keep, although they look like an identifier or repeat a label",
}


def add_reading_options(parser: argparse.ArgumentParser, *, of_columns: bool = True) -> None:
    """Without `of_columns`, those that a stored model settles are left out."""
    add = parser.add_argument_group("options that settle what cannot be inferred").add_argument
    if of_columns:
        add(
            "--labels",
            help="a Mulan XML file, column names, a quoted glob, a column of tags, "
            "a label file, or the label matrix of a .mat or .npz file",
            **NAMES,
        )
        for flag, text in _COLUMN_OPTIONS.items():
            add(flag, help=text, **NAMES)
        add(
            "--unknown",
            metavar="CODE",
            type=lambda code: code if code == "missing" else int(code),
            choices=("missing", 0, -1),
            help="how an unknown label is written: missing (an empty cell), 0 or -1",
        )
        add(
            "--tag-separator",
            metavar="TEXT",
            type=lambda text: text.replace(r"\t", "\t"),
            help=r"what stands between the tags of a cell; '\t' is a tab",
        )
        add("--orientation", choices=ORIENTATIONS, help="where a label matrix has its instances")
    add("--decimal", metavar="MARK", choices=(".", ","), help="'.' or ',', where 1,234 is unclear")
    add(
        "--header",
        action=argparse.BooleanOptionalAction,
        help="whether a table's first row names its columns; if not, they are 0, 1, ...",
    )
    add("--sheet", metavar="NAME", help="the sheet of a workbook")
    add("--encoding", help="of text that is not UTF-8, UTF-16 or Windows-1252")
    add("--format", choices=FORMATS, help="if the file's name does not say")
    add("--features", metavar="NAME", help="the feature matrix of a .mat or .npz file")


def add_data_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "data", metavar="DATA", type=Path, help="a data file, or a name in the catalog"
    )
    add_reading_options(parser)
    parser.set_defaults(unknown="missing")


def options_of(arguments: argparse.Namespace) -> Options:
    return Options(**{item.name: getattr(arguments, item.name, None) for item in fields(Options)})


def labels_of(arguments: argparse.Namespace) -> Labels:
    labels = arguments.labels
    if labels and arguments.header is False and re.fullmatch(r"\d+(,\d+)+", ",".join(labels)):
        labels = ",".join(labels).split(",")
    return labels[0] if len(labels or ()) == 1 else labels


def load_data(arguments: argparse.Namespace) -> "Dataset":
    from limo.datasets.loading import load

    return load(arguments.data, labels_of(arguments), **vars(options_of(arguments)))


def check_output(output: Path, inputs: Iterable[Path], option: str = "--output") -> None:
    """Refuse an output that is a folder, or one of the inputs under any name."""
    if output.is_dir():
        raise ValueError(f"{option} {output} is a folder; name a new file")
    for path in map(Path.expanduser, inputs):
        if output.exists() and path.exists() and output.samefile(path):
            raise ValueError(f"{option} {output} would replace the input {path}; name a new file")
