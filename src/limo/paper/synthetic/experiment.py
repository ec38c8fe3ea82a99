"""The paper's synthetic study: the three LIMO variants on four triangles."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from limo._arrays import Bools, Floats
from limo.measures.evaluation import evaluate, measure_value
from limo.measures.records import INSTANCE_WISE, LABEL_WISE, THRESHOLDED
from limo.models.limo import LIMO
from limo.paper.synthetic import LABELS, TRIANGLES
from limo.paper.variants import VARIANTS
from limo.study.jobs.report_tasks import ComputeSection
from limo.thresholds.families import make_threshold
from limo.thresholds.policy import AUTHORS, GLOBAL, PER_INSTANCE, PER_LABEL, Rule, make_rule

POINTS = 2000
REPEATS = 10
LAMBDA = 100.0
_TRAIN, _TEST = slice(POINTS // 2), slice(POINTS // 2, None)


def draw_points(rng: np.random.Generator) -> tuple[Floats, Bools]:
    """Uniform points in the square, with a constant third feature, and their labels."""
    points = rng.uniform(-1, 1, (POINTS, 2))
    # A point lies in the triangle in whose direction it reaches farthest.
    triangle = np.argmax(points @ np.array(list(TRIANGLES.values())).T, axis=1)
    label_sets = np.array([[label in labels for label in LABELS] for labels in TRIANGLES])
    return np.column_stack([points, np.ones(POINTS)]), label_sets[triangle]


def _scores(margin: str, X: Floats, Y: Bools, seed: int) -> Floats:
    """Of all points, from the variant for `margin`, which is trained on the first half."""
    model = LIMO(
        lambda_label=0 if margin == INSTANCE_WISE else LAMBDA,
        lambda_instance=0 if margin == LABEL_WISE else LAMBDA,
        fit_intercept=False,
        random_state=seed,
    )
    return model.fit(X[_TRAIN], Y[_TRAIN]).decision_function(X)


def _rules(key: str) -> dict[str, Rule]:
    """By the paper's suffix. Its `-t` is one global threshold where the authors' code has one."""
    authors = make_rule(AUTHORS, key)
    fixed = authors if authors.family == GLOBAL else Rule(PER_LABEL, key)
    return {"-t": fixed, "-t(x)": Rule(PER_INSTANCE, key)}


def _values(variant: str, X: Floats, Y: Bools, scores: Floats) -> Iterator[tuple[Any, ...]]:
    """Each test value, with its method, measure and threshold family."""
    for key, value in evaluate(Y[_TEST], scores[_TEST]).items():
        yield variant, key, value, "none"
    for key in THRESHOLDED:
        for suffix, rule in _rules(key).items():
            threshold = make_threshold(rule.family, rule.measure)
            threshold.fit(Y[_TRAIN], scores[_TRAIN], X[_TRAIN])
            predictions = threshold.predict(scores[_TEST], X[_TEST])
            yield variant + suffix, key, measure_value(key, Y[_TEST], predictions), rule.family


def synthetic_tables(seed: int) -> dict[str, pd.DataFrame]:
    """The first repeat's points, and each repeat's test results."""
    rng = np.random.default_rng(seed)
    repeats = [(*draw_points(rng), int(rng.integers(2**31))) for _ in range(REPEATS)]
    rows = []
    for margin, variant in VARIANTS.items():
        for split, (X, Y, model_seed) in enumerate(repeats):
            scores = _scores(margin, X, Y, model_seed)
            for method, *value in _values(variant, X, Y, scores):
                rows.append(("synthetic", method, split, *value))
    X, Y, _ = repeats[0]
    points = pd.DataFrame(X[:, :2].round(4), columns=["x1", "x2"])
    return {
        "synthetic_points": points.join(pd.DataFrame(Y.astype(int), columns=list(LABELS))),
        "synthetic_results": pd.DataFrame(
            rows, columns=["dataset", "method", "split", "measure", "value", "threshold"]
        ),
    }


def compute(task: ComputeSection) -> dict[str, pd.DataFrame]:
    return synthetic_tables(task.seed)
