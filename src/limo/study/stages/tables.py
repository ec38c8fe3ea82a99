"""Write the finished tables."""

from limo.report.tables import write_tables
from limo.study.report_tasks import Tables


def run(task: Tables) -> None:
    write_tables(task.report)
