"""The report as a self-contained HTML page, and as Markdown for reading in a repository."""

from pathlib import Path

from limo._files import write_text
from limo.report.contents import build_document
from limo.report.folder import StudyFolder
from limo.report.formats.html import html_page
from limo.report.formats.markdown import markdown_page


def write_pages(folder: str | Path) -> None:
    """Write `README.md` and `report.html` in a report folder that already has its figures."""
    study = StudyFolder(folder)
    figures = study.path / "figures"
    if not figures.is_dir():
        raise FileNotFoundError(f"{figures} is missing: write the figures before the pages")
    images = {path.stem: path for path in figures.glob("*.svg")}
    document = build_document(study)
    write_text(study.path / "README.md", markdown_page(document, images))
    write_text(study.path / "report.html", html_page(document, study, images))
