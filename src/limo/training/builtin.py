"""The methods and preprocessing steps that a config can name. Each is plain config data."""

import re
from dataclasses import dataclass
from typing import Any

from limo.models import grids
from limo.thresholds.policy import AUTHORS, AUTO, OWN, SHRINKAGE


@dataclass(frozen=True)
class Builtin:
    description: str
    #: The keys of a method's config entry.
    entry: dict[str, Any]
    #: Whether its scores are also evaluated under every threshold family.
    all_families: bool = False
    #: The keys in `references.bib` to cite for its estimator.
    cites: tuple[str, ...] = ()
    #: Which labels its estimator's `predict` gives, as a phrase.
    own_rule: str = ""


def _limo(description: str, lambda_label: float, lambda_instance: float) -> Builtin:
    params = {"lambda_label": lambda_label, "lambda_instance": lambda_instance}
    entry = {"estimator": "limo.LIMO", "params": params | {"fit_intercept": False}}
    return Builtin(
        description, entry | {"threshold": AUTHORS}, all_families=True, cites=("wu2017unified",)
    )


_SCALED = ["auto_scale"]
_RBF_FEATURES = [*_SCALED, {"estimator": "nystroem", "params": {"sharpness": 1.5}}]
_RICH_TEXT = {
    "estimator": "tfidf",
    "params": {"word_ngrams": 2, "char_ngrams": [2, 5], "max_features": 50_000},
}
_WIDE_HINGE = {"smoothing": [2], "intercept_scaling": [2]}
_LIKELY = "the labels with a probability above 0.5"
#: Validation rows of these were used to design the scaling, the grids and AutoStack.
_DESIGNED = {
    "designed_on": [
        *("flags", "cal500", "emotions", "birds", "genbase", "medical", "langlog", "enron"),
        *("scene", "yeast", "slashdot", "corel5k", "reutersk500", "bibtex", "ohsumed"),
        *("stackex_chess", "stackex_chemistry", "stackex_cs"),
    ]
}
_TUNED = {"threshold": AUTO, "shrinkage": SHRINKAGE, **_DESIGNED}


def _tuned(
    description: str, estimator: str, grid: Any, *cites: str, also: list[str] | None = None
) -> Builtin:
    """`also` is a second choice of preprocessing."""
    steps: dict[str, Any] = (
        {"preprocessing_grid": [_SCALED, also]} if also else {"preprocessing": _SCALED}
    )
    entry = {"estimator": estimator, "grid": grid, **steps}
    return Builtin(description, entry | _TUNED, cites=cites)


def _logistic(description: str, params: dict[str, Any] | None = None, **keys: Any) -> Builtin:
    entry = {
        "estimator": "limo.LogisticRelevance",
        "params": {"tol": 0.002} | (params or {}),
        "grid": grids.LOGISTIC,
        "preprocessing_grid": [_SCALED, _RBF_FEATURES],
    }
    return Builtin(description, entry | _TUNED | keys, own_rule=_LIKELY)


def _logistic_reduction(estimator: str, grid: list[float], tol: float = 0.01) -> dict[str, Any]:
    """The entry of a method that is built from logistic models. `grid` has the values of C."""
    entry = {"estimator": estimator, "params": {"C": 10, "tol": tol}, "grid": {"C": grid}}
    return entry | {"preprocessing": _SCALED, **_DESIGNED}


METHODS = {
    "limo": _limo("LIMO with both margins, by the authors' SGD", 1, 1),
    "limo-label": _limo("LIMO with the label-wise margin alone", 1, 0),
    "limo-inst": _limo("LIMO with the instance-wise margin alone", 0, 1),
    "br": Builtin(
        "binary relevance: a linear SVM for each label, squared hinge, C = 1",
        {"estimator": "limo.BinaryRelevance"},
        cites=("boutell2004",),
        own_rule="the labels with a score above 0",
    ),
    "ml-knn": Builtin(
        "ML-kNN with k = 10 and s = 1",
        {"estimator": "limo.MLkNN"},
        cites=("zhang2007",),
        own_rule=_LIKELY,
    ),
    "rank-svm": Builtin(
        "linear Rank-SVM with C = 1, solved to a duality gap of 0.001",
        {"estimator": "limo.RankSVM"},
        cites=("elisseeff2001",),
        own_rule="the labels above a row's threshold, which is a least-squares fit from its scores",
    ),
    "gfm": Builtin(
        "the F-measure maximiser on 10 neighbours",
        {"estimator": "limo.GFM"},
        cites=("waegeman2014",),
        own_rule="the label set with the best mean F1 against the neighbours' sets",
    ),
    "auto-stack": Builtin(
        "limo's own ensemble: a stack of logistic, kernel, neighbour and tree members",
        {"estimator": "limo.AutoStack", "preprocessing": [_RICH_TEXT], **_TUNED},
        cites=("wolpert1992",),
        own_rule=_LIKELY,
    ),
    "limo-tuned": Builtin(
        "LIMO by the batch solver, with a smoothed hinge",
        {
            "estimator": "limo.LIMO",
            "params": {"solver": "batch", "pair_weights": "balanced", "tol": 0.003},
            "grid": [
                {"lambda_label": [2], "lambda_instance": [20], **_WIDE_HINGE},
                {"lambda_label": [20], "lambda_instance": [2], **_WIDE_HINGE},
                {"lambda_label": [3], "lambda_instance": [0.3, 3], "smoothing": [0.3]},
                {"lambda_label": [1], "lambda_instance": [10], "smoothing": [0.3]},
                {"lambda_label": [30], "lambda_instance": [30], "smoothing": [0.3]},
            ],
            "preprocessing_grid": [_SCALED, _RBF_FEATURES],
            **_TUNED,
            "designed_on": [*_DESIGNED["designed_on"], "tmc2007"],
        },
    ),
    "prior": Builtin(
        "each label's training frequency", {"estimator": "limo.LabelPrior"}, own_rule=_LIKELY
    ),
    "logistic": _logistic("logistic regression for each label"),
    "assume-negative": _logistic(
        "logistic regression in which an unknown label counts as 0", takes_unknown_labels=False
    ),
    "weak-negatives": _logistic(
        "assume-negative with the weight 1 / (labels − 1) on each negative",
        {"weak_negatives": True},
        takes_unknown_labels=False,
    ),
    "noise-corrected": _logistic(
        "logistic regression whose loss allows for hidden and false positives, at their true rates",
        {"hidden_rate": "{hidden_rate}", "false_rate": "{false_rate}"},
        # A threshold that is fitted on weak labels would undo the correction.
        threshold=OWN,
        shrinkage=0,
    ),
    "kernel-ridge": _tuned(
        "RBF kernel ridge regression on the centred labels",
        "limo.KernelRidgeClassifier",
        grids.KERNEL_RIDGE,
    ),
    "mean-ensemble": Builtin(
        "the mean probability of tuned logistic regression, kernel ridge and a random forest",
        {"estimator": "limo.MeanEnsemble", "preprocessing": _SCALED, **_TUNED},
        own_rule=_LIKELY,
    ),
    "br-tuned": _tuned(
        "binary relevance with linear SVMs, tuned",
        "limo.BinaryRelevance",
        {"C": [0.03, 0.1, 0.3, 1, 3]},
    ),
    "rank-svm-tuned": _tuned("linear Rank-SVM, tuned", "limo.RankSVM", {"C": [1, 10, 30, 100]}),
    "ml-knn-tuned": _tuned("ML-kNN, tuned", "limo.MLkNN", {"k": [3, 10, 20, 40, 80]}),
    "lift": _tuned(
        "LIFT: an SVM for each label, on distances to its clusters",
        "limo.LIFT",
        {"C": [0.1, 1, 10, 100]},
        "zhang2015",
        also=["scale", "unit_rows"],
    ),
    "llsf": _tuned(
        "LLSF: sparse least squares that finds each label's own features",
        "limo.LLSF",
        [{"alpha": [0.01], "beta": [0.03, 0.1, 0.3, 1, 3]}, {"alpha": [0.1], "beta": [0.3]}],
        "huang2015",
        # It has no intercept, which centred features need.
        also=["max_abs", "unit_rows"],
    ),
    "camel": _tuned(
        "CAMEL: kernel ridge regression in which the labels collaborate",
        "limo.CAMEL",
        {"lambda2": [0.03, 0.1, 0.3, 3], "alpha": [0.1, 0.5]},
        "feng2019",
    ),
    "cc": Builtin(
        "a classifier chain of logistic models",
        _logistic_reduction("limo.ClassifierChain", [0.3, 1, 3, 10, 30, 100]),
        cites=("read2011",),
        own_rule="each link's decision",
    ),
    "ecc": Builtin(
        "ten logistic chains in random orders, on bootstrap samples",
        _logistic_reduction("limo.ChainEnsemble", [0.1, 1, 5, 30, 150], tol=0.05),
        cites=("read2011",),
        own_rule="the labels with a mean probability above 0.5",
    ),
    "lp": Builtin(
        "label powerset with multinomial logistic regression",
        _logistic_reduction("limo.LabelPowerset", [3, 30]),
        cites=("tsoumakas2011",),
        own_rule="the likeliest label set",
    ),
    "rakel": Builtin(
        "RAkEL: logistic label powersets on 2 × labels subsets of size 3",
        _logistic_reduction("limo.RAkEL", [0.2, 2, 10, 50]),
        cites=("tsoumakas2011",),
        own_rule="the labels with more than half of the votes",
    ),
    "random-forest": _tuned(
        "a random forest whose trees each predict all labels",
        "limo.models.forest.RandomForest",
        grids.FOREST,
        "breiman2001",
    ),
    "boosting": Builtin(
        "LightGBM for each label",
        {
            "estimator": "limo.models.boosting.Boosting",
            "params": {"colsample_bytree": None},
            "grid": {"n_estimators": [4, 12, 25, 50, 100]},
            **_TUNED,
        },
        cites=("ke2017",),
    ),
    "mlp": _tuned(
        "a neural network with one hidden layer, stopped early on held-out loss",
        "limo.models.mlp.MLP",
        {"alpha": [0.001, 0.03]},
        "pedregosa2011",
    ),
}
#: What to cite for each estimator.
CITES = {method.entry["estimator"]: method.cites for method in METHODS.values() if method.cites}
# Some are listed above by their module, and are public too.
CITES |= {re.sub(r"models\.\w+\.", "", name): cites for name, cites in CITES.items()}
OWN_RULES = {m.entry["estimator"]: m.own_rule for m in METHODS.values() if m.own_rule}
DEFAULT_METHODS = ("limo", "limo-label", "limo-inst", "br", "ml-knn", "rank-svm", "gfm")
DEFAULT_DATASETS = ("cal500", "enron", "medical", "corel5k", "bibtex")

STEPS = {
    "max_abs": "sklearn.preprocessing.MaxAbsScaler",
    "unit_rows": "sklearn.preprocessing.Normalizer",
    "standardize": "limo.preprocessing.steps.Standardizer",
    "scale": "limo.preprocessing.steps.Scaler",
    "auto_scale": "limo.models.scaling.AutoScaler",
    "tfidf": "limo.preprocessing.tfidf.Tfidf",
    "dense": "limo.preprocessing.steps.Densifier",
    "nystroem": "limo.preprocessing.steps.RbfFeatures",
}
#: The `path` that names the copy of yeast inside the river package.
RIVER_YEAST = "river:yeast"
