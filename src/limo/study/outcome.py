"""What the terminal says at the end of a run."""

import csv
from collections import defaultdict
from statistics import fmean

from limo.study.graph import JobGraph
from limo.study.plan import JobKey
from limo.study.study import Study

MAX_METHODS_SHOWN = 5


def _leaders(study: Study) -> list[str]:
    ranks = defaultdict(list)
    with study.paths.ranks.open(encoding="utf-8", newline="") as table:
        rows = list(csv.DictReader(table))
    # The file guards some names against spreadsheets, but keeps the config's order.
    names = [method.name for method in study.config.methods]
    for position, row in enumerate(rows):
        if row["average_rank"]:
            ranks[names[position % len(names)]].append(float(row["average_rank"]))
    if len(ranks) < 2:
        return []
    leading = sorted(ranks, key=lambda name: fmean(ranks[name]))[:MAX_METHODS_SHOWN]
    lines = [f"  {fmean(ranks[name]):5.2f}  {name}" for name in leading]
    return [f"Leading methods, by mean rank over {len(ranks[leading[0]])} measures:", *lines]


def closing_lines(study: Study) -> list[str]:
    """The leading methods and where the report is, as far as they are up to date."""
    graph, paths = JobGraph(study), study.paths
    if graph.must_run(JobKey("rank")):
        return []
    if graph.must_run(JobKey("pages")):
        return [*_leaders(study), f"Results: {paths.report.absolute()}"]
    return [*_leaders(study), f"Report: {paths.page.absolute()}"]
