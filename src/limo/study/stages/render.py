"""Write the report's tables, its figures or its pages."""

import shutil

from limo._files import atomic_path
from limo.report.writing import write_figures, write_pages, write_tables
from limo.study.jobs.report_tasks import Render

_WRITERS = {"tables": write_tables, "figures": write_figures, "pages": write_pages}


def run(task: Render) -> None:
    _WRITERS[task.stage](task.report)
    # These files link to each other, so a rule that wants one elsewhere gets a copy.
    for name, path in zip(task.names, task.written, strict=True):
        if path != task.report / name:
            with atomic_path(path) as partial:
                shutil.copyfile(task.report / name, partial)
