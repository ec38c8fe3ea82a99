"""Threshold and measure stored scores. Nothing is retrained."""

import logging
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from limo._arrays import Bools, Matrix
from limo.measures.evaluation import evaluate, left_out, measure_value
from limo.measures.margins import effectiveness
from limo.measures.records import MEASURES
from limo.study.archive import writing
from limo.study.job import Job
from limo.study.rules import Rule, Thresholder, make_rule, method_rule
from limo.study.stored import Outputs, read_data, read_outputs, read_splits
from limo.thresholds.families import FAMILIES

Row = dict[str, Any]
_log = logging.getLogger(__name__)


def _wanted(measure: str, spec: dict[str, Any]) -> Iterator[tuple[str, Rule]]:
    """Each table that has a row for the thresholded `measure`, with that row's rule."""
    yield "results", method_rule(spec, measure)
    yield "calibrated", make_rule("authors", measure)
    for family in FAMILIES if spec["all_families"] else ():
        yield "families", make_rule(family, measure)


def _measure_rows(
    measures: list[str], outputs: Outputs, X: Matrix, Y: Bools, test: Bools, spec: dict[str, Any]
) -> Iterator[tuple[str, Row]]:
    Y_test, thresholded = Y[test], [m for m in measures if MEASURES[m].thresholded]
    wanted = [(m, table, rule) for m in thresholded for table, rule in _wanted(m, spec)]
    thresholder = Thresholder(outputs, Y[~test], X[~test], X[test], [rule for *_, rule in wanted])
    values = [
        (table, measure, measure_value(measure, Y_test, thresholder.predict(rule)), rule.family)
        for measure, table, rule in wanted
    ]
    of_scores = evaluate(Y_test, outputs.test_scores)
    values += [("results", m, of_scores[m], "none") for m in measures if m not in thresholded]
    undefined = left_out(Y_test)
    for table, measure, value, family in values:
        row = {"measure": measure, "value": value, "threshold": family}
        yield table, row | {"left_out": undefined[measure]}


def _margin_rows(outputs: Outputs, Y: Bools, test: Bools) -> Iterator[tuple[str, Row]]:
    sides = (("train", Y[~test], outputs.train_scores), ("test", Y[test], outputs.test_scores))
    for part, labels, scores in sides:
        found = effectiveness(labels, scores)
        shares = {"label_share": found.label_share, "instance_share": found.instance_share}
        yield "margins", {"part": part} | shares


def _fit_rows(fit: dict[str, Any]) -> Iterator[tuple[str, Row]]:
    times = {"fit_seconds": round(fit["fit_seconds"], 4), "duality_gap": fit["duality_gap"]}
    yield "fits", times | {"warnings": " ".join(fit["warnings"])}
    for measure, choice in fit["choices"].items():
        chosen = {key: choice[key] for key in ("candidate", "validation_value")}
        yield "tuning", {"measure": measure} | chosen


def run(job: Job) -> None:
    (X, Y), tests = read_data(job.inputs[0]), read_splits(job.inputs[1])
    tables = defaultdict(list)
    for fit, model, outputs in read_outputs(job.inputs[2]):
        _log.info("split %d, model %d of %d", fit["split"], model + 1, fit["n_models"])
        test, choices = tests[fit["split"]], fit["choices"]
        measures = [m for m in MEASURES if not choices or choices[m]["model"] == model]
        rows = list(_measure_rows(measures, outputs, X, Y, test, job.spec))
        rows += _fit_rows(fit) if model == 0 else []
        # Of a tuned method's models, the one for the measure that needs both margins.
        rows += _margin_rows(outputs, Y, test) if "micro_auc" in measures else []
        run_key = {"dataset": job.spec["dataset"], "method": job.spec["method"]}
        for table, row in rows:
            tables[table].append(run_key | {"split": fit["split"]} | row)
    with writing(job.outputs[0], "evaluation") as writer:
        writer.meta["tables"] = tables
