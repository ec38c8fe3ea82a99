"""Threshold and measure stored scores. Nothing is retrained."""

import json
import logging
import warnings
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import chain
from typing import Any

import numpy as np

from limo._arrays import Bools, Matrix, check_predicted, scored_rows, to_judge_by, with_gaps
from limo.measures.evaluation import left_out, measure_value
from limo.measures.margins import effectiveness
from limo.measures.ranking import Ranked, micro_auc
from limo.measures.records import Measure
from limo.store.archive import writing
from limo.store.data import Part, SplitData
from limo.store.scores import StoredScores
from limo.study.jobs.tasks import Evaluate, ScoredMethod
from limo.study.paths import original
from limo.thresholds.policy import FAMILIES, Rule, make_rule, shared_rule
from limo.training.measuring import records_of
from limo.training.outputs import HELD_OUT, MEMORISED, NONE, Fit, Outputs
from limo.training.thresholding import RowCutRegressor, Thresholder, method_rule

Row = dict[str, Any]
#: Rows, each with the name of its table.
Rows = Iterator[tuple[str, Row]]
#: The share of pairs that may be in the wrong order.
_NEARLY_PERFECT = 0.02
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Split:
    """What all methods share of one split."""

    training: Part
    #: The training rows that thresholds are fitted on, and their labels. NaN is unknown.
    judged: Bools
    Y_train: Matrix
    Y_test: Matrix
    regressor: RowCutRegressor
    measures: dict[str, Measure]


def _prepare_split(task: Evaluate, data: SplitData, number: int, *, true_labels: bool) -> _Split:
    training, test = data.training(number, true_labels=true_labels).labelled(), data.test(number)
    rows, labels = to_judge_by(training.Y, training.unknown, training.clean)
    regressor = RowCutRegressor(training.X if rows.all() else training.X[rows], test.X)
    # PSP's propensities come from the labels that the study gives, also for a reference.
    given = data.training(number).labelled() if true_labels else training
    measures = records_of(task.measures, task.folder, given.Y)
    return _Split(training, rows, labels, with_gaps(test.Y, test.unknown), regressor, measures)


def _rules(method: ScoredMethod, measure: Measure) -> Iterator[tuple[str, Rule]]:
    """Each table that has a row for the thresholded `measure`, with that row's rule."""
    yield "results", method_rule(method.thresholds, measure)
    yield "calibrated", shared_rule(measure)
    for family in FAMILIES if method.all_families and measure.threshold_families else ():
        yield "families", make_rule(family, measure)


def _measure_for_labels(measures: dict[str, Measure]) -> str | None:
    """The measure whose predictions are counted label by label: the one that weighs all alike."""
    thresholded = [key for key, measure in measures.items() if measure.thresholded]
    return "macro_f1" if "macro_f1" in thresholded else next(iter(thresholded), None)


def _label_counts(by_table: dict[str, Bools], split: _Split) -> Row:
    counts = {
        "training_rows": len(split.training.Y),
        "training_positives": split.training.Y.sum(axis=0).tolist(),
        "positives": (split.Y_test == 1).sum(axis=0).tolist(),
    }
    for table, prefix in (("results", ""), ("calibrated", "shared_")):
        if table in by_table:
            positives, predicted, _ = check_predicted(split.Y_test, by_table[table])
            counts[f"{prefix}predicted"] = predicted.sum(axis=0).tolist()
            counts[f"{prefix}correct"] = (predicted & positives).sum(axis=0).tolist()
    return counts


def _measure_rows(
    method: ScoredMethod, measures: list[Measure], outputs: Outputs, split: _Split
) -> Rows:
    thresholder = Thresholder(outputs, split.Y_train, split.regressor)
    ranked = Ranked(split.Y_test, outputs.test_scores)
    undefined = left_out(split.Y_test, measures=measures)
    for measure in measures:
        row = {"measure": measure.key, "left_out": undefined[measure.key]}
        if not measure.thresholded:
            value = measure_value(measure, split.Y_test, ranked)
            yield "results", row | {"value": value, "threshold": "none"}
            continue
        by_table = {}
        for table, rule in _rules(method, measure):
            predictions = thresholder.predict(rule, measure)
            if predictions is None:
                continue
            value = measure_value(measure, split.Y_test, predictions)
            yield table, row | {"value": value, "threshold": rule.family}
            by_table[table] = predictions
        if "results" in by_table and measure.key == _measure_for_labels(split.measures):
            yield "labels", {"measure": measure.key} | _label_counts(by_table, split)


def _margin_rows(outputs: Outputs, split: _Split) -> Rows:
    for part, labels, scores in (
        ("train", split.Y_train, outputs.train_scores),
        ("test", split.Y_test, outputs.test_scores),
    ):
        if scores is not None:
            rows = slice(None) if scored_rows(scores).all() else scored_rows(scores)
            found = effectiveness(labels[rows], scores[rows])
            shares = {"label_share": found.label_share, "instance_share": found.instance_share}
            yield "margins", {"part": part} | shares


def _is_memorised(outputs: Outputs, split: _Split) -> bool:
    """Whether the training rows are ranked almost perfectly, and the test rows are not."""
    with warnings.catch_warnings(action="ignore"):
        training = 1 - micro_auc(split.Y_train, outputs.train_scores)
        test = 1 - micro_auc(split.Y_test, outputs.test_scores)
    return training < _NEARLY_PERFECT and test > max(4 * training, _NEARLY_PERFECT / 2)


def _fit_row(fit: Fit, outputs: Outputs, split: _Split) -> Row:
    kind = fit.threshold_scores
    if kind not in (HELD_OUT, NONE) and _is_memorised(outputs, split):
        kind = MEMORISED
    return {
        "fit_seconds": fit.fit_seconds and round(fit.fit_seconds, 4),
        "duality_gap": fit.duality_gap,
        "warnings": " ".join(fit.warnings),
        "threshold_scores": kind,
    }


def _tuning_rows(fit: Fit) -> Rows:
    for measure, choice in fit.choices.items():
        chosen = {"candidate": choice["candidate"], "validation_value": choice["validation_value"]}
        yield "tuning", {"measure": measure} | chosen
    for candidate in fit.validation:
        parameters = json.dumps(candidate["parameters"], ensure_ascii=False)
        row = {"candidate": candidate["candidate"], "parameters": parameters}
        for measure, value in candidate["values"].items():
            yield "validation", row | {"measure": measure, "value": value}


def _split_rows(method: ScoredMethod, scores: StoredScores, number: int, split: _Split) -> Rows:
    fit = scores.fits[number]
    # One model serves every measure, unless tuning chose several.
    served_by = {
        key: fit.choices[key]["model"] if fit.n_models > 1 else 0 for key in split.measures
    }
    # The margins are those of the model for the measure that needs both.
    main_model = served_by.get("micro_auc", next(iter(served_by.values())))
    yield from _tuning_rows(fit)
    for model in sorted(set(served_by.values())):
        outputs = scores.outputs(fit.split, model)
        if outputs.train_scores is not None and not split.judged.all():
            outputs = replace(outputs, train_scores=outputs.train_scores[split.judged])
        measures = [record for key, record in split.measures.items() if served_by[key] == model]
        yield from _measure_rows(method, measures, outputs, split)
        if model == main_model:
            yield from _margin_rows(outputs, split)
            yield "fits", _fit_row(fit, outputs, split)


def _over_seeds(seeds: list[list[tuple[str, Row]]]) -> Rows:
    """The first seed's rows, with the mean test values and the warnings of all seeds."""
    alike = defaultdict(list)
    for table, row in chain.from_iterable(seeds):
        alike[table, row.get("measure"), row.get("threshold")].append(row)
    for table, row in seeds[0]:
        rows = alike[table, row.get("measure"), row.get("threshold")]
        if "threshold" in row and len(seeds) > 1:
            # The mean of equal values is then exactly that value.
            offsets = np.array([other["value"] for other in rows]) - row["value"]
            row = row | {"value": row["value"] + offsets.mean(), "seed_std": offsets.std(ddof=1)}
        elif table == "fits":
            row = row | {"warnings": " ".join(dict.fromkeys(r["warnings"] for r in rows)).strip()}
        yield table, row


def run(task: Evaluate) -> None:
    """Evaluate the methods of one dataset, split by split."""
    data = SplitData(task.data, task.splits)
    # For each method and split, a file for each seed.
    scores: dict[tuple[str, int], list[StoredScores]] = defaultdict(list)
    for name, file in task.scores.items():
        key, stored = name.partition("/")[0], StoredScores(file)
        for number in stored.fits:
            scores[key, number].append(stored)
    # A sweep's variant of a method has that method's name, so its rows stand apart.
    tables: dict[str, dict[str, list[Row]]] = defaultdict(lambda: defaultdict(list))
    for number in range(len(data)):
        _log.info("split %d of %d", number + 1, len(data))
        prepared = cache(partial(_prepare_split, task, data, number))
        for key, method in task.methods.items():
            split = prepared(true_labels=key in task.true_labels)
            # A file closes after its last split.
            seeds = [list(_split_rows(method, s, number, split)) for s in scores.pop((key, number))]
            place = {"dataset": task.dataset, "method": method.name, "split": number}
            for table, row in _over_seeds(seeds):
                tables["" if key == original(key) else key][table].append(place | row)
    with writing(task.evaluation, "evaluation") as writer:
        writer.meta |= {"tables": tables.pop("", {}), "variants": tables}
