"""What the report says of the solvers and of the two λ."""

from functools import partial

from limo.paper.solver import figures
from limo.paper.solver.lambdas import MAP_SMOOTHING
from limo.report.blocks import Chapter, Paragraph, Plot
from limo.report.results.folder import StudyFolder
from limo.report.text.wording import listed


def chapter(study: StudyFolder) -> Chapter:
    traces, values = study.data("convergence"), study.data("lambda_map")
    datasets = listed(values["dataset"].unique())
    convergence = Plot(
        "convergence",
        f"How far each solver's objective on {datasets} lies above the best certified lower bound, "
        "relative to it, against time, with normalised pair weights and with the plain sum. The "
        "SGD has no pair weights: its line joins runs of growing length, judged by each objective.",
        partial(figures.convergence, traces),
    )
    lambda_map = Plot(
        "lambda_map",
        f"Mean rank of each pair of λ among all pairs (1 is best) on {datasets}, "
        "over the measures that each margin optimises. Values are out-of-fold, on training rows.",
        partial(figures.lambda_map, values),
    )
    lead = Paragraph(
        "The authors' SGD shrinks its weights only when a pair is violated, so it is not an "
        "exact minimiser of LIMO's objective. The batch solver approaches the minimum and "
        "certifies a lower bound, if its smoothing may shrink, as in the convergence plot. "
        "With a fixed smoothing it minimises a smoothed hinge instead. The λ map uses that, "
        f"with a width of {MAP_SMOOTHING:g}."
    )
    return Chapter("Solvers", [lead, convergence, lambda_map])
