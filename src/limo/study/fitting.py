"""One fit of a method, and the outputs that are stored of it."""

import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from limo._arrays import Bools, Floats, Matrix, check_labels
from limo._scores import scores_of
from limo._seeding import seeded
from limo.models.varying import fit_any
from limo.study.estimators import build
from limo.study.stored import Candidate, Choice, Outputs
from limo.study.tasks import Entry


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


@dataclass
class Trained:
    """A split's fitted models: one, or one for each candidate that some measure chose."""

    models: list[Outputs] = field(default_factory=list)
    fit_seconds: float = 0.0
    duality_gap: float | None = None
    #: For each measure, the model that serves it. Empty without inner folds.
    choices: dict[str, Choice] = field(default_factory=dict)
    #: For each candidate, its out-of-fold value of each measure.
    validation: list[Candidate] = field(default_factory=list)

    def add(
        self,
        model: Any,
        X_train: Matrix,
        Y_train: Bools,
        X_test: Matrix,
        train_scores: Floats | None = None,
    ) -> None:
        """Fit `model` and keep its outputs, with `train_scores` if they are already known."""
        start = time.perf_counter()
        model = fit_any(model, X_train, Y_train.astype(int))
        self.fit_seconds += time.perf_counter() - start
        learner = model.steps[-1][1] if hasattr(model, "named_steps") else model
        if train_scores is None and hasattr(learner, "leave_one_out_scores"):
            train_scores = learner.leave_one_out_scores()
        elif train_scores is None:
            train_scores = scores_of(model, X_train)
        name = type(model).__name__
        predictions = check_labels(model.predict(X_test), f"the predictions of {name}")
        test_scores, shape = scores_of(model, X_test), (X_test.shape[0], Y_train.shape[1])
        for kind, output in (("scores", test_scores), ("predictions", predictions)):
            if output.shape != shape:
                raise ValueError(f"the {kind} of {name} have shape {output.shape}, not {shape}")
        self.models.append(Outputs(train_scores, test_scores, predictions))
        if (gap := getattr(learner, "duality_gap_", None)) is not None:
            self.duality_gap = max(float(gap), self.duality_gap or 0.0)


def build_seeded(entry: Entry, folder: Path, seed: int) -> Any:
    """The estimator or step of `entry`, whose files lie in `folder`."""
    return seeded(build(entry, folder), seed)
