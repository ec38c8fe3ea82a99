"""limo's one look at a study before Snakemake decides what runs."""

import sys

from limo.store.written import check_replaceable
from limo.study.description import describe_study
from limo.study.jobs import warm_start
from limo.study.jobs.graph import JobGraph
from limo.study.jobs.report_tasks import ReportPart
from limo.study.outside.check import check_outside_files


def review(graph: JobGraph, *, is_embedded: bool) -> None:
    """Write the settings files, and say what is out of date and what would stop the run."""
    graph.tell_snakemake(rules_may_differ=is_embedded)
    check_outside_files(graph, read=not is_embedded)
    for line in graph.changes():
        print(line, file=sys.stderr)
    for section in graph.study.sections:
        if section.notice and (notice := section.notice(describe_study(graph.study))):
            print(notice, file=sys.stderr)
    due = [task for key, task in graph.tasks.items() if graph.why_run(key)]
    for task in due:
        try:
            if isinstance(task, ReportPart):
                check_replaceable(task.report, task.part, task.outputs().values())
        except ValueError as error:
            print(f"The job {task.stage} will fail: {error}", file=sys.stderr)
    if sum(task.stage in ("train", "evaluate") and not task.user_code for task in due) > 1:
        warm_start.start()
