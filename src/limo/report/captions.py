"""Each figure's category and caption, by file stem."""

from limo.measures.records import MEASURES

_MARGIN_SHARES = (
    "The share of positive margins on {part} rows, against the test measures that the margin "
    "should explain: label-wise margins for the first seven, instance-wise for the macro measures. "
    "A point is one method's mean on one dataset. Coverage is divided by the number of labels."
)

FIGURE_CAPTIONS: dict[str, tuple[str, str]] = {
    "average_ranks": (
        "Results",
        "Average rank of each method over the datasets (1 is best), with the measures grouped by "
        "the margin that optimises them.",
    ),
    "like_for_like_ranks": (
        "Results",
        "Average ranks on the thresholded measures when every method's scores get the same "
        "calibration.",
    ),
    "fit_time": (
        "Results",
        "Fit time, tuning included (geometric mean over datasets), against the average rank over "
        "all measures. The top left is fast and good.",
    ),
    **{
        f"critical_difference_{key}": (
            "Significance",
            f"Average ranks on {record.title}. A bar joins methods that Nemenyi's test does not "
            "part at the 5% level; CD is the gap that it needs.",
        )
        for key, record in MEASURES.items()
    },
    "micro_auc_curve": (
        "Theory",
        "Micro-AUC of double-effective scores on four fair-coin labels (mean and standard error). "
        "Uniform: independent uniform scores, given that they are double-effective. Normal cuts: "
        "scores lie an exponential distance beyond a standard normal cut for their row and one "
        "for their label.",
    ),
    "threshold_shifts": (
        "Theory",
        "Each thresholded measure when every cut is moved from its best place past a number of "
        "scores (mean of moving up and down), for each kind of effective scores and each "
        "threshold family. A global cut moves past that many scores of the whole matrix.",
    ),
    "synthetic_data": (
        "Synthetic study",
        "The synthetic data: uniform points in a square, and four labels that are half-planes. "
        "Positive points are dark.",
    ),
    "synthetic_margins": (
        "Synthetic study",
        "Distribution of the test margins over all repeats, in standard deviations of the scores. "
        "A variant is effective if its whole curve lies right of zero.",
    ),
    "margin_shares_test": ("Margins", _MARGIN_SHARES.format(part="test")),
    "margin_shares_train": ("Margins", _MARGIN_SHARES.format(part="training")),
    "convergence": (
        "Solvers",
        "How far each solver's objective lies above the best certified lower bound, relative to "
        "that bound, against time, with normalised pair weights and with the plain sum. The SGD "
        "has no pair weights: its line joins runs of growing length, judged by each objective.",
    ),
    "lambda_map": (
        "Solvers",
        "Mean rank of each pair of λ among all pairs (1 is best), over the datasets and the "
        "measures that each margin optimises. Values are out-of-fold, on training rows.",
    ),
}
