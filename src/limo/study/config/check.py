"""A trial build of the methods and measures, so that a mistake stops a study before it starts."""

import warnings
from inspect import signature
from pathlib import Path
from typing import Any

from limo._names import check_choice
from limo.study.config import StudyConfig
from limo.training.entry import MethodEntry, is_builtin, training_of
from limo.training.estimators import build, resolve
from limo.training.rates import RATES, with_rates
from limo.training.recipe import Measures


def _check_values(name: str, params: dict[str, Any]) -> None:
    for key, value in params.items():
        if isinstance(value, str) and value == "None":
            raise ValueError(f"{name}: write `{key}: null`; YAML reads None as text")
        if isinstance(value, str) and key.rpartition("__")[2] == "estimator":
            raise ValueError(f"{name}: write `{key}: {{estimator: {value}}}`")


def _learns_one_label(estimator: Any) -> bool:
    from sklearn.base import is_classifier
    from sklearn.utils import get_tags

    tags = get_tags(estimator)
    if not is_classifier(estimator) or tags.classifier_tags.multi_label:
        return False
    # Wrappers do not all say what they take.
    wraps = {"estimator", "steps"} & set(estimator.get_params(deep=False))
    return not (wraps or tags.target_tags.multi_output)


def _check_by_a_trial_fit(estimator: Any) -> None:
    """scikit-learn checks an estimator's parameters before it looks at the data."""
    try:
        with warnings.catch_warnings(action="ignore"):
            estimator.fit(None, None)
    except Exception as error:
        # Only its error for a wrong parameter is of both kinds.
        if isinstance(error, ValueError) and isinstance(error, TypeError):
            raise


def _check_estimator(name: str, estimator: Any) -> None:
    for needed in (("fit",), ("predict",), ("decision_function", "predict_proba")):
        if not any(hasattr(estimator, method) for method in needed):
            raise ValueError(f"{name} has no `{'` or `'.join(needed)}` method")
    if name.startswith("limo.") and hasattr(estimator, "_check_parameters"):
        estimator._check_parameters()
    if name.startswith("sklearn."):
        _check_by_a_trial_fit(estimator)
    if name.startswith("sklearn.") and _learns_one_label(estimator):
        raise ValueError(
            f"{name} learns one label; give it to limo.BinaryRelevance as "
            f"`params: {{estimator: {{estimator: {name}}}}}`"
        )


def _check_seeds_vary(estimator: Any) -> None:
    params = estimator.get_params() if hasattr(estimator, "get_params") else vars(estimator)
    for name, value in params.items():
        if name.rpartition("__")[2] == "random_state" and value is not None:
            raise ValueError(
                f"its {name} is fixed at {value}, so `seeds` would only repeat one fit. "
                "Set `random_state: null` in its `params`, or give it `seeds: 1`"
            )


def _check_method(method: MethodEntry, measures: Measures, folder: Path) -> None:
    """Raise a ValueError for a wrong import path, parameter or kind of object."""
    training = with_rates(training_of(method, measures), dict.fromkeys(RATES, 0.1))
    name = training.model["estimator"]
    for params in (method.params, *method.settings):
        _check_values(method.estimator, params)
    # The default step needs no check, and importing scikit-learn takes longer than all the rest.
    chooses_steps = method.model_fields_set & {"preprocessing", "preprocessing_grid"}
    for entry in (step for steps in training.pipelines for step in steps if chooses_steps):
        step = build(entry, folder)
        if not (hasattr(step, "transform") or hasattr(step, "fit_resample")):
            raise ValueError(
                f"the preprocessing step {entry['estimator']} has no `transform` method"
            )
        if entry["estimator"].startswith("limo.") and hasattr(step, "_check_parameters"):
            step._check_parameters()
    estimator = build(training.model, folder)
    if method.seeds > 1 and not is_builtin(method):
        _check_seeds_vary(estimator)
    if not method.tuned:
        _check_estimator(name, estimator)
        return
    from sklearn.base import clone

    if not hasattr(estimator, "get_params"):
        raise ValueError(f"{method.estimator} needs `get_params`: derive it from BaseEstimator")
    for params in build(method.settings, folder):
        for key in params:
            # The parameters of a part may exist only once the part is set.
            check_choice(
                f"parameter of {method.command or name}",
                key.partition("__")[0],
                estimator.get_params(),
            )
        _check_estimator(name, clone(estimator).set_params(**params))


def _check_measure(function: str, folder: Path) -> None:
    found = resolve(function, folder)
    try:
        signature(found).bind("Y", "output")
    except TypeError:
        raise ValueError(
            f"{function} must be a function of two arguments: the true labels and its `input`"
        ) from None


def check_code(config: StudyConfig, trained: list[MethodEntry], folder: Path) -> None:
    """Raise a ValueError that names the first method or measure that cannot be built."""
    place = ""
    try:
        for method in trained:
            place = f"methods: {method.name!r}"
            _check_method(method, config.measure_recipes, folder)
        for measure in config.measures:
            place = f"measures: {measure.name!r}"
            if measure.function:
                _check_measure(measure.function, folder)
    except (ValueError, OSError) as error:
        raise ValueError(f"{place}: {error}") from None
