"""The process in which `limo run` starts Snakemake."""

import gc
import sys
from contextlib import redirect_stderr, redirect_stdout, suppress
from io import StringIO


def with_default_limit(options: list[str]) -> list[str]:
    """`options` and a job for each core, unless they or their profiles set a limit.

    No profile can hold this default. Beside `jobs`, Snakemake ignores the `--cores` of a local
    run, and `cores` would also cap the threads of a cluster's jobs.
    """
    from snakemake.cli import parse_args
    from snakemake.utils import available_cpu_count

    # The run itself names the profiles, and any fault in the options.
    with redirect_stdout(StringIO()), redirect_stderr(StringIO()), suppress(Exception, SystemExit):
        _, settings = parse_args(options)
        if not settings.cores and not settings.jobs:
            return [*options, "--jobs", str(available_cpu_count())]
    return options


def main() -> None:
    # Imports make many objects and little garbage: collecting less saves a second.
    gc.set_threshold(50_000)
    from snakemake import cli

    try:
        cli.main(with_default_limit(sys.argv[1:]))
    finally:
        gc.freeze()
