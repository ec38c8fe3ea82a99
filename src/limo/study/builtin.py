"""The methods and preprocessing steps that a config can name. Each is plain config data."""

from typing import Any


def _limo(lambda_label: float, lambda_instance: float) -> dict[str, Any]:
    params = {"lambda_label": lambda_label, "lambda_instance": lambda_instance}
    return {
        "estimator": "limo.LIMO",
        "params": params | {"fit_intercept": False},
        "threshold": "authors",
    }


METHODS: dict[str, dict[str, Any]] = {
    "limo": _limo(1, 1) | {"description": "LIMO with both margins, by the authors' SGD"},
    "limo-label": _limo(1, 0) | {"description": "LIMO with the label-wise margin alone"},
    "limo-inst": _limo(0, 1) | {"description": "LIMO with the instance-wise margin alone"},
    "br": {
        "estimator": "limo.BinaryRelevance",
        "description": "binary relevance: a linear SVM for each label, squared hinge, C = 1",
    },
    "ml-knn": {"estimator": "limo.MLkNN", "description": "ML-kNN with k = 10 and s = 1"},
    "rank-svm": {
        "estimator": "limo.RankSVM",
        "description": "linear Rank-SVM with C = 1, solved to a duality gap of 0.001",
    },
    "gfm": {"estimator": "limo.GFM", "description": "the F-measure maximiser on 10 neighbours"},
}
PAPER_METHODS = tuple(METHODS)
PAPER_DATASETS = ("cal500", "enron", "medical", "corel5k", "bibtex")

STEPS = {
    "max_abs": "sklearn.preprocessing.MaxAbsScaler",
    "unit_rows": "sklearn.preprocessing.Normalizer",
    "standardize": "limo.study.preprocessing.Standardizer",
    "scale": "limo.study.preprocessing.Scaler",
    "nystroem": "limo.study.preprocessing.RbfFeatures",
}
#: The `path` that names the copy of yeast inside the river package.
RIVER_YEAST = "river:yeast"
