"""Draw the figures."""

from limo.report.drawing import write_figures
from limo.study.report_tasks import Figures


def run(task: Figures) -> None:
    write_figures(task.report)
