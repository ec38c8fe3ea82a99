"""Every table of a report, as CSV, Markdown and LaTeX."""

from pathlib import Path

from limo._csv import write_csv
from limo._files import atomic_folder, write_text
from limo.report.blocks import tables_in
from limo.report.contents import build_chapters
from limo.report.folder import StudyFolder
from limo.report.formats.latex import latex_table
from limo.report.formats.markdown import markdown_table


def write_tables(folder: str | Path) -> None:
    """Write `tables/`, and what the sections export, in a study's report folder."""
    study = StudyFolder(folder)
    with atomic_folder(study.path / "tables") as target:
        for chapter in build_chapters(study):
            for table in tables_in(chapter.blocks):
                write_csv(target / f"{table.name}.csv", table.data)
                write_text(target / f"{table.name}.md", markdown_table(table) + "\n")
                write_text(target / f"{table.name}.tex", latex_table(table))
    for section in study.sections:
        for name, export in section.exports.items():
            write_csv(study.path / name, export(study))
