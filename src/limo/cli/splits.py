"""`limo splits`: a study's splits as files, for a method that runs elsewhere."""

import argparse
import contextlib
from pathlib import Path

from limo.cli.run import add_study_arguments, settle_mirror, working_folder

HELP = "write a study's training and test rows, for a method that runs elsewhere"
DESCRIPTION = """\
Write DIR/<dataset>/<split>/{train,test}_{features,labels}. Splits and rows are numbered from 0,
and each file has its rows' numbers as `row`. The features are as they were read, with no
preprocessing."""
EPILOG = "Example: limo splits study.yaml --output splits"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_study_arguments(parser)
    parser.add_argument("--output", metavar="DIR", type=Path, required=True)
    parser.add_argument("--format", choices=("csv", "mat", "npz"), default="csv")


def run(arguments: argparse.Namespace) -> int:
    from limo.study.config.yaml_file import read_yaml
    from limo.study.outside.export import export_splits
    from limo.study.study import load_study

    keys, config = read_yaml(arguments.study), arguments.study.absolute()
    output = arguments.output.absolute()
    settle_mirror()
    with contextlib.chdir(working_folder(arguments)):
        study = load_study(keys, [config], check=False)
        for dataset in study.datasets:
            count = export_splits(study, dataset, output, arguments.format)
            print(f"{arguments.output / dataset}: splits 0 to {count - 1}")
    return 0
