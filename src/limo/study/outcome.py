"""What the terminal says at the end of a run."""

import csv
from collections import defaultdict
from statistics import fmean

from limo.report.wording import counted
from limo.study.graph import JobGraph
from limo.study.plan import JobKey
from limo.study.study import Study

MAX_METHODS_SHOWN = 5


def _leaders(study: Study) -> list[str]:
    shown = {method.name: method.label or method.name for method in study.config.methods}
    by_measure: dict[str, dict[str, float]] = defaultdict(dict)
    with study.paths.ranks.open(encoding="utf-8", newline="") as table:
        for row in csv.DictReader(table):
            # The file guards some names against spreadsheets with a leading apostrophe.
            name = row["method"] if row["method"] in shown else row["method"][1:]
            if row["average_rank"]:
                by_measure[row["measure"]][name] = float(row["average_rank"])
    # An outside method may lack some measures, whose ranks are then among fewer methods.
    common = [ranks for ranks in by_measure.values() if len(ranks) == len(shown)]
    if len(shown) < 2 or not common:
        return []
    means = {name: fmean(ranks[name] for ranks in common) for name in shown}
    leading = sorted(means, key=means.__getitem__)[:MAX_METHODS_SHOWN]
    lines = [f"  {means[name]:5.2f}  {shown[name]}" for name in leading]
    return [f"Leading methods, by mean rank over {counted(len(common), 'measure')}:", *lines]


def closing_lines(study: Study) -> list[str]:
    """The leading methods and where the report is, as far as they are up to date."""
    graph, paths = JobGraph(study), study.paths
    if graph.must_run(JobKey("rank")):
        return []
    if graph.must_run(JobKey("pages")):
        return [*_leaders(study), f"Results: {paths.report.absolute()}"]
    return [*_leaders(study), f"Report: {paths.page.absolute()}"]
