"""The synthetic study: the three LIMO variants on four half-planes."""

import numpy as np
import pandas as pd

from limo._arrays import Bools, Floats
from limo.measures.evaluation import evaluate, measure_value
from limo.measures.margins import instance_margins, label_margins
from limo.measures.records import INSTANCE_WISE, LABEL_WISE, MEASURES
from limo.models.limo import LIMO
from limo.paper.variants import VARIANTS
from limo.study.report_tasks import ComputeSection
from limo.thresholds.families import make_threshold
from limo.thresholds.policy import AUTHORS, make_rule

POINTS = 2000
REPEATS = 10
LAMBDA = 100.0
#: Each label is positive where a·x1 + b·x2 > c, for its (a, b, c).
HALF_PLANES = {
    "x1 > -0.6": (1, 0, -0.6),
    "x2 > 0": (0, 1, 0),
    "x1 + x2 > 0.6": (1, 1, 0.6),
    "x1 - x2 > 1": (1, -1, 1),
}
_QUANTILES = np.arange(201) / 200


def draw_points(rng: np.random.Generator) -> tuple[Floats, Bools]:
    """Uniform points in the square, with a constant third feature, and their labels."""
    points = rng.uniform(-1, 1, (POINTS, 2))
    planes = np.array(list(HALF_PLANES.values()))
    return np.column_stack([points, np.ones(POINTS)]), points @ planes[:, :2].T > planes[:, 2]


def _run(margin: str, X: Floats, Y: Bools, seed: int) -> tuple[dict[str, float], dict[str, Floats]]:
    """Train on the first half, and give the second half's measures and margins."""
    train, test = slice(POINTS // 2), slice(POINTS // 2, None)
    model = LIMO(
        lambda_label=0 if margin == INSTANCE_WISE else LAMBDA,
        lambda_instance=0 if margin == LABEL_WISE else LAMBDA,
        fit_intercept=False,
        random_state=seed,
    ).fit(X[train], Y[train])
    train_scores, scores = model.decision_function(X[train]), model.decision_function(X[test])
    values = evaluate(Y[test], scores)
    for key, record in MEASURES.items():
        if record.authors_threshold:
            authors = make_rule(AUTHORS, key)
            rule = make_threshold(authors.family, authors.measure)
            rule.fit(Y[train], train_scores, X[train])
            values[key] = measure_value(key, Y[test], rule.predict(scores, X[test]))
    # The variants' scores differ in scale, which says nothing about their margins' signs.
    scaled = scores / scores.std()
    margins = {
        LABEL_WISE: label_margins(Y[test], scaled),
        INSTANCE_WISE: instance_margins(Y[test], scaled),
    }
    return values, {kind: found[np.isfinite(found)] for kind, found in margins.items()}


def _distribution(method: str, kind: str, margins: Floats) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "method": method,
            "margin_kind": kind,
            "positive_share": np.mean(margins > 0),
            "quantile": _QUANTILES,
            "margin": np.quantile(margins, _QUANTILES, method="inverted_cdf").round(5),
        }
    )


def synthetic_tables(seed: int) -> dict[str, pd.DataFrame]:
    """The first repeat's points, each repeat's test results, and quantiles of the test margins."""
    rng = np.random.default_rng(seed)
    repeats = [(*draw_points(rng), int(rng.integers(2**31))) for _ in range(REPEATS)]
    rows, distributions = [], []
    for margin, method in VARIANTS.items():
        runs = [_run(margin, *repeat) for repeat in repeats]
        for split, (values, _) in enumerate(runs):
            rows += [("synthetic", method, split, key, values[key]) for key in MEASURES]
        for kind in (LABEL_WISE, INSTANCE_WISE):
            pooled = np.concatenate([margins[kind] for _, margins in runs])
            distributions.append(_distribution(method, kind, pooled))
    X, Y, _ = repeats[0]
    points = pd.DataFrame(X[:, :2].round(4), columns=["x1", "x2"])
    return {
        "synthetic_points": points.join(pd.DataFrame(Y.astype(int), columns=list(HALF_PLANES))),
        "synthetic_results": pd.DataFrame(
            rows, columns=["dataset", "method", "split", "measure", "value"]
        ),
        "synthetic_margins": pd.concat(distributions, ignore_index=True),
    }


def compute(task: ComputeSection) -> dict[str, pd.DataFrame]:
    return synthetic_tables(task.seed)
