"""Fits a built-in method on all of a dataset, as a study fits it on a split."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.isotonic import IsotonicRegression

from limo._arrays import Bools, Floats, Matrix, to_judge_by
from limo._scores import scores_of
from limo.datasets.copies import groups_for
from limo.measures.records import find_measure
from limo.preprocessing.pipeline import Preprocessor
from limo.store.data import Part
from limo.thresholds.families import usual_threshold
from limo.thresholds.policy import AUTO, SHRINKAGE
from limo.training.entry import MethodEntry, training_of
from limo.training.fitting import Split, build_seeded
from limo.training.recipe import Measures, Training
from limo.training.training import takes_unknown_labels, train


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
    entry = MethodEntry.model_validate({"name": method, "threshold": AUTO, "shrinkage": SHRINKAGE})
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


def fit_predictor(method: str, measure: str, rows: Part, seed: int) -> Predictor:
    """The built-in `method`, tuned and thresholded for `measure`."""
    return _fit(method, measure, rows, seed, needs_held_out=False)[0]


def fit_and_score(method: str, measure: str, rows: Part, seed: int) -> tuple[Predictor, Floats]:
    """`fit_predictor`, and each row's probabilities from models that did not train on it."""
    predictor, held_out = _fit(method, measure, rows, seed, needs_held_out=True)
    scores = np.empty(rows.Y.shape)
    scores[rows.is_labelled] = held_out
    if not rows.is_labelled.all():
        scores[~rows.is_labelled] = predictor.scores_and_predictions(rows[~rows.is_labelled].X)[0]
    # Most methods take an unknown label as 0, which makes their probabilities too low.
    if rows.unknown is None and scores.min() >= 0 and scores.max() <= 1:
        return predictor, scores
    known = np.ones(scores.shape, bool) if rows.unknown is None else ~rows.unknown
    # Where only positives are known, training took the rest as negatives.
    known |= rows.Y[known].all()
    # Platt's line would bend to the extreme scores of a label that a fold lacks.
    calibration = IsotonicRegression(out_of_bounds="clip").fit(scores[known], rows.Y[known])
    return predictor, calibration.predict(scores.ravel()).reshape(scores.shape)


def _fit(
    method: str, measure: str, rows: Part, seed: int, *, needs_held_out: bool
) -> tuple[Predictor, Matrix]:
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
    model, pipeline = build_seeded(training.model, Path(), seed), 0
    held_out: Matrix = None
    # GFM's predictions are no cut of its scores.
    needs_cuts = find_measure(measure).thresholded and method != "gfm"
    needs_held_out |= needs_cuts
    if "measure" in model.get_params():
        model.set_params(measure=measure)
    if training.tuning:
        pipeline, params, held_out = _tuned(training, split)
        model.set_params(**params)
    elif needs_held_out and not (hasattr(model, "keeps_copies_together") and rows.groups is None):
        # Only the ensembles have folds of their own, and those do not know the named groups.
        held_out = train(replace(training, out_of_fold=True), Path(), split).models[0].train_scores
    steps = [build_seeded(step, Path(), seed) for step in training.pipelines[pipeline]]
    # New rows may have gaps where these have none.
    preprocessor = Preprocessor(steps, impute=True)
    X, _ = preprocessor.fit_resample(X, Y.astype(np.int8))
    model.fit(X, split.targets)
    if needs_held_out and held_out is None:
        held_out = model.leave_one_out_scores()
    truth = to_judge_by(Y, rows.unknown)[1]
    cuts = usual_threshold(measure).fit(truth, held_out).cut_ if needs_cuts else None
    return Predictor(preprocessor, model, cuts), held_out
