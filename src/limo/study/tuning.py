"""Nested tuning: each candidate is fitted once a fold, and each measure chooses for itself."""

import logging
import time
from functools import partial
from pathlib import Path
from typing import Any

from sklearn.base import clone

from limo._arrays import Bools, Floats
from limo._seeding import seeded
from limo.datasets.splits import stratified_kfold
from limo.measures.records import MEASURES, THRESHOLDED
from limo.models.validation import OutOfFold, merit, out_of_fold, quiet_value, validation_values
from limo.study.estimators import build, is_entry
from limo.study.fitting import Split, Trained, build_seeded
from limo.study.preprocessing import preprocess
from limo.study.rules import Thresholder, method_rule
from limo.study.stored import Outputs

_log = logging.getLogger(__name__)


def _show(value: Any) -> str:
    if not is_entry(value):
        return str(value)
    name = value["estimator"].replace(":", ".").rpartition(".")[2]
    return f"{name}({_show_params(value['params'])})" if value.get("params") else name


def _show_params(params: dict[str, Any]) -> str:
    return ", ".join(f"{name}={_show(value)}" for name, value in params.items())


def _values(
    output: OutOfFold, folds: Bools, split: Split, spec: dict[str, Any]
) -> dict[str, float]:
    rules = {measure: method_rule(spec, measure) for measure in THRESHOLDED}
    both_sides = Outputs(output.scores, output.scores, output.predictions)  # type: ignore[arg-type]
    X, Y = split.X_train, split.Y_train
    thresholder = Thresholder(both_sides, Y, X, X, list(rules.values()))
    return validation_values(Y, output.scores, folds) | {
        measure: quiet_value(measure, Y, thresholder.predict(rule))
        for measure, rule in rules.items()
    }


def tune(spec: dict[str, Any], split: Split) -> Trained:
    """Choose a candidate for each measure on the training rows, then refit the chosen ones."""
    start, trained = time.perf_counter(), Trained()
    X, Y = split.X_train, split.Y_train
    folds = stratified_kfold(Y, spec["inner_folds"], split.shared_seed)
    estimator = build_seeded(spec["model"], spec, split.seed)
    settings = spec["settings"]
    path = build(settings, Path(spec["folder"]))
    for params in path:
        seeded_params = seeded(clone(estimator).set_params(**params), split.seed).get_params()
        params.update({name: seeded_params[name] for name in params})
    pipelines = [
        [build_seeded(step, spec, split.shared_seed) for step in steps] for steps in spec["steps"]
    ]

    # For each measure: its best value so far, the candidate, and that candidate's scores.
    best: dict[str, tuple[float, tuple[int, int], Floats]] = {}
    names: dict[tuple[int, int], str] = {}
    for pipeline, steps in enumerate(pipelines):
        steps_name = " + ".join(map(_show, spec["step_names"][pipeline])) or "none"
        _log.info("validating %d candidates on %s", len(path), steps_name)
        own = "own" in spec["threshold"].values()
        outputs = out_of_fold(
            estimator, path, X, Y, folds, prepare=partial(preprocess, steps), with_predictions=own
        )
        for setting, output in enumerate(outputs):
            name = "; ".join(filter(None, [steps_name, _show_params(settings[setting])]))
            names[pipeline, setting], values = name, _values(output, folds, split, spec)
            trained.validation.append({"candidate": name, "values": values})
            for measure, value in values.items():
                if measure not in best or merit(measure, value) > merit(measure, best[measure][0]):
                    best[measure] = (value, (pipeline, setting), output.scores)

    chosen = dict(sorted({candidate: scores for _, candidate, scores in best.values()}.items()))
    for pipeline, steps in enumerate(pipelines):
        if wanted := [setting for owner, setting in chosen if owner == pipeline]:
            X_train, X_test = preprocess(steps, X, Y.astype(int), split.X_test)
        for setting in wanted:
            _log.info("refitting %s", names[pipeline, setting])
            model = clone(estimator).set_params(**clone(path[setting], safe=False))
            trained.add(model, X_train, Y, X_test, chosen[pipeline, setting])
    for measure in MEASURES:
        value, candidate, _ = best[measure]
        model_number = list(chosen).index(candidate)
        choice = {"model": model_number, "candidate": names[candidate], "validation_value": value}
        trained.choices[measure] = choice
    trained.fit_seconds = time.perf_counter() - start
    return trained
