"""Write the report's tables, its figures or its pages."""

import os
import shutil

from limo._files import atomic_path
from limo.report.writing import write_figures, write_pages, write_tables
from limo.study.jobs.report_tasks import Render


def run(task: Render) -> None:
    if task.stage == "figures":
        # Snakemake sets the variable from the rule's threads.
        write_figures(task.report, n_processes=int(os.environ.get("OMP_NUM_THREADS", 1)))
    else:
        (write_tables if task.stage == "tables" else write_pages)(task.report)
    # These files link to each other, so a rule that wants one elsewhere gets a copy.
    for name, path in zip(task.names, task.written, strict=True):
        if path != task.report / name:
            with atomic_path(path) as scratch:
                shutil.copyfile(task.report / name, scratch)
