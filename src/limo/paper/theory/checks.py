"""Wu and Zhou's table of which margin optimises which measure, rebuilt by running each cell."""

import itertools
import json
import math
from collections.abc import Iterator

import numpy as np
import pandas as pd

from limo import measures
from limo._arrays import Bools, Floats
from limo.measures.records import (
    DOUBLE,
    EFFECTIVENESS,
    INSTANCE_WISE,
    LABEL_WISE,
    MEASURES,
    Measure,
    find_cut,
)
from limo.paper.theory.effective import draw_labels, draw_scores, draw_uniform_double, is_separable
from limo.study.jobs.report_tasks import ComputeSection
from limo.thresholds.cuts import BestCuts

Case = tuple[Bools, Floats]

TRIALS = 200
CURVE_ROWS = (4, 8, 16, 32, 64, 128)
CURVE_LABELS = 4
CURVE_REPEATS = 30
#: Small matrices that are effective in one way and no better. Every measure is tried on each.
SMALL_CASES: dict[str, Case] = {
    LABEL_WISE: (np.eye(2, dtype=bool), np.array([[1.0, 0], [2, 3]])),
    INSTANCE_WISE: (np.eye(2, dtype=bool), np.array([[1.0, 2], [0, 3]])),
    DOUBLE: (np.eye(3, dtype=bool), np.array([[1.0, 0, 0], [0, 3, 2], [0, 0, 3]])),
}


def _value(record: Measure, Y: Bools, output: Floats | Bools) -> float:
    return getattr(measures, record.key)(Y, output)


def _optimum(record: Measure, Y: Bools) -> float:
    """The measure's value on the true labels, found without it so that a fault cannot cancel."""
    if record.key == "coverage":
        return float(Y[Y.any(axis=1)].sum(axis=1).mean() - 1)
    if record.key in ("macro_f1", "instance_f1"):
        # A label or row with no positive has an F1 of 0/0, which counts as 0.
        return float(Y.any(axis=0 if record.key == "macro_f1" else 1).mean())
    return float(record.higher_is_better)


def _every_prediction(scores: Floats, family: str) -> Iterator[Bools]:
    """All that a threshold for each row, or for each label, can predict."""
    groups = scores if family == "per_instance" else scores.T
    for cuts in itertools.product(*([-np.inf, *np.unique(group)] for group in groups)):
        predicted = groups > np.array(cuts)[:, None]
        yield predicted if family == "per_instance" else predicted.T


def _best_prediction(Y: Bools, scores: Floats, family: str, record: Measure) -> Bools:
    """What such thresholds predict when they are chosen on `Y` itself."""
    if family == "per_instance":
        return scores > BestCuts(Y, scores).of_rows(find_cut(record))[:, None]
    return scores > BestCuts(Y.T, scores.T).of_rows(find_cut(record))


def _best_value(record: Measure, Y: Bools, scores: Floats, *, exhaustive: bool) -> float:
    """The measure of `scores`, under the best threshold of a family that suits it."""
    if not record.thresholded:
        return _value(record, Y, scores)
    candidates: list[Bools] = []
    for family in record.threshold_families:
        if exhaustive:
            candidates.extend(_every_prediction(scores, family))
        else:
            candidates.append(_best_prediction(Y, scores, family, record))
    best = max if record.higher_is_better else min
    return best(_value(record, Y, predictions) for predictions in candidates)


def _is_optimal(value: float, optimum: float) -> bool:
    return math.isclose(value, optimum, rel_tol=0, abs_tol=1e-12)


def _kinds(Y: Bools, scores: Floats) -> set[str]:
    found = measures.effectiveness(Y, scores)
    flags = (found.label_wise, found.instance_wise, found.double)
    return set(itertools.compress((LABEL_WISE, INSTANCE_WISE, DOUBLE), flags))


def _margins_agree(kind: str, trials: list[Case]) -> bool:
    """Whether the margins accept what was built to be effective, and refuse what was not."""
    Y, scores = SMALL_CASES[kind]
    return (
        all(kind in _kinds(*trial) for trial in trials)
        and _kinds(Y, scores) == (set(EFFECTIVENESS) if kind == DOUBLE else {kind})
        and not _kinds(Y, np.zeros(Y.shape))
    )


def _draw_trials(rng: np.random.Generator, kind: str) -> list[Case]:
    shapes = rng.integers(2, (31, 11), size=(TRIALS, 2))
    labels = [draw_labels(rng, rows, columns, rng.uniform(0.2, 0.7)) for rows, columns in shapes]
    return [(Y, draw_scores(rng, Y, kind)) for Y in labels]


def micro_auc_curve(rng: np.random.Generator) -> pd.DataFrame:
    """Micro-AUC of double-effective scores against the number of rows, for two distributions."""
    rows = []
    for n_rows in CURVE_ROWS:
        stack = np.array(
            [draw_labels(rng, n_rows, CURVE_LABELS, 0.5) for _ in range(CURVE_REPEATS)]
        )
        draws = {
            "uniform": list(draw_uniform_double(rng, stack)),
            "normal cuts": [draw_scores(rng, Y, DOUBLE) for Y in stack],
        }
        for distribution, scores in draws.items():
            values = list(map(measures.micro_auc, stack, scores))
            spread = np.std(values, ddof=1)
            rows.append((distribution, n_rows, len(values), np.mean(values), spread))
    return pd.DataFrame(rows, columns=["distribution", "rows", "repeats", "mean", "std"])


def _judge_limit(curve: pd.DataFrame) -> tuple[bool, str]:
    """Whether micro-AUC closes in on 1 under uniform scores, and the figures that show it."""
    first, last = (curve[curve["distribution"] == "uniform"].iloc[end] for end in (0, -1))
    evidence = (
        f"with uniform scores its mean goes from {first['mean']:.4f} on {first['rows']} rows "
        f"to {last['mean']:.4f} on {last['rows']}"
    )
    return bool(1 - last["mean"] < (1 - first["mean"]) / 4), evidence


def _claimed(record: Measure, kind: str) -> str:
    if kind not in record.optimised_by:
        return "no"
    return "conditional" if record.conditional else "yes"


def _observe(record: Measure, kind: str, trials: list[Case]) -> tuple[str, str]:
    """Whether scores of this kind optimise the measure, found without reading the claim."""
    for Y, _ in trials:
        if not _is_optimal(_value(record, Y, Y.astype(float)), _optimum(record, Y)):
            return "invalid", "the measure misses its known optimum on the true labels"
    reached = sum(
        _is_optimal(_best_value(record, Y, scores, exhaustive=False), _optimum(record, Y))
        for Y, scores in trials
    )
    tally = f"optimal on {reached} of {len(trials)} generated matrices"
    Y, scores = SMALL_CASES[kind]
    value, optimum = _best_value(record, Y, scores, exhaustive=True), _optimum(record, Y)
    if not _is_optimal(value, optimum):
        return "no", f"counterexample: {value:.4g} where the optimum is {optimum:.4g}; {tally}"
    if reached < len(trials):
        return "no", tally
    overlapping = sum(not is_separable(*trial) for trial in trials)
    return "yes", f"{tally}, {overlapping} of which no single threshold separates"


def check_table(rng: np.random.Generator, curve: pd.DataFrame) -> pd.DataFrame:
    """The 33 cells. `observed` is yes, no, conditional, or invalid if the check itself fails."""
    trials = {kind: _draw_trials(rng, kind) for kind in EFFECTIVENESS}
    valid = {kind: _margins_agree(kind, trials[kind]) for kind in EFFECTIVENESS}
    rows = []
    for record, kind in itertools.product(MEASURES.values(), EFFECTIVENESS):
        observed, evidence = _observe(record, kind, trials[kind])
        if not valid[kind]:
            observed, evidence = "invalid", "the margins misjudge matrices of known effectiveness"
        elif observed == "no" and record.conditional and kind == DOUBLE:
            converges, trend = _judge_limit(curve)
            observed, evidence = "conditional" if converges else "no", f"{evidence}; {trend}"
        rows.append((record.key, kind, _claimed(record, kind), observed, evidence))
    columns = ["measure", "effectiveness", "claimed", "observed", "evidence"]
    return pd.DataFrame(rows, columns=columns)


def counterexamples() -> pd.DataFrame:
    """Each measure that a small case leaves short of its optimum, under every possible cut."""
    rows = []
    for (kind, (Y, scores)), record in itertools.product(SMALL_CASES.items(), MEASURES.values()):
        value, optimum = _best_value(record, Y, scores, exhaustive=True), _optimum(record, Y)
        if not _is_optimal(value, optimum):
            matrices = (json.dumps(matrix.astype(int).tolist()) for matrix in (Y, scores))
            rows.append((record.key, kind, *matrices, value, optimum))
    columns = ["measure", "effectiveness", "labels", "scores", "value", "optimum"]
    return pd.DataFrame(rows, columns=columns)


def theory_tables(seed: int) -> dict[str, pd.DataFrame]:
    """The checked table, its counterexamples and the micro-AUC curve."""
    for_table, for_curve = np.random.default_rng(seed).spawn(2)
    curve = micro_auc_curve(for_curve)
    return {
        "theory": check_table(for_table, curve),
        "counterexamples": counterexamples(),
        "micro_auc_curve": curve,
    }


def compute(task: ComputeSection) -> dict[str, pd.DataFrame]:
    return theory_tables(task.seed)
