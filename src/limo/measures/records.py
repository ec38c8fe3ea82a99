"""Each measure as one record. Evaluation, thresholds, tuning and reports all read it from here."""

import re
from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, replace
from types import MappingProxyType
from typing import Any, Literal

from limo._deferred import Deferred
from limo._names import unknown_name

LABEL_WISE = "label-wise"
INSTANCE_WISE = "instance-wise"
DOUBLE = "double"
EFFECTIVENESS = (LABEL_WISE, INSTANCE_WISE, DOUBLE)

LeftOut = Literal[
    "rows with no label", "rows of one class", "labels of one class", "labels with no positive"
]


@dataclass(frozen=True)
class Cut:
    """What the search for a measure's best threshold maximises.

    For "value" it is the measure itself, which is tried at many global cuts.
    """

    gain: Literal["f1", "jaccard", "exact", "correct cells", "value"]
    #: For one cut of the whole matrix: whether the gain is pooled, or a mean over rows or labels.
    over: Literal["cells", "rows", "labels"] = "cells"
    #: The gain of a row or label with nothing true and nothing predicted.
    zero_division: float = 0


@dataclass(frozen=True)
class Measure:
    """What limo knows of one measure.

    `MEASURES` has one for each of the paper's eleven. The last four fields hold what Wu and Zhou's
    theory says of the measure, and are empty if it says nothing. The property `margin` names the
    margin to train for, and `thresholded` says whether the input is predictions.

    Parameters
    ----------
    key : str
        Its name in configs and tables.
    title : str
        Its name in a report.
    higher_is_better : bool
        Its direction.
    function : callable, default=None
        Gives the value, from the true labels and the `input`.
    input : {"scores", "predictions"}, default="scores"
        What it judges.
    cut : Cut or None, default=None
        How its best threshold is found. Every measure of predictions needs one.
    leaves_out : str or None, default=None
        The rows or labels on which it is undefined.
    takes : tuple of str, default=()
        Which of the keywords `zero_division` and `Y_train` its function takes.
    tuned_by : str or None, default=None
        The measure that chooses a tuned method's candidate for it, if not itself.
    normalises : str or None, default=None
        The measure that gives this one, if it is divided by the number of labels.
    revision : int, default=1
        It rises when the measure's values change. Stored values are then no longer reused.
    optimised_by : tuple of str, default=()
        The kinds of effective scores that optimise it.
    threshold_families : tuple of str, default=()
        The kinds of threshold under which they do.
    authors_threshold : str or None, default=None
        The kind of threshold that the authors' code uses for it.
    conditional : bool, default=False
        Whether `optimised_by` holds only in the limit, and for some distributions of scores.

    Examples
    --------
    >>> from limo.measures import MEASURES
    >>> MEASURES["macro_f1"].title, MEASURES["macro_f1"].margin
    ('macro-F1', 'instance-wise')
    """

    key: str
    title: str
    higher_is_better: bool
    _: KW_ONLY
    function: Callable[[Any, Any], float] | None = None
    input: Literal["scores", "predictions"] = "scores"
    cut: Cut | None = None
    leaves_out: LeftOut | None = None
    takes: tuple[str, ...] = ()
    tuned_by: str | None = None
    normalises: str | None = None
    revision: int = 1
    optimised_by: tuple[str, ...] = ()
    threshold_families: tuple[str, ...] = ()
    authors_threshold: str | None = None
    conditional: bool = False

    @property
    def thresholded(self) -> bool:
        """Whether the measure takes predictions rather than scores."""
        return self.input == "predictions"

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
_ZERO = ("zero_division",)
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
        takes=_ZERO,
        optimised_by=_BY_LABEL, threshold_families=("per_label",), authors_threshold="per_label",
    ),
    Measure(
        "instance_f1", "instance-F1", higher_is_better=True,
        function=_function("sets:instance_f1"), input="predictions", cut=Cut("f1", "rows"),
        takes=_ZERO,
        optimised_by=_BY_ROW, threshold_families=("per_instance",), authors_threshold="global",
    ),
    Measure(
        "micro_f1", "micro-F1", higher_is_better=True,
        function=_function("sets:micro_f1"), input="predictions", cut=Cut("f1"), takes=_ZERO,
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
# Precision or recall alone is best at a useless cut, so each takes the cut and the candidate
# of its F1.
_FURTHER = (
    Measure(
        "subset_accuracy", "subset accuracy", higher_is_better=True,
        function=_function("sets:subset_accuracy"), input="predictions",
        cut=Cut("exact", "rows", zero_division=1),
    ),
    Measure(
        "jaccard", "Jaccard index", higher_is_better=True,
        function=_function("sets:jaccard"), input="predictions", cut=Cut("jaccard", "rows"),
        takes=_ZERO,
    ),
    Measure(
        "micro_precision", "micro-precision", higher_is_better=True,
        function=_function("sets:micro_precision"), input="predictions", cut=Cut("f1"),
        takes=_ZERO, tuned_by="micro_f1",
    ),
    Measure(
        "micro_recall", "micro-recall", higher_is_better=True,
        function=_function("sets:micro_recall"), input="predictions", cut=Cut("f1"),
        takes=_ZERO, tuned_by="micro_f1",
    ),
    Measure(
        "macro_precision", "macro-precision", higher_is_better=True,
        function=_function("sets:macro_precision"), input="predictions", cut=Cut("f1", "labels"),
        takes=_ZERO, tuned_by="macro_f1",
    ),
    Measure(
        "macro_recall", "macro-recall", higher_is_better=True,
        function=_function("sets:macro_recall"), input="predictions", cut=Cut("f1", "labels"),
        takes=_ZERO, tuned_by="macro_f1",
    ),
    Measure(
        "macro_average_precision", "macro average precision", higher_is_better=True,
        function=_function("ranking:macro_average_precision"),
        leaves_out="labels with no positive",
    ),
    Measure(
        "coverage_normalised", "normalised coverage", higher_is_better=False,
        function=_function("ranking:coverage_normalised"), leaves_out="rows with no label",
        normalises="coverage",
    ),
    Measure("precision_at_K", "precision@K", True, function=_function("top_k:precision_at_k")),
    Measure("recall_at_K", "recall@K", True, function=_function("top_k:recall_at_k")),
    Measure("ndcg_at_K", "nDCG@K", True, function=_function("top_k:ndcg_at_k")),
    Measure("psp_at_K", "PSP@K", True, function=_function("top_k:psp_at_k"), takes=("Y_train",)),
)
# fmt: on
#: The eleven measures that are the default everywhere.
MEASURES: Mapping[str, Measure] = MappingProxyType({record.key: record for record in _RECORDS})
THRESHOLDED = tuple(record.key for record in _RECORDS if record.thresholded)
_BUILT_IN = {record.key: record for record in (*_RECORDS, *_FURTHER)}
_declared: dict[str, Measure] = {}


def built_in_measure(key: object) -> Measure | None:
    """The record of `key`, in which a number may stand for the K of a measure's key."""
    if not isinstance(key, str) or key.endswith("_at_K"):
        return None
    at_k = re.fullmatch(r"(\w+_at_)([1-9][0-9]{0,8})", key)
    if at_k is None:
        return _BUILT_IN.get(key)
    family, k = _BUILT_IN.get(f"{at_k[1]}K"), int(at_k[2])
    if family is None or not isinstance(family.function, Deferred):
        return None
    title = family.title.replace("@K", f"@{k}")
    return replace(family, key=key, title=title, function=family.function.given(k=k))


def declare(record: Measure) -> None:
    """Let `find_measure` know a user's measure by its key, for the tables that name it."""
    _declared[record.key] = record


def find_measure(measure: str | Measure) -> Measure:
    """The record of a key, or a ValueError with the nearest valid key."""
    if isinstance(measure, Measure):
        return measure
    record = built_in_measure(measure) or (isinstance(measure, str) and _declared.get(measure))
    if not record:
        examples = [key.replace("_at_K", "_at_5") for key in _BUILT_IN]
        raise ValueError(unknown_name("measure", measure, examples))
    return record


def find_cut(measure: str | Measure) -> Cut:
    """How to choose the threshold for a measure, or a ValueError if it has no way."""
    record = measure if isinstance(measure, Measure) else built_in_measure(measure)
    if record is None or (record.cut is None and record is not measure):
        valid = [key for key, known in _BUILT_IN.items() if known.cut]
        raise ValueError(unknown_name("thresholded measure", measure, valid))
    if record.cut is None:
        raise ValueError(f"the measure {record.key!r} does not say how to choose its threshold")
    return record.cut


def configured(measure: str | Measure, zero_division: float = 0, Y_train: Any = None) -> Measure:
    """The record whose function and cut count 0/0 as `zero_division`, and know `Y_train`."""
    record = find_measure(measure)
    if zero_division not in (0, 1):
        raise ValueError(f"zero_division must be 0 or 1, not {zero_division!r}")
    if not record.takes or not isinstance(record.function, Deferred):
        return record
    if "Y_train" in record.takes and Y_train is None:
        raise ValueError(
            f"{record.key} needs the training labels, for its propensities: give Y_train"
        )
    options = {"zero_division": zero_division, "Y_train": Y_train}
    function = record.function.given(**{name: options[name] for name in record.takes})
    cut = record.cut and replace(record.cut, zero_division=zero_division)
    return replace(record, function=function, cut=cut)
