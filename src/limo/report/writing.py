"""Writes a report's tables, figures and pages from the results in its folder."""

import json
from dataclasses import replace
from pathlib import Path

import matplotlib.style

from limo._csv import write_csv
from limo._files import write_text
from limo.report.blocks import Chapter, Document, plots_in, tables_in
from limo.report.figures.files import save_all
from limo.report.figures.style import STYLE
from limo.report.formats.html import html_page
from limo.report.formats.latex import latex_table
from limo.report.formats.markdown import markdown_page, markdown_table
from limo.report.results.folder import StudyFolder
from limo.report.sections.overview import overview
from limo.report.sections.setup import scope
from limo.report.text.latex_names import latex_names
from limo.report.text.weak import with_labels_named
from limo.store.written import replacing


def _naming_labels(study: StudyFolder, chapter: Chapter) -> Chapter:
    return replace(chapter, blocks=with_labels_named(study, chapter.blocks))


def build_chapters(study: StudyFolder) -> list[Chapter]:
    """What each section has to show, and a chapter that gathers their findings."""
    chapters, first_tabs = [], set()
    for section in study.sections:
        if chapter := section.chapter(study):
            chapter = _naming_labels(study, chapter) if section.uses_training_labels else chapter
            chapters.append(replace(chapter, tab=section.tab))
            first_tabs |= {section.tab} if section.opens_report else set()
    opening = [chapter for chapter in chapters if chapter.tab in first_tabs]
    body = [chapter for chapter in chapters if chapter.tab not in first_tabs]
    return [*opening, _naming_labels(study, overview(study, [*body, *opening])), *body]


def build_document(study: StudyFolder) -> Document:
    config = study.provenance["config"]
    title = str(config.get("title") or f"Multi-label study: {study.provenance['study']}")
    summary = str(config.get("summary") or "").strip()
    return Document(title, summary, scope(study), build_chapters(study))


def write_tables(folder: str | Path) -> None:
    """Write `tables/`, and what the sections export, in a study's report folder."""
    study = StudyFolder(folder)
    names = latex_names(study)
    with replacing(study.path, "tables") as target:
        for chapter in build_chapters(study):
            for table in tables_in(chapter.blocks):
                stem = target / "tables" / table.name
                write_csv(f"{stem}.csv", table.data)
                write_text(f"{stem}.md", markdown_table(table) + "\n")
                write_text(f"{stem}.tex", latex_table(table, names))
        for section in study.sections:
            for name, export in section.exports.items():
                write_csv(target / name, export(study))


def write_figures(folder: str | Path, n_processes: int = 1) -> None:
    """Write `figures/` in a study's report folder."""
    study = StudyFolder(folder)
    # Starting from the defaults keeps a user's matplotlibrc out of the report.
    with matplotlib.style.context(["default", STYLE]), replacing(study.path, "figures") as target:
        (target / "figures").mkdir()
        plots = [
            (chapter, plot)
            for chapter in build_chapters(study)
            for plot in plots_in(chapter.blocks)
        ]
        save_all([plot for _, plot in plots], target / "figures", n_processes)
        # For `snakemake --report`.
        captions = {plot.name: {"chapter": at.title, "text": plot.caption} for at, plot in plots}
        write_text(target / "figures" / ".captions.json", json.dumps(captions))


def write_pages(folder: str | Path) -> None:
    """Write `README.md` and `report.html` in a report folder that already has its figures."""
    study = StudyFolder(folder)
    figures = study.path / "figures"
    if not figures.is_dir():
        raise FileNotFoundError(f"{figures} is missing: write the figures before the pages")
    images = {path.stem: path for path in figures.glob("*.svg")}
    document = build_document(study)
    with replacing(study.path, "pages") as target:
        write_text(target / "README.md", markdown_page(document, images))
        write_text(target / "report.html", html_page(document, study, images))
