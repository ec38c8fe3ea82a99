"""All that a method's scores depend on, as plain records. They hold no default."""

from dataclasses import dataclass
from typing import Any

# Before Python 3.12, pydantic reads only this one.
from typing_extensions import TypedDict


class Entry(TypedDict):
    """An estimator as a config names it. A parameter's value may be another entry."""

    estimator: str
    params: dict[str, Any]


@dataclass(frozen=True)
class OwnMeasure:
    """A measure that is the user's function."""

    function: str
    input: str
    higher_is_better: bool
    #: The built-in measure whose cut it takes.
    cut: str | None


@dataclass(frozen=True)
class Measures:
    keys: list[str]
    own: dict[str, OwnMeasure]
    zero_division: int


@dataclass(frozen=True)
class Thresholds:
    """How a method's scores become predictions."""

    #: For each thresholded measure, one of `limo.thresholds.policy.CHOICES`.
    choices: dict[str, str]
    shrinkage: float


@dataclass(frozen=True)
class Tuning:
    """A method's candidates, and how they are judged."""

    #: Each candidate's parameters.
    settings: list[dict[str, Any]]
    #: Each pipeline's steps as the config names them.
    step_names: list[list[Entry]]
    thresholds: Thresholds
    measures: Measures


@dataclass(frozen=True)
class Training:
    """All that a method's scores depend on."""

    name: str
    model: Entry
    #: The choices of preprocessing; only a tuned method has several.
    pipelines: list[list[Entry]]
    tuning: Tuning | None
    inner_folds: int
    #: Whether thresholds get out-of-fold scores. None: unless the model has its own held-out ones.
    out_of_fold: bool | None
