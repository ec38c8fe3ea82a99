"""How long the fits took, and what they warned of."""

from functools import partial

import pandas as pd

from limo.analysis.ranks import mean_ranks, measures_of_all
from limo.report.blocks import Block, Cell, Chapter, Figures, Paragraph, Plot, Table
from limo.report.cells import count, number, text
from limo.report.figures import cost
from limo.report.folder import StudyFolder
from limo.report.wording import counted, listed


def _seconds(value: float) -> Cell:
    return number(value, ".3f" if value < 1 else ".2f" if value < 10 else ",.1f")


def _time_table(study: StudyFolder, fits: pd.DataFrame) -> Table:
    timed = [method for method in study.methods if method in set(fits["method"])]
    medians = fits.groupby(["dataset", "method"], sort=False)["fit_seconds"].median()
    return Table(
        "fit_seconds",
        "Seconds to fit one split",
        f"Median over splits, tuning included, on {study.provenance['hardware']}. Times depend on "
        "what else the machine was running.",
        ["Dataset", *timed],
        [
            [Cell(name), *(_seconds(medians.get((name, m), float("nan"))) for m in timed)]
            for name in study.datasets
        ],
        medians.reset_index(),
    )


def _time_figure(study: StudyFolder, fits: pd.DataFrame) -> list[Block]:
    if mean_ranks(study.ranks).isna().all():
        return []
    complete = len(measures_of_all(study.ranks)) == len(study.measures)
    measures = "all measures" if complete else "the measures that every method has"
    caption = (
        "Fit time, tuning included (geometric mean over datasets), against the average rank over "
        f"{measures}. The top left is fast and good."
    )
    looks = {name: look for name, look in study.looks.items() if name in set(fits["method"])}
    draw = partial(cost.fit_time, fits, study.ranks, looks)
    return [Figures([Plot("fit_time", caption, draw)])]


def _warning_table(warned: pd.DataFrame) -> Table:
    runs = warned.groupby(["dataset", "method"], sort=False)["warnings"]
    counts = runs.agg(fits="size", first_warning="first").reset_index()
    return Table(
        "warnings",
        "Fits that gave a warning",
        "Their results are included. Every warning is in data/fits.csv.",
        ["Dataset", "Method", "Fits", "First warning"],
        [
            [Cell(row.dataset), Cell(row.method), count(row.fits), _shortened(row.first_warning)]
            for row in counts.itertuples()
        ],
        counts,
        label_columns=2,
    )


def _shortened(warning: str, limit: int = 300) -> Cell:
    return text(warning if len(warning) <= limit else f"{warning[:limit]}…")


def fit_time(study: StudyFolder) -> Chapter | None:
    fits = study.data("fits")
    timed, blocks = fits.dropna(subset="fit_seconds"), list[Block]()
    if len(timed):
        blocks += [*_time_figure(study, timed), study.layout.arranged(_time_table(study, timed))]
    elif fits["warnings"].isna().all():
        return None
    if outside := [method for method in study.methods if study.is_outside(method)]:
        blocks.append(Paragraph(f"Trained elsewhere, and so not timed: {listed(outside)}."))
    gaps = fits.dropna(subset="duality_gap").groupby("method", sort=False)["duality_gap"].max()
    if len(gaps):
        largest = listed(f"{gap:.2g} for {method}" for method, gap in gaps.items())
        blocks.append(Paragraph(f"The batch solver's largest relative duality gap is {largest}."))
    warned = fits.dropna(subset="warnings")
    if warned.empty:
        return Chapter("Fit time", [*blocks, Paragraph("No fit gave a warning.")])
    finding = (
        f"{len(warned)} of {counted(len(fits), 'fit')} gave a warning "
        f"({listed(warned['method'].unique())}); they are listed under fit time."
    )
    return Chapter("Fit time", [*blocks, _warning_table(warned)], [finding])
