"""The chapters of a study's report, in order."""

from limo.report.blocks import Chapter
from limo.report.folder import StudyFolder
from limo.report.sections.findings import findings


def build_chapters(study: StudyFolder) -> list[Chapter]:
    """What each section has to show, after a chapter that gathers their findings."""
    chapters = [section.chapter(study) for section in study.sections]
    body = [chapter for chapter in chapters if chapter]
    return [findings(study, body), *body]
