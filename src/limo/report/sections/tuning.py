"""What tuning chose, and how the solvers and the two λ behave."""

import pandas as pd

from limo.analysis.lambdas import lambda_ranks
from limo.measures.records import MEASURES
from limo.report.blocks import Block, Cell, Choice, Figures, Paragraph, Section, Table
from limo.report.cells import count, number, text
from limo.report.folder import StudyFolder
from limo.report.wording import MARGIN_TITLES, by_margin, file_stems


def _choice_table(name: str, method: str, choices: pd.DataFrame) -> Table:
    margins = choices["measure"].map(lambda key: MEASURES[key].margin)
    groups = list(by_margin(choices["measure"].unique()))
    counts = pd.crosstab(choices["candidate"].fillna(""), margins)[groups]
    counts = counts.assign(total=counts.sum(axis=1))
    counts = counts.sort_values("total", ascending=False, kind="stable")
    return Table(
        name,
        f"How often each candidate of {method} was chosen",
        "One choice for each dataset, split and measure, counted by the margin that optimises the "
        "measure. A candidate that was never chosen is not listed.",
        ["Candidate", *(group.capitalize() for group in groups), "Total", "Share"],
        [
            [text(candidate), *map(count, row), number(row["total"] / len(choices), ".1%")]
            for candidate, row in counts.iterrows()
        ],
        counts.reset_index(),
    )


def tuning(study: StudyFolder) -> Section | None:
    choices = study.data("tuning")
    if choices.empty:
        return None
    stems = file_stems(choices["method"].unique())
    options: dict[str, list[Block]] = {
        method: [_choice_table(f"tuning_{stems[method]}", method, made)]
        for method, made in choices.groupby("method", sort=False)
    }
    lead = (
        "A tuned method picks a candidate for each measure, by validation on the training rows of "
        "each split. Every choice is in data/tuning.csv."
    )
    return Section("Tuning", [Paragraph(lead), Choice("Method", options)])


def _convergence_table(traces: pd.DataFrame) -> Table:
    run = ["dataset", "objective_kind", "solver"]
    last = traces.loc[traces.groupby(run, sort=False)["seconds"].idxmax()]
    return Table(
        "convergence",
        "Where each solver stops",
        "No weights can have an objective below the certified bound. The SGD's row is its "
        "longest run.",
        ["Dataset", "Pair weights", "Solver", "Seconds", "Objective", "Lower bound"],
        [
            [
                *map(Cell, (row.dataset, row.objective_kind, row.solver)),
                number(row.seconds, ".2f"),
                *(number(value, ",.1f") for value in (row.objective, row.lower_bound)),
            ]
            for row in last.itertuples()
        ],
        last,
        label_columns=3,
    )


def _best_lambda_table(lambda_map: pd.DataFrame) -> Table:
    ranks = lambda_ranks(lambda_map)
    best = ranks[ranks["rank"] == ranks.groupby(["dataset", "margin"])["rank"].transform("min")]
    pairs = [f"({row.lambda_label:g}, {row.lambda_instance:g})" for row in best.itertuples()]
    named = best.assign(pair=pairs).groupby(["dataset", "margin"])["pair"].agg(" ".join)
    groups = list(by_margin(lambda_map["measure"].unique()))
    return Table(
        "best_lambdas",
        "The best (λ1, λ2) for the measures of each margin",
        "λ1 weighs the label-wise term and λ2 the instance-wise term. Best is by mean rank over "
        "the measures, out-of-fold on the first split's training rows; ties are all listed.",
        ["Dataset", *(MARGIN_TITLES[group].capitalize() for group in groups)],
        [
            [Cell(dataset), *(Cell(named.get((dataset, group), "n/a")) for group in groups)]
            for dataset in ranks["dataset"].unique()
        ],
        best,
    )


def solvers(study: StudyFolder) -> Section | None:
    if not study.has("solver"):
        return None
    blocks: list[Block] = [
        Paragraph(
            "The authors' SGD shrinks its weights only when a pair is violated, so it is not an "
            "exact minimiser of LIMO's objective. The batch solver is, and certifies a lower bound."
        ),
        Figures(["convergence", "lambda_map"]),
    ]
    if len(traces := study.data("convergence")):
        blocks.append(_convergence_table(traces))
    if len(lambda_map := study.data("lambda_map")):
        blocks.append(_best_lambda_table(lambda_map))
    return Section("Solvers", blocks)
