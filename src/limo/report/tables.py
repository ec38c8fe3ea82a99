"""Every table of a report, as CSV, Markdown and LaTeX."""

from pathlib import Path

from limo._csv import write_csv
from limo._files import atomic_folder, write_text
from limo.report.blocks import tables_in
from limo.report.contents import build_sections
from limo.report.folder import StudyFolder
from limo.report.formats.latex import latex_table
from limo.report.formats.markdown import markdown_table
from limo.report.sections.verdicts import study_claims


def write_tables(folder: str | Path) -> None:
    """Write `tables/` and `claims.csv` in a study's report folder."""
    study = StudyFolder(folder)
    with atomic_folder(study.path / "tables") as target:
        for section in build_sections(study):
            for table in tables_in(section.blocks):
                write_csv(target / f"{table.name}.csv", table.data)
                write_text(target / f"{table.name}.md", markdown_table(table) + "\n")
                write_text(target / f"{table.name}.tex", latex_table(table))
    write_csv(study.path / "claims.csv", study_claims(study))
