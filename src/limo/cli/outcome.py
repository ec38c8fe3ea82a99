"""What the terminal says at the end of a run."""

import csv
from collections import defaultdict
from statistics import fmean

from limo.report.registry import SECTIONS
from limo.report.text.wording import counted
from limo.study.jobs.graph import JobGraph
from limo.study.jobs.plan import JobKey
from limo.study.study import Study

MAX_METHODS_SHOWN = 5


def _leader_lines(means: dict[str, float], basis: str) -> list[str]:
    leading = sorted(means, key=means.__getitem__)[:MAX_METHODS_SHOWN]
    lines = [f"  {means[name]:5.2f}  {name}" for name in leading]
    return [f"Leading methods, by mean rank over {basis}:", *lines]


def _reports_leaders(study: Study) -> list[str]:
    # This loads pandas, which the plain ranks can do without.
    from limo.report.results.folder import StudyFolder

    view = StudyFolder(study.paths.report).view
    if not (common := view.common_measures):
        return []
    basis = view.heading(counted(len(common), "measure"), common)
    return _leader_lines(view.mean_ranks.to_dict(), basis)


def _own_leaders(study: Study) -> list[str]:
    shown = {method.name: method.label or method.name for method in study.methods.values()}
    by_measure: dict[str, dict[str, float]] = defaultdict(dict)
    with study.paths.ranks.open(encoding="utf-8", newline="") as table:
        for row in csv.DictReader(table):
            # The file guards some names against spreadsheets with a leading apostrophe.
            name = row["method"] if row["method"] in shown else row["method"][1:]
            if row["average_rank"]:
                by_measure[row["measure"]][name] = float(row["average_rank"])
    # An outside method may lack some measures, whose ranks are then among fewer methods.
    common = [ranks for ranks in by_measure.values() if len(ranks) == len(shown)]
    if not common:
        return []
    means = {shown[name]: fmean(ranks[name] for ranks in common) for name in shown}
    return _leader_lines(means, counted(len(common), "measure"))


def _leaders(study: Study) -> list[str]:
    if len(study.methods) < 2:
        return []
    is_plain = study.config.ranking == "protocol" and not study.config.rank_by
    is_marked = any(method.told_rates for method in study.methods.values())
    return _own_leaders(study) if is_plain and not is_marked else _reports_leaders(study)


def _opening_headlines(study: Study) -> list[str]:
    """What the report says before it ranks the methods."""
    opening = [SECTIONS[name] for name in study.config.sections if SECTIONS[name].opens_report]
    if not opening:
        return []
    from limo.report.blocks import Headline
    from limo.report.results.folder import StudyFolder

    folder = StudyFolder(study.paths.report)
    chapters = filter(None, (section.chapter(folder) for section in opening))
    blocks = [block for chapter in chapters for block in chapter.blocks]
    return [f"{block.text} {block.caveat}" for block in blocks if isinstance(block, Headline)]


def closing_lines(study: Study) -> list[str]:
    """The leading methods and where the report is, as far as they are up to date."""
    graph, paths = JobGraph(study), study.paths
    if graph.why_run(JobKey("rank")):
        return []
    if graph.why_run(JobKey("pages")):
        return [*_leaders(study), f"Results: {paths.report.absolute()}"]
    return [*_opening_headlines(study), *_leaders(study), f"Report: {paths.page.absolute()}"]
