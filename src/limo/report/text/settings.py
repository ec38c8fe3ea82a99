"""A method's settings in words."""

from typing import Any

import pandas as pd

from limo.measures.records import find_measure
from limo.report.results.folder import StudyFolder
from limo.report.text.wording import listed, names_by_value, title
from limo.thresholds.policy import AUTHORS, GLOBAL, OWN, PER_INSTANCE, PER_LABEL, make_rule
from limo.training.builtin import OWN_RULES
from limo.training.rates import rates_in

STEP_PHRASES = {
    "max_abs": "each feature is divided by its largest absolute value",
    "unit_rows": "each row is scaled to unit length",
    "standardize": "each feature is scaled to unit variance, and centred if the data is dense",
    "scale": "dense features are standardised, and sparse ones scaled to at most 1",
    "auto_scale": "counts of words become their square roots times the IDF, sparse rows get unit "
    "length, and dense features become their centred quantiles",
    "tfidf": "any text columns become TF-IDF features",
    "dense": "sparse features are made dense",
    "nystroem": "the features are replaced by Nyström features of an RBF kernel",
}
_FAMILY_PHRASES = {
    GLOBAL: "one global threshold",
    PER_LABEL: "a threshold for each label",
    PER_INSTANCE: "a threshold for each row, predicted from its features by an SVR,",
}
# Their defaults only say what their phrases do.
_NO_DEFAULTS_OF_NOTE = ("max_abs", "unit_rows")


def shown(value: Any) -> str:
    """A parameter's value, as Python would write it but with no quotes."""
    if isinstance(value, dict) and "estimator" in value:
        return f"{value['estimator']}({assignments(value.get('params', {}))})"
    if isinstance(value, dict):
        return f"{{{assignments(value)}}}"
    if isinstance(value, list):
        return f"[{', '.join(map(shown, value))}]"
    return "the true rate" if any(rates_in(value)) else str(value)


def assignments(params: dict[str, Any]) -> str:
    return ", ".join(f"{name} = {shown(value)}" for name, value in params.items())


def _step_phrase(name: str, params: dict[str, Any]) -> str:
    phrase = STEP_PHRASES.get(name, f"{name} is applied")
    given = assignments({key: value for key, value in params.items() if key != "random_state"})
    return f"{phrase} ({given})" if given else phrase


def preprocessing_choices(study: StudyFolder, method: str) -> list[str]:
    """A phrase for each of a method's pipelines. Only a tuned method has several."""
    entry, phrases = study.entry(method), []
    recorded = study.parameters(method).get("pipelines")
    for number, steps in enumerate(entry.get("preprocessing_grid") or [entry["preprocessing"]]):
        parts = []
        for place, step in enumerate(steps):
            params = step.get("params", {})
            if recorded and step["estimator"] not in _NO_DEFAULTS_OF_NOTE:
                params = recorded[number][place]
            parts.append(_step_phrase(step["estimator"], params))
        phrases.append(", then ".join(parts) or "none")
    return phrases


def tuned_parameters(entry: dict[str, Any]) -> set[str]:
    return {name for grid in entry.get("grid", []) for name in grid}


def grid_phrases(entry: dict[str, Any]) -> list[str]:
    """A phrase for each part of the grid. A part holds every combination of its values."""
    return [
        ", ".join(
            f"{name} = {shown(values[0])}"
            if len(values) == 1
            else f"{name} in {{{', '.join(map(shown, values))}}}"
            for name, values in grid.items()
        )
        for grid in entry.get("grid", [])
        if grid
    ]


def tuning_phrase(entry: dict[str, Any]) -> str:
    return (
        f"for each measure, on held-out training rows ({entry['inner_folds']} inner folds, unless "
        "the model has held-out scores of its own)"
    )


def seed_sentences(study: StudyFolder) -> list[str]:
    """Which methods were fitted several times on each split."""
    seeds = {method: study.entry(method).get("seeds", 1) for method in study.methods}
    return [
        f"For {listed(names)}, each split's value is the mean over {count} seeds."
        for count, names in names_by_value(seeds).items()
        if count > 1
    ]


def _rule_phrase(family: str, key: str, entry: dict[str, Any]) -> str:
    if family == OWN:
        # With another base learner, the rule is that learner's.
        is_plain = "estimator" not in entry.get("params", {})
        return (is_plain and OWN_RULES.get(entry.get("estimator", ""))) or "its own predictions"
    phrase = _FAMILY_PHRASES.get(family, family)
    if family == PER_LABEL and entry.get("shrinkage"):
        phrase += f" (shrinkage {entry['shrinkage']:g})"
    choice = entry.get("threshold")
    if (choice.get(key) if isinstance(choice, dict) else choice) == AUTHORS:
        chosen_for = make_rule(AUTHORS, key).measure
        phrase += f" (the best for {title(chosen_for)})" if chosen_for != key else ""
    return phrase


def threshold_phrase(study: StudyFolder, method: str) -> str:
    """The method's own thresholds; empty if no measure needed any."""
    runs = study.own.runs
    return _rules_phrase(study, runs[runs["method"] == method], study.entry(method))


def shared_phrase(study: StudyFolder) -> str:
    """The thresholds that all methods share."""
    return _rules_phrase(study, study.data("calibrated"), {})


def _rules_phrase(study: StudyFolder, runs: pd.DataFrame, entry: dict[str, Any]) -> str:
    runs = runs.drop_duplicates("measure")
    used = dict(zip(runs["measure"], runs["threshold"], strict=True))
    keys = [key for key in study.measures if key in used and find_measure(key).thresholded]
    measures = names_by_value({key: _rule_phrase(used[key], key, entry) for key in keys})
    if len(measures) == 1:
        return next(iter(measures)).rstrip(",")
    return "; ".join(f"{rule} for {listed(map(title, own))}" for rule, own in measures.items())
