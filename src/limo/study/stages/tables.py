"""Write the finished tables."""

from limo.report.tables import write_tables
from limo.study.tasks import Tables


def run(task: Tables) -> None:
    write_tables(task.report)
