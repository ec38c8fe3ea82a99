"""Would another scaling or a wider grid help a built-in baseline? It prints each gain over 0.01.

The values are the average precision on validation rows, of at most 2,400 rows of each dataset that
shaped the designs. Other scalings are tried at the best setting of each grid. One split is noisy,
so a gain is also measured on five others.

python benchmarks/audit.py [METHOD ...]
"""

import sys
import warnings
from functools import cache, partial
from pathlib import Path

import numpy as np
import pandas as pd

from limo import datasets
from limo.datasets.copies import copy_groups
from limo.datasets.splits import stratified_kfold
from limo.measures import average_precision
from limo.models.validation import out_of_fold
from limo.preprocessing.pipeline import prepare
from limo.training.builtin import METHODS
from limo.training.entry import MethodEntry, training_of
from limo.training.fitting import build_seeded
from limo.training.recipe import Measures

MAX_ROWS, GAIN, REPEATS = 2400, 0.01, 5
TFIDF = {"estimator": "sklearn.feature_extraction.text.TfidfTransformer"}
SCALINGS = {
    "scale": ["scale", "unit_rows"],
    "max_abs": ["max_abs", "unit_rows"],
    "unit_rows": ["unit_rows"],
    "tfidf": [TFIDF | {"params": {"sublinear_tf": True}}],
}
WIDER_GRIDS = {
    "limo-tuned": {"lambda_label": [30, 100], "lambda_instance": [0.3, 10], "smoothing": [1]},
    "logistic": {"C": [0.06, 200]},
    "kernel-ridge": {"sharpness": [0.3, 1, 3], "alpha": [0.03, 0.1, 0.3, 1, 3, 10]},
    "br-tuned": {"C": [0.003, 0.01, 10]},
    "rank-svm-tuned": {"C": [0.1, 0.3, 3]},
    "ml-knn-tuned": {"k": [2, 5, 160]},
    "lift": {"C": [0.01, 1000]},
    "llsf": {"alpha": [0.01, 0.3], "beta": [0.03, 0.3, 3], "gamma": [1, 10]},
    "camel": {"lambda2": [0.01, 0.1, 1, 10], "alpha": [0, 0.2, 0.5]},
    "ecc": {"C": [600]},
    "rakel": {"C": [200]},
    "random-forest": {"max_features": [0.1], "min_samples_leaf": [20]},
    "boosting": {"n_estimators": [200]},
    "mlp": {"alpha": [0.0001, 0.3]},
}


@cache
def validation_rows(name, seed):
    data = datasets.load(name)
    kept = np.sort(np.random.default_rng(seed).permutation(len(data.Y))[:MAX_ROWS])
    X, Y = data.X[kept], data.Y[kept] == 1
    n_folds = 3 if len(Y) < 700 and Y.shape[1] < 100 else 1
    return X, Y, stratified_kfold(Y, 3, seed, copy_groups(X))[:n_folds]


def candidates(entry, X, Y, folds):
    """Each candidate's value and parameters, the best first."""
    training = training_of(
        MethodEntry.model_validate(entry), Measures(["average_precision"], {}, 0)
    )
    path, found = training.tuning.settings, []
    for pipeline in training.pipelines:
        steps = partial(prepare, [build_seeded(step, Path(), 0) for step in pipeline])
        model = build_seeded(training.model, Path(), 0)
        for params, output in zip(
            path, out_of_fold(model, path, X, Y, folds, prepare=steps), strict=True
        ):
            values = [average_precision(Y[held], output.scores[held]) for held in folds]
            found.append((np.mean(values), params))
    return sorted(found, key=lambda candidate: -candidate[0])


def gains(method, rows):
    shipped = candidates({"name": method}, *rows)
    wider = candidates({"name": method, "grid": WIDER_GRIDS[method]}, *rows)
    yield "a wider grid", wider[0][0] - shipped[0][0]
    best = [shipped[0][1], wider[0][1]]
    for name, steps in SCALINGS.items():
        if name != "tfidf" or rows[0].min() >= 0:
            entry = {"name": method, "grid": best, "preprocessing_grid": [steps]}
            yield name, candidates(entry, *rows)[0][0] - shipped[0][0]


def findings(dataset, method):
    first = dict(gains(method, validation_rows(dataset, seed=0)))
    large = [change for change, gain in first.items() if gain > GAIN]
    if not large:
        return "no gain"
    seeds = range(1, REPEATS + 1)
    others = pd.DataFrame(dict(gains(method, validation_rows(dataset, seed))) for seed in seeds)
    return ", ".join(
        f"{change} {first[change]:+.4f} (mean of other splits {others[change].mean():+.4f})"
        for change in large
    )


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    for dataset in METHODS["logistic"].entry["designed_on"]:
        for method in sys.argv[1:] or WIDER_GRIDS:
            print(f"{dataset}, {method}: {findings(dataset, method)}", flush=True)
