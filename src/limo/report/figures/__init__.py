"""Every figure of a report, as PDF and PNG, one column wide."""

from collections.abc import Iterator
from pathlib import Path

import matplotlib.style
from matplotlib.figure import Figure

from limo._files import atomic_folder
from limo.analysis.ranks import dataset_ranks
from limo.analysis.significance import can_test_ranks
from limo.analysis.variants import VARIANTS
from limo.report.figures import benchmarks, ranks, solvers, theory
from limo.report.figures.style import STYLE, method_looks, save
from limo.report.folder import StudyFolder


def draw_figures(study: StudyFolder) -> Iterator[tuple[str, Figure]]:
    """Each figure that the study has the data for, with its file stem."""
    looks = method_looks(study.methods)
    yield "average_ranks", ranks.average_ranks(study.ranks, looks)
    if len(study.calibrated_ranks):
        yield "like_for_like_ranks", ranks.average_ranks(study.calibrated_ranks, looks)
    for measure in study.measures:
        if can_test_ranks(by_dataset := dataset_ranks(study.summary, measure)):
            diagram = ranks.critical_difference_diagram(by_dataset, measure, looks)
            yield f"critical_difference_{measure}", diagram
    if study.ranks["average_rank"].notna().any():
        yield "fit_time", benchmarks.fit_time(study.data("fits"), study.ranks, looks)
    for part, margins in study.data("margins").groupby("part"):
        shares = benchmarks.margin_shares(margins, study.summary, study.facts["labels"], looks)
        yield f"margin_shares_{part}", shares
    if study.has("theory"):
        yield "micro_auc_curve", theory.micro_auc_curve(study.data("micro_auc_curve"))
        yield "threshold_shifts", theory.threshold_shifts(study.data("threshold_shifts"))
    if study.has("synthetic"):
        variants = method_looks(list(VARIANTS.values()))
        yield "synthetic_data", theory.synthetic_data(study.data("synthetic_points"))
        margins = study.data("synthetic_margins")
        yield "synthetic_margins", theory.synthetic_margins(margins, variants)
    if study.has("solver"):
        if len(traces := study.data("convergence")):
            yield "convergence", solvers.convergence(traces)
        if len(values := study.data("lambda_map")):
            yield "lambda_map", solvers.lambda_map(values)


def write_figures(folder: str | Path) -> None:
    """Write `figures/` in a study's report folder."""
    study = StudyFolder(folder)
    # Starting from the defaults keeps a user's matplotlibrc out of the report.
    with (
        matplotlib.style.context(["default", STYLE]),
        atomic_folder(study.path / "figures") as target,
    ):
        for name, figure in draw_figures(study):
            save(figure, target / name)
