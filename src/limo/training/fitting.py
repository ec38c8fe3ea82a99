"""One fit of a method, and the outputs that are stored of it."""

import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from sklearn.base import clone

from limo._arrays import Bools, Floats, Indices, Matrix, rows_with_known_cell, with_gaps
from limo._scores import predictions_of, scores_of
from limo._seeding import seeded
from limo.datasets.copies import first_of_each
from limo.datasets.splits import stratified_kfold
from limo.models.varying import Adapted, fit_any, learner_of
from limo.preprocessing.pipeline import resamples
from limo.training.estimators import build
from limo.training.outputs import HELD_OUT, TRAINING, Candidate, Choice, Outputs
from limo.training.recipe import Entry

#: The features and labels to fit on, and the test features.
Prepared = tuple[Matrix, Matrix, Matrix]
#: A fit's training scores: its own held-out ones, plain ones, or those that inner folds give later.
Source = Literal["own", "training", "folds"]


@dataclass(frozen=True)
class Split:
    """All that training may see of a split. The test labels are not part of it."""

    X_train: Matrix
    Y_train: Bools
    X_test: Matrix
    #: For the estimator.
    seed: int
    #: For inner folds and preprocessing, which all methods then share.
    shared_seed: int
    #: Training rows with the same number stay on one side of every inner fold.
    groups: Indices | None = None
    #: Whether the rows of a group are all copies, and not only of one patient, say.
    groups_are_copies: bool = True
    #: The cells of `Y_train` that are unknown. Tuning and thresholds leave them out.
    unknown: Bools | None = None
    #: The true labels of a clean share of the rows, and else NaN. No model or step may get them.
    clean: Floats | None = None
    #: Those of `RATES` that the method is told.
    rates: dict[str, float] = field(default_factory=dict)
    #: Whether the method takes unknown cells. If not, it gets them as 0.
    takes_unknown: bool = True
    #: Whether only the first inner fold is held out, which saves time on large data.
    one_inner_fold: bool = False

    @property
    def targets(self) -> Matrix:
        """The labels as an estimator gets them: 0, 1 and NaN."""
        if self.unknown is None or not self.takes_unknown:
            return self.Y_train.astype(int)
        return with_gaps(self.Y_train, self.unknown)

    @property
    def is_labelled(self) -> Bools:
        """The training rows that have a known label."""
        return rows_with_known_cell(self.unknown, len(self.Y_train))

    def inner_folds(self, count: int) -> Bools:
        return stratified_kfold(self.Y_train, count, self.shared_seed, self.groups)

    def used_folds(self, count: int) -> Bools:
        return self.inner_folds(count)[: 1 if self.one_inner_fold else None]


@dataclass
class Trained:
    """A split's fitted models: one, or one for each candidate that some measure chose."""

    models: list[Outputs] = field(default_factory=list)
    fit_seconds: float = 0.0
    #: For each measure, the model that serves it. Empty if the method is not tuned.
    choices: dict[str, Choice] = field(default_factory=dict)
    #: For each candidate, its out-of-fold value of each measure.
    validation: list[Candidate] = field(default_factory=list)
    threshold_scores: str = HELD_OUT


def _learner(model: Any) -> Any:
    return learner_of(model.model if isinstance(model, Adapted) else model)


def judges_itself(model: Any, steps: list[Any], split: Split) -> bool:
    """Whether the held-out scores of `model` itself can serve, so that it needs no inner folds."""
    has_them = hasattr(learner_of(model), "leave_one_out_scores")
    return has_them and split.groups_are_copies and not resamples(steps)


def own_held_out_scores(fitted: Any) -> Floats:
    scores = _learner(fitted).leave_one_out_scores()
    return fitted.with_constants(scores) if isinstance(fitted, Adapted) else scores


def sees_copies(model: Any, split: Split) -> bool:
    """Whether leaving one row out would leave its copies in."""
    keeps_them_together = getattr(learner_of(model), "keeps_copies_together", False)
    return split.groups is not None and not keeps_them_together


def scores_without_copies(model: Any, rows: Prepared, split: Split) -> Floats:
    """The model's own held-out scores, from a fit on the distinct rows."""
    assert split.groups is not None
    (X, targets, _), distinct = rows, first_of_each(split.groups)
    fitted = fit_any(clone(model, safe=False), X[distinct], targets[distinct])
    return own_held_out_scores(fitted)[split.groups]


def fit_once(
    model: Any, rows: Prepared, split: Split, source: Source, X_scored: Matrix = None
) -> Trained:
    """Fit an untuned `model`. `X_scored` are the training rows, before any resampling."""
    X_train, targets, X_test = rows
    train_scores = None
    if source == "own" and sees_copies(model, split):
        train_scores = scores_without_copies(model, rows, split)
    start = time.perf_counter()
    model = fit_any(model, X_train, targets)
    seconds = time.perf_counter() - start
    if source != "folds" and train_scores is None:
        train_scores = own_held_out_scores(model) if source == "own" else scores_of(model, X_scored)
    outputs = apply_to_test(model, X_test, train_scores, split.Y_train.shape[1])
    kind = TRAINING if source == "training" else HELD_OUT
    # A command knows its time only once it has given scores.
    return Trained([outputs], getattr(model, "fit_seconds", seconds), threshold_scores=kind)


def apply_to_test(
    model: Any, X_test: Matrix, train_scores: Floats | None, n_labels: int
) -> Outputs:
    """What a fitted `model` gives on the test rows."""
    predictions = predictions_of(model, X_test)
    test_scores, shape = scores_of(model, X_test), (X_test.shape[0], n_labels)
    for what, output in (("scores", test_scores), ("predictions", predictions)):
        if output.shape != shape:
            name = type(_learner(model)).__name__
            raise ValueError(f"the {what} of {name} have shape {output.shape}, not {shape}")
    gap = getattr(_learner(model), "duality_gap_", None)
    return Outputs(train_scores, test_scores, predictions, None if gap is None else float(gap))


def build_seeded(entry: Entry, folder: Path, seed: int) -> Any:
    """The estimator or step of `entry`, whose files lie in `folder`."""
    return seeded(build(entry, folder), seed)
