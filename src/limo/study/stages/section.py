"""Compute the tables of an optional section."""

from pathlib import Path

from limo._csv import write_csv
from limo.report.registry import SECTIONS
from limo.store.written import replacing
from limo.study.jobs.report_tasks import ComputeSection


def run(task: ComputeSection) -> None:
    computation = SECTIONS[task.section].computation
    assert computation
    tables = computation.function(task)
    with replacing(task.report, task.part) as target:
        for name, path in zip(computation.tables, task.tables, strict=True):
            write_csv(target / path.relative_to(task.report), tables[Path(name).stem])
