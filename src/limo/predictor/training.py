"""Fits a built-in method on all of a dataset, as a study fits it on a split."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from limo._arrays import Bools, Floats, Matrix, to_judge_by
from limo._scores import scores_of
from limo.datasets.copies import groups_for
from limo.measures.records import find_measure
from limo.preprocessing.pipeline import Preprocessor
from limo.store.data import Part
from limo.thresholds.families import GlobalThreshold, PerLabelThreshold
from limo.thresholds.policy import AUTO, PER_LABEL, usual_family
from limo.training.entry import MethodEntry, training_of
from limo.training.fitting import Split, build_seeded
from limo.training.recipe import Measures, Training
from limo.training.training import takes_unknown_labels, train

_SHRINKAGE = 3


@dataclass(frozen=True)
class Predictor:
    preprocessor: Preprocessor
    model: Any
    #: One for all labels or one for each. None: the model's own decision.
    cuts: Floats | float | None

    def scores(self, X: Matrix) -> Floats:
        """Probabilities if the model has them, and else its scores."""
        X = self.preprocessor.transform(X)
        has_probabilities = hasattr(self.model, "predict_proba")
        return self.model.predict_proba(X) if has_probabilities else scores_of(self.model, X)

    def unseen_words(self, X: Matrix) -> list[str]:
        """A note on the rows whose texts say nothing to the model, if there are any."""
        count = self.preprocessor.count_unknown_texts(X)
        return [f"rows whose text has no word that training saw: {count:,}"] if count else []

    def scores_and_predictions(self, X: Matrix) -> tuple[Floats, Bools]:
        X = self.preprocessor.transform(X)
        scores = scores_of(self.model, X)
        return scores, self.model.predict(X) == 1 if self.cuts is None else scores > self.cuts


def _entry(method: str) -> MethodEntry:
    entry = MethodEntry.model_validate({"name": method, "threshold": AUTO, "shrinkage": _SHRINKAGE})
    if entry.told_rates:
        raise ValueError(f"{method} needs the true rates of weak labels, which only a study knows")
    return entry


def _tuned(training: Training, split: Split) -> tuple[int, dict[str, Any], Matrix]:
    """The chosen pipeline and parameters, and their held-out scores."""
    assert training.tuning
    trained = train(training, Path(), split)
    (choice,) = trained.choices.values()
    place = [found["candidate"] for found in trained.validation].index(choice["candidate"])
    pipeline, setting = divmod(place, len(training.tuning.settings))
    return pipeline, training.tuning.settings[setting], trained.models[0].train_scores


def _cuts(measure: str, Y: Matrix, scores: Floats) -> Floats | float:
    if usual_family(measure) == PER_LABEL:
        return PerLabelThreshold(measure, _SHRINKAGE).fit(Y, scores).cut_
    return GlobalThreshold(measure).fit(Y, scores).cut_


def fit_predictor(method: str, measure: str, rows: Part, seed: int) -> Predictor:
    """The built-in `method`, tuned and thresholded for `measure`."""
    entry, rows = _entry(method), rows.labelled()
    training = training_of(entry, Measures([measure], {}, 0))
    X, Y = rows.X, rows.Y
    split = Split(
        X,
        Y,
        X[:1],
        seed,
        seed,
        groups=groups_for(X, rows.groups, training.inner_folds, of_copies=True),
        groups_are_copies=rows.groups is None,
        unknown=rows.unknown,
        takes_unknown=entry.takes_unknown_labels is None and takes_unknown_labels(training, Path()),
    )
    model, pipeline, held_out = build_seeded(training.model, Path(), seed), 0, None
    # GFM's predictions are no cut of its scores.
    needs_cuts = find_measure(measure).thresholded and method != "gfm"
    if "measure" in model.get_params():
        # It tunes itself.
        model.set_params(measure=measure)
    elif training.tuning:
        pipeline, params, held_out = _tuned(training, split)
        model.set_params(**params)
    elif needs_cuts:
        held_out = train(training, Path(), split).models[0].train_scores
    steps = [build_seeded(step, Path(), seed) for step in training.pipelines[pipeline]]
    # New rows may have gaps where these have none.
    preprocessor = Preprocessor(steps, impute=True)
    X = preprocessor.fit_transform(X, Y.astype(np.int8))
    model.fit(X, split.targets)
    if not needs_cuts:
        return Predictor(preprocessor, model, None)
    if held_out is None:
        held_out = model.leave_one_out_scores()
    _, labels = to_judge_by(Y, rows.unknown)
    return Predictor(preprocessor, model, _cuts(measure, labels, held_out))
