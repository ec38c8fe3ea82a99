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
from limo.study.estimators import build
from limo.study.fitting import Split, Trained, build_seeded
from limo.study.preprocessing import preprocess
from limo.study.references import is_entry
from limo.study.stored import Choice, Outputs
from limo.study.tasks import Thresholds, Training, Validation
from limo.study.thresholding import RowCutRegressor, Thresholder, method_rule
from limo.thresholds.policy import OWN

_log = logging.getLogger(__name__)


def _show(value: Any) -> str:
    if not is_entry(value):
        return str(value)
    name = value["estimator"].replace(":", ".").rpartition(".")[2]
    return f"{name}({_show_params(value['params'])})" if value.get("params") else name


def _show_params(params: dict[str, Any]) -> str:
    return ", ".join(f"{name}={_show(value)}" for name, value in params.items())


def _values(
    output: OutOfFold, folds: Bools, Y: Bools, regressor: RowCutRegressor, thresholds: Thresholds
) -> dict[str, float]:
    both_sides = Outputs(output.scores, output.scores, output.predictions)  # type: ignore[arg-type]
    thresholder = Thresholder(both_sides, Y, regressor)
    values = validation_values(Y, output.scores, folds)
    for measure in THRESHOLDED:
        predictions = thresholder.predict(method_rule(thresholds, measure))
        values[measure] = quiet_value(measure, Y, predictions)
    return values


def tune(method: Training, validation: Validation, folder: Path, split: Split) -> Trained:
    """Choose a candidate for each measure on the training rows, then refit the chosen ones."""
    start, trained = time.perf_counter(), Trained()
    X, Y = split.X_train, split.Y_train
    folds, regressor = (
        stratified_kfold(Y, validation.folds, split.shared_seed),
        RowCutRegressor(X, X),
    )
    estimator = build_seeded(method.model, folder, split.seed)
    settings = validation.settings
    path = build(settings, folder)
    for params in path:
        seeded_params = seeded(clone(estimator).set_params(**params), split.seed).get_params()
        params.update({name: seeded_params[name] for name in params})
    pipelines = [
        [build_seeded(step, folder, split.shared_seed) for step in steps]
        for steps in method.pipelines
    ]

    # For each measure: its best value so far, the candidate, and that candidate's scores.
    best: dict[str, tuple[float, tuple[int, int], Floats]] = {}
    names: dict[tuple[int, int], str] = {}
    for pipeline, steps in enumerate(pipelines):
        steps_name = " + ".join(map(_show, validation.step_names[pipeline])) or "none"
        _log.info("validating %d candidates on %s", len(path), steps_name)
        own = OWN in validation.thresholds.choices.values()
        outputs = out_of_fold(
            estimator, path, X, Y, folds, prepare=partial(preprocess, steps), with_predictions=own
        )
        for setting, output in enumerate(outputs):
            name = "; ".join(filter(None, [steps_name, _show_params(settings[setting])]))
            names[pipeline, setting] = name
            values = _values(output, folds, Y, regressor, validation.thresholds)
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
        trained.choices[measure] = Choice(
            model=model_number, candidate=names[candidate], validation_value=value
        )
    trained.fit_seconds = time.perf_counter() - start
    return trained
