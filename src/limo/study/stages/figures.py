"""Draw the figures."""

from limo.report.figures import write_figures
from limo.study.job import Job


def run(job: Job) -> None:
    write_figures(job.outputs[0].parent)
