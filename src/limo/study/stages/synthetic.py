"""Run the synthetic study."""

from limo._csv import write_csv
from limo.analysis.synthetic import synthetic_tables
from limo.study.job import Job


def run(job: Job) -> None:
    tables = synthetic_tables(job.spec["seed"])
    for target in job.outputs:
        write_csv(target, tables[target.stem])
