"""Write the Markdown and HTML reports."""

from limo.report.pages import write_pages
from limo.study.job import Job


def run(job: Job) -> None:
    write_pages(job.outputs[0].parent)
