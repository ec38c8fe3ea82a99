"""Threshold and measure stored scores. Nothing is retrained."""

import logging
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from limo._arrays import Bools
from limo.measures.evaluation import evaluate, left_out, measure_value
from limo.measures.margins import effectiveness
from limo.measures.records import MEASURES
from limo.study.archive import writing
from limo.study.stored import Fit, Outputs, StoredScores, read_data, read_splits
from limo.study.tasks import Evaluate
from limo.study.thresholding import RowCutRegressor, Thresholder, method_rule
from limo.thresholds.policy import FAMILIES, Rule, like_for_like_rule, make_rule

Row = dict[str, Any]
#: Rows, each with the name of its table.
Rows = Iterator[tuple[str, Row]]
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Split:
    """What all methods share of one split."""

    Y_train: Bools
    Y_test: Bools
    regressor: RowCutRegressor


def _rules(task: Evaluate, measure: str) -> Iterator[tuple[str, Rule]]:
    """Each table that has a row for the thresholded `measure`, with that row's rule."""
    yield "results", method_rule(task.thresholds, measure)
    yield "calibrated", like_for_like_rule(measure)
    for family in FAMILIES if task.all_families else ():
        yield "families", make_rule(family, measure)


def _measure_rows(task: Evaluate, measures: list[str], outputs: Outputs, split: _Split) -> Rows:
    thresholder = Thresholder(outputs, split.Y_train, split.regressor)
    of_scores, undefined = evaluate(split.Y_test, outputs.test_scores), left_out(split.Y_test)
    for measure in measures:
        row = {"measure": measure, "left_out": undefined[measure]}
        if not MEASURES[measure].thresholded:
            yield "results", row | {"value": of_scores[measure], "threshold": "none"}
            continue
        for table, rule in _rules(task, measure):
            value = measure_value(measure, split.Y_test, thresholder.predict(rule))
            yield table, row | {"value": value, "threshold": rule.family}


def _margin_rows(outputs: Outputs, split: _Split) -> Rows:
    for part, labels, scores in (
        ("train", split.Y_train, outputs.train_scores),
        ("test", split.Y_test, outputs.test_scores),
    ):
        found = effectiveness(labels, scores)
        shares = {"label_share": found.label_share, "instance_share": found.instance_share}
        yield "margins", {"part": part} | shares


def _fit_rows(fit: Fit) -> Rows:
    times = {"fit_seconds": round(fit.fit_seconds, 4), "duality_gap": fit.duality_gap}
    yield "fits", times | {"warnings": " ".join(fit.warnings)}
    for measure, choice in fit.choices.items():
        chosen = {"candidate": choice["candidate"], "validation_value": choice["validation_value"]}
        yield "tuning", {"measure": measure} | chosen


def _split_rows(task: Evaluate, scores: StoredScores, fit: Fit, split: _Split) -> Rows:
    yield from _fit_rows(fit)
    for model in range(fit.n_models):
        outputs = scores.outputs(fit.split, model)
        measures = [m for m in MEASURES if not fit.choices or fit.choices[m]["model"] == model]
        yield from _measure_rows(task, measures, outputs, split)
        # Of a tuned method's models, the one for the measure that needs both margins.
        if "micro_auc" in measures:
            yield from _margin_rows(outputs, split)


def run_together(tasks: list[Evaluate]) -> None:
    """Evaluate the methods of one dataset, split by split."""
    (X, Y), tests = read_data(tasks[0].data), read_splits(tasks[0].splits)
    runs: list[tuple[Evaluate, StoredScores, dict[str, list[Row]]]] = [
        (task, StoredScores(task.scores), defaultdict(list)) for task in tasks
    ]
    for number, test in enumerate(tests):
        _log.info("split %d of %d", number + 1, len(tests))
        split = _Split(Y[~test], Y[test], RowCutRegressor(X[~test], X[test]))
        for task, scores, tables in runs:
            if number not in scores.fits:
                continue
            run = {"dataset": task.dataset, "method": task.method, "split": number}
            for table, row in _split_rows(task, scores, scores.fits[number], split):
                tables[table].append(run | row)
    for task, _, tables in runs:
        with writing(task.evaluation, "evaluation") as writer:
            writer.meta["tables"] = tables
