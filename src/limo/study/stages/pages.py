"""Write the Markdown and HTML reports."""

from limo.report.pages import write_pages
from limo.study.report_tasks import Pages


def run(task: Pages) -> None:
    write_pages(task.report)
