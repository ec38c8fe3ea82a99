"""The process in which `limo run` starts Snakemake."""

import gc
import sys
from argparse import ArgumentParser, Namespace
from contextlib import chdir
from pathlib import Path


def parse_options(options: list[str]) -> tuple[ArgumentParser, Namespace]:
    """Snakemake's parser and settings, with a job for each core unless these set a limit.

    No profile can hold this default. Beside `jobs`, Snakemake ignores the `--cores` of a local
    run, and `cores` would also cap the threads of a cluster's jobs.
    """
    from snakemake.cli import parse_args
    from snakemake.utils import available_cpu_count

    parser, settings = parse_args(options)
    if not settings.cores and not settings.jobs:
        settings.jobs = available_cpu_count()
    return parser, settings


def _accept_older_results(settings: Namespace) -> int:
    from snakemake.cli import parse_config
    from snakemake.utils import update_config

    from limo.study.config.yaml_file import read_yaml
    from limo.study.jobs import CAUSE_PREFIX
    from limo.study.jobs.acceptance import accept_results
    from limo.study.study import load_study

    file = Path(settings.configfile[-1])
    try:
        keys = read_yaml(file)
        update_config(keys, parse_config(settings.config))
        with chdir(settings.directory):
            return accept_results(load_study(keys, [file], check=False))
    except (ValueError, OSError) as error:
        sys.exit(f"{CAUSE_PREFIX}{error}")


def main() -> None:
    # Imports make many objects and little garbage: collecting less saves a second.
    gc.set_threshold(50_000)
    from snakemake.cli import args_to_api
    from snakemake.exceptions import print_exception

    try:
        parser, settings = parse_options(sys.argv[1:])
        accepts = settings.touch and not settings.dryrun
        count = _accept_older_results(settings) if accepts else 0
        succeeded = args_to_api(settings, parser)
    except Exception as error:
        print_exception(error)
        sys.exit(1)
    # Only now are Snakemake's own records up to date too.
    if accepts and succeeded:
        rest = "The next run makes the report, and whatever has new settings or data."
        print(f"limo: {count} older results accepted. {rest}", file=sys.stderr)
    gc.freeze()
    sys.exit(0 if succeeded else 1)
