"""Prints whether Snakemake, given these options and their profiles, runs here with no core count.

`limo run` adds `--cores all` only then. On a cluster it would cap each job's threads.
"""

import sys

from snakemake.cli import parse_args

_, settings = parse_args(sys.argv[1:])
print(settings.executor in (None, "local", "dryrun", "touch") and settings.cores is None)
