"""What training leaves behind."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, TypedDict

if TYPE_CHECKING:
    # Planning a study reads the names below, and needs no NumPy.
    from limo._arrays import Bools, Floats

# The kinds of training scores that thresholds can be fitted on, as `data/fits.csv` names them.

#: Out-of-fold, leave-one-out or out-of-bag.
HELD_OUT = "held out"
#: The scores of the rows that a model was fitted on.
TRAINING = "training"
#: From an outside method's files.
GIVEN = "given"
#: Any of these but held out, and far better than the test scores.
MEMORISED = "memorised"
NONE = "none"


@dataclass(frozen=True)
class Outputs:
    """What one fitted model leaves behind.

    `train_scores` are those to fit a threshold on: held out, unless `out_of_fold` is false.
    `predictions` are its own, on the test rows. An outside method may lack either.
    """

    train_scores: Floats | None
    test_scores: Floats
    predictions: Bools | None
    #: The solver's, if it has one. Only a split's largest is stored, in its `Fit`.
    duality_gap: float | None = None


class Choice(TypedDict):
    """The candidate that a measure chose, and which of the split's models it is."""

    model: int
    candidate: str
    validation_value: float


class Candidate(TypedDict):
    """A candidate's out-of-fold value of each measure."""

    candidate: str
    parameters: dict[str, float | str]
    values: dict[str, float]


@dataclass(frozen=True)
class Fit:
    """What is noted of the training on one split."""

    split: int
    n_models: int
    #: None for an outside method.
    fit_seconds: float | None
    duality_gap: float | None
    #: By measure. Empty for a method that is not tuned.
    choices: dict[str, Choice]
    validation: list[Candidate]
    warnings: list[str]
    #: One of the kinds of training scores above.
    threshold_scores: str
