"""Each measure as one record. Evaluation, thresholds, tuning and reports all read it from here."""

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass
from types import MappingProxyType
from typing import Any, Literal

from limo._deferred import Deferred
from limo._names import check_choice

LABEL_WISE = "label-wise"
INSTANCE_WISE = "instance-wise"
DOUBLE = "double"
EFFECTIVENESS = (LABEL_WISE, INSTANCE_WISE, DOUBLE)

LeftOut = Literal["rows with no label", "rows of one class", "labels of one class"]


@dataclass(frozen=True)
class Cut:
    """What the search for a measure's best threshold maximises."""

    gain: Literal["f1", "correct cells"]
    #: For one cut of the whole matrix: whether the gain is pooled, or a mean over rows or labels.
    over: Literal["cells", "rows", "labels"] = "cells"


@dataclass(frozen=True)
class Measure:
    """A measure: its function, its input, its direction and how to choose its cut.

    The fields from `optimised_by` to `conditional` hold what Wu and Zhou's theory says of it.
    They are empty for a measure of which it says nothing.
    """

    key: str
    title: str
    higher_is_better: bool
    #: The kinds of effective scores that optimise the measure.
    optimised_by: tuple[str, ...] = ()
    #: The threshold families under which they do; empty for a measure of scores.
    threshold_families: tuple[str, ...] = ()
    #: The family that the authors' code uses for it.
    authors_threshold: str | None = None
    #: Whether `optimised_by` holds only in the limit, for some score distributions.
    conditional: bool = False
    _: KW_ONLY
    #: Gives the value, from the true labels and the measure's `input`.
    function: Callable[[Any, Any], float] | None = None
    input: Literal["scores", "predictions"] = "scores"
    #: Every measure of predictions needs one: no search is assumed for it.
    cut: Cut | None = None
    #: Where it is undefined, and so left out of its mean.
    leaves_out: LeftOut | None = None

    @property
    def thresholded(self) -> bool:
        """Whether the measure takes predictions rather than scores."""
        return self.input == "predictions" or bool(self.threshold_families)

    @property
    def margin(self) -> str | None:
        """The margin to train for: "label-wise", "instance-wise", "either", "double" or None."""
        if not self.optimised_by:
            return None
        single = [kind for kind in self.optimised_by if kind != DOUBLE]
        if len(single) > 1:
            return "either"
        return single[0] if single else DOUBLE


def _function(name: str) -> Deferred:
    # Reading a record must not import Numba, nor tie a trained model to the measure's code.
    return Deferred(f"limo.measures.{name}")


_BY_ROW = (LABEL_WISE, DOUBLE)
_BY_LABEL = (INSTANCE_WISE, DOUBLE)
# fmt: off
_RECORDS = (
    Measure(
        "hamming_loss", "Hamming loss", higher_is_better=False,
        function=_function("sets:hamming_loss"), input="predictions", cut=Cut("correct cells"),
        optimised_by=EFFECTIVENESS, threshold_families=("per_instance", "per_label"),
        authors_threshold="per_instance",
    ),
    Measure(
        "ranking_loss", "ranking loss", higher_is_better=False,
        function=_function("ranking:ranking_loss"), leaves_out="rows of one class",
        optimised_by=_BY_ROW,
    ),
    Measure(
        "one_error", "one-error", higher_is_better=False,
        function=_function("ranking:one_error"), leaves_out="rows with no label",
        optimised_by=_BY_ROW,
    ),
    Measure(
        "coverage", "coverage", higher_is_better=False,
        function=_function("ranking:coverage"), leaves_out="rows with no label",
        optimised_by=_BY_ROW,
    ),
    Measure(
        "average_precision", "average precision", higher_is_better=True,
        function=_function("ranking:average_precision"), leaves_out="rows of one class",
        optimised_by=_BY_ROW,
    ),
    Measure(
        "macro_f1", "macro-F1", higher_is_better=True,
        function=_function("sets:macro_f1"), input="predictions", cut=Cut("f1", "labels"),
        optimised_by=_BY_LABEL, threshold_families=("per_label",), authors_threshold="per_label",
    ),
    Measure(
        "instance_f1", "instance-F1", higher_is_better=True,
        function=_function("sets:instance_f1"), input="predictions", cut=Cut("f1", "rows"),
        optimised_by=_BY_ROW, threshold_families=("per_instance",), authors_threshold="global",
    ),
    Measure(
        "micro_f1", "micro-F1", higher_is_better=True,
        function=_function("sets:micro_f1"), input="predictions", cut=Cut("f1"),
        optimised_by=_BY_ROW, threshold_families=("per_instance",), authors_threshold="global",
    ),
    Measure(
        "macro_auc", "macro-AUC", higher_is_better=True,
        function=_function("ranking:macro_auc"), leaves_out="labels of one class",
        optimised_by=_BY_LABEL,
    ),
    Measure(
        "instance_auc", "instance-AUC", higher_is_better=True,
        function=_function("ranking:instance_auc"), leaves_out="rows of one class",
        optimised_by=_BY_ROW,
    ),
    Measure(
        "micro_auc", "micro-AUC", higher_is_better=True,
        function=_function("ranking:micro_auc"),
        optimised_by=(DOUBLE,), conditional=True,
    ),
)
# fmt: on
MEASURES: Mapping[str, Measure] = MappingProxyType({record.key: record for record in _RECORDS})
THRESHOLDED = tuple(record.key for record in _RECORDS if record.thresholded)


def find_measure(measure: str | Measure) -> Measure:
    """The record of a key, or a ValueError with the nearest valid key."""
    if isinstance(measure, Measure):
        return measure
    check_choice("measure", measure, MEASURES)
    return MEASURES[measure]


def find_cut(measure: str | Measure) -> Cut:
    """How to choose the threshold for a measure, or a ValueError if it has no way."""
    if not isinstance(measure, Measure):
        check_choice("thresholded measure", measure, THRESHOLDED)
    record = find_measure(measure)
    if record.cut is None:
        raise ValueError(f"the measure {record.key!r} does not say how to choose its threshold")
    return record.cut
