"""The process in which `limo run` starts Snakemake."""

import gc
import sys
from argparse import Namespace
from contextlib import chdir, redirect_stderr, redirect_stdout, suppress
from io import StringIO
from pathlib import Path


def _settings_of(options: list[str]) -> Namespace | None:
    """What Snakemake makes of `options` and of their profiles."""
    from snakemake.cli import parse_args

    # The run itself names the profiles, and any fault in the options.
    with redirect_stdout(StringIO()), redirect_stderr(StringIO()), suppress(Exception, SystemExit):
        return parse_args(options)[1]
    return None


def with_default_limit(options: list[str]) -> list[str]:
    """`options` and a job for each core, unless they or their profiles set a limit.

    No profile can hold this default. Beside `jobs`, Snakemake ignores the `--cores` of a local
    run, and `cores` would also cap the threads of a cluster's jobs.
    """
    from snakemake.utils import available_cpu_count

    settings = _settings_of(options)
    if settings is None or settings.cores or settings.jobs:
        return options
    return [*options, "--jobs", str(available_cpu_count())]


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
    from snakemake import cli

    settings = _settings_of(sys.argv[1:])
    accepts = settings and settings.touch and not settings.dryrun
    count = _accept_older_results(settings) if settings and accepts else 0
    try:
        cli.main(with_default_limit(sys.argv[1:]))
    except SystemExit as end:
        # Only now are Snakemake's own records up to date too.
        if accepts and not end.code:
            rest = "The next run makes the report, and whatever has new settings or data."
            print(f"limo: {count} older results accepted. {rest}", file=sys.stderr)
        raise
    finally:
        gc.freeze()
