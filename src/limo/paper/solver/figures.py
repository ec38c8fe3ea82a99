"""How the solvers converge, and which λ suit which measures."""

import pandas as pd
from matplotlib.figure import Figure

from limo.paper.grouping import BY_MARGIN
from limo.paper.solver.lambdas import lambda_ranks
from limo.report.figures.style import SERIES, add_legend, label_log_axis, new_figure, wrapped
from limo.report.text.wording import capitalised

_SOLVER_TITLES = {"batch": "batch solver", "sgd": "authors' SGD"}
# An objective on its bound, or a time of zero, has no place on a log axis.
_SMALLEST = 1e-6


def convergence(traces: pd.DataFrame) -> Figure:
    excess = (traces["objective"] - traces["lower_bound"]) / traces["lower_bound"]
    traces = traces.assign(excess=excess.clip(lower=_SMALLEST).where(traces["lower_bound"] > 0))
    datasets, kinds = (list(traces[name].unique()) for name in ("dataset", "objective_kind"))
    looks = dict(zip(_SOLVER_TITLES, SERIES, strict=False))
    figure = new_figure(0.3 + max(1.05 * len(datasets), 1.5))
    grid = figure.subplots(len(datasets), len(kinds), squeeze=False)
    for (dataset, kind), panel in traces.groupby(["dataset", "objective_kind"]):
        axes = grid[datasets.index(dataset), kinds.index(kind)]
        axes.set_title(wrapped(f"{dataset}, {kind}", 24))
        drawn = panel[panel["seconds"] > 0].dropna(subset="excess").sort_values("seconds")
        if drawn.empty:
            axes.text(0.5, 0.5, "no positive bound", ha="center")
            axes.set_axis_off()
            continue
        for solver, line in drawn.groupby("solver"):
            look = looks[solver]._asdict()
            axes.loglog(line["seconds"], line["excess"], markersize=2.5, markevery=[-1], **look)
        label_log_axis(axes.xaxis, axes.get_xlim(), most_ticks=4)
        label_log_axis(axes.yaxis, axes.get_ylim(), most_ticks=4)
        axes.grid()
    figure.supxlabel("seconds")
    figure.supylabel("(objective − bound) / bound")
    add_legend(figure, {_SOLVER_TITLES[solver]: look for solver, look in looks.items()})
    return figure


def lambda_map(values: pd.DataFrame) -> Figure:
    import seaborn as sns

    ranks = lambda_ranks(values)
    margins = list(BY_MARGIN.groups(values["measure"].unique()))
    n_pairs = len(ranks.groupby(["lambda_label", "lambda_instance"]))
    figure = new_figure(3.3)
    # The map always has all eleven measures, which fall into four groups.
    for axes, margin in zip(figure.subplots(2, 2).ravel(), margins, strict=True):
        table = ranks[ranks["margin"] == margin].pivot_table(
            "rank", index="lambda_instance", columns="lambda_label", dropna=False
        )
        sns.heatmap(
            table.iloc[::-1].rename(index="{:g}".format, columns="{:g}".format),
            vmin=1,
            vmax=n_pairs,
            cmap="Blues_r",
            cbar=False,
            annot=True,
            fmt=".1f" if table.shape[1] <= 5 else ".0f",
            annot_kws={"size": 6},
            linewidths=0.5,
            xticklabels=True,
            yticklabels=True,
            ax=axes,
        )
        axes.set(title=capitalised(BY_MARGIN.titles[margin]), xlabel="", ylabel="")
        axes.tick_params(length=0, labelrotation=0)
    figure.supxlabel("λ1, on the label-wise term")
    figure.supylabel("λ2, on the instance-wise term")
    return figure
