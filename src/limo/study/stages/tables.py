"""Write the finished tables and the verdicts."""

from limo.report.tables import write_tables
from limo.study.job import Job


def run(job: Job) -> None:
    write_tables(job.outputs[0].parent)
