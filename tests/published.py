"""The tables of the published studies, which the repository does not hold as files."""

from functools import cache
from pathlib import Path

from limo.report.blocks import tables_in
from limo.report.results.folder import StudyFolder
from limo.report.writing import build_chapters

PUBLISHED = Path(__file__).parents[1] / "reports/published"


@cache
def published_tables(study):
    chapters = build_chapters(StudyFolder(PUBLISHED / study))
    return {table.name: table.data for chapter in chapters for table in tables_in(chapter.blocks)}
