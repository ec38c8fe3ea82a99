"""The methods and preprocessing steps that a config can name. Each is plain config data."""

from dataclasses import dataclass
from typing import Any

from limo.thresholds.policy import AUTHORS


@dataclass(frozen=True)
class Builtin:
    description: str
    #: The keys of a method's config entry.
    entry: dict[str, Any]
    #: Whether its scores are also evaluated under every threshold family.
    all_families: bool = False


def _limo(description: str, lambda_label: float, lambda_instance: float) -> Builtin:
    params = {"lambda_label": lambda_label, "lambda_instance": lambda_instance}
    entry = {"estimator": "limo.LIMO", "params": params | {"fit_intercept": False}}
    return Builtin(description, entry | {"threshold": AUTHORS}, all_families=True)


METHODS = {
    "limo": _limo("LIMO with both margins, by the authors' SGD", 1, 1),
    "limo-label": _limo("LIMO with the label-wise margin alone", 1, 0),
    "limo-inst": _limo("LIMO with the instance-wise margin alone", 0, 1),
    "br": Builtin(
        "binary relevance: a linear SVM for each label, squared hinge, C = 1",
        {"estimator": "limo.BinaryRelevance"},
    ),
    "ml-knn": Builtin("ML-kNN with k = 10 and s = 1", {"estimator": "limo.MLkNN"}),
    "rank-svm": Builtin(
        "linear Rank-SVM with C = 1, solved to a duality gap of 0.001",
        {"estimator": "limo.RankSVM"},
    ),
    "gfm": Builtin("the F-measure maximiser on 10 neighbours", {"estimator": "limo.GFM"}),
}
DEFAULT_METHODS = ("limo", "limo-label", "limo-inst", "br", "ml-knn", "rank-svm", "gfm")
DEFAULT_DATASETS = ("cal500", "enron", "medical", "corel5k", "bibtex")

STEPS = {
    "max_abs": "sklearn.preprocessing.MaxAbsScaler",
    "unit_rows": "sklearn.preprocessing.Normalizer",
    "standardize": "limo.study.preprocessing.Standardizer",
    "scale": "limo.study.preprocessing.Scaler",
    "nystroem": "limo.study.preprocessing.RbfFeatures",
}
#: The `path` that names the copy of yeast inside the river package.
RIVER_YEAST = "river:yeast"
