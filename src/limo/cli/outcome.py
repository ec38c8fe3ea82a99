"""What the terminal says at the end of a run."""

from limo.report.registry import SECTIONS
from limo.report.text.wording import counted
from limo.study.jobs.graph import JobGraph
from limo.study.jobs.plan import JobKey
from limo.study.study import Study

MAX_METHODS_SHOWN = 5


def _leaders(study: Study) -> list[str]:
    if len(study.methods) < 2:
        return []
    # This loads pandas, which a run that stops before the ranks can do without.
    from limo.report.results.folder import StudyFolder

    folder = StudyFolder(study.paths.report)
    view = folder.view
    if not (common := view.common_measures):
        return []
    basis = view.heading(counted(len(common), "measure"), common)
    ranks = view.mean_ranks.sort_values(kind="stable")
    lines = [f"  {rank:5.2f}  {name}" for name, rank in ranks.head(MAX_METHODS_SHOWN).items()]
    if (control := folder.control) in ranks.index[MAX_METHODS_SHOWN:]:
        place = ranks.rank(method="min")[control]
        lines.append(f"  {ranks[control]:5.2f}  {control}, in place {place:.0f}")
    return [f"Leading methods, by mean rank over {basis}:", *lines]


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
