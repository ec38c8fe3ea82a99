"""Compute the tables of an optional section."""

from limo._csv import write_csv
from limo.sections.registry import SECTIONS
from limo.study.report_tasks import ComputeSection


def run(task: ComputeSection) -> None:
    computation = SECTIONS[task.section].computation
    assert computation
    tables = computation.function(task)
    for path in task.tables:
        write_csv(path, tables[path.stem])
