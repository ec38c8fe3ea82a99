"""Every figure of a report, as PDF, SVG and PNG, one column wide."""

import json
from pathlib import Path

import matplotlib.style

from limo._files import atomic_folder, write_text
from limo.report.blocks import plots_in
from limo.report.contents import build_chapters
from limo.report.figures.files import save
from limo.report.figures.style import STYLE
from limo.report.folder import StudyFolder


def write_figures(folder: str | Path) -> None:
    """Write `figures/` in a study's report folder."""
    study, captions = StudyFolder(folder), {}
    # Starting from the defaults keeps a user's matplotlibrc out of the report.
    with (
        matplotlib.style.context(["default", STYLE]),
        atomic_folder(study.path / "figures") as target,
    ):
        for chapter in build_chapters(study):
            for plot in plots_in(chapter.blocks):
                save(plot.draw(), target / plot.name)
                captions[plot.name] = {"chapter": chapter.title, "text": plot.caption}
        # For `snakemake --report`.
        write_text(target / ".captions.json", json.dumps(captions))
