"""Check each cell of the paper's table by running it."""

from limo._csv import write_csv
from limo.analysis.theory import theory_tables
from limo.study.job import Job


def run(job: Job) -> None:
    tables = theory_tables(job.spec["seed"])
    for target in job.outputs:
        write_csv(target, tables[target.stem])
