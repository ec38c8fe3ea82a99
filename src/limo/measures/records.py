"""What is known of each measure. Tables, figures and advice all read it from here."""

from collections.abc import Mapping
from dataclasses import dataclass
from types import MappingProxyType

from limo._names import check_choice

LABEL_WISE = "label-wise"
INSTANCE_WISE = "instance-wise"
DOUBLE = "double"
EFFECTIVENESS = (LABEL_WISE, INSTANCE_WISE, DOUBLE)


@dataclass(frozen=True)
class Measure:
    """One of the eleven measures, and what Wu and Zhou's theory says of it."""

    key: str
    title: str
    higher_is_better: bool
    #: The kinds of effective scores that optimise the measure.
    optimised_by: tuple[str, ...]
    #: The threshold families under which they do; empty for a measure of scores.
    threshold_families: tuple[str, ...] = ()
    #: The family that the authors' code uses for it.
    authors_threshold: str | None = None
    #: Whether `optimised_by` holds only in the limit, for some score distributions.
    conditional: bool = False

    @property
    def thresholded(self) -> bool:
        """Whether the measure takes predictions rather than scores."""
        return bool(self.threshold_families)

    @property
    def margin(self) -> str:
        """The margin to train for: "label-wise", "instance-wise", "either" or "double"."""
        single = [kind for kind in self.optimised_by if kind != DOUBLE]
        return "either" if len(single) > 1 else single[0] if single else DOUBLE


_BY_ROW = (LABEL_WISE, DOUBLE)
_BY_LABEL = (INSTANCE_WISE, DOUBLE)
_EITHER_FAMILY = ("per_instance", "per_label")
_RECORDS = (
    Measure("hamming_loss", "Hamming loss", False, EFFECTIVENESS, _EITHER_FAMILY, "per_instance"),
    Measure("ranking_loss", "ranking loss", False, _BY_ROW),
    Measure("one_error", "one-error", False, _BY_ROW),
    Measure("coverage", "coverage", False, _BY_ROW),
    Measure("average_precision", "average precision", True, _BY_ROW),
    Measure("macro_f1", "macro-F1", True, _BY_LABEL, ("per_label",), "per_label"),
    Measure("instance_f1", "instance-F1", True, _BY_ROW, ("per_instance",), "global"),
    Measure("micro_f1", "micro-F1", True, _BY_ROW, ("per_instance",), "global"),
    Measure("macro_auc", "macro-AUC", True, _BY_LABEL),
    Measure("instance_auc", "instance-AUC", True, _BY_ROW),
    Measure("micro_auc", "micro-AUC", True, (DOUBLE,), conditional=True),
)
MEASURES: Mapping[str, Measure] = MappingProxyType({record.key: record for record in _RECORDS})
THRESHOLDED = tuple(record.key for record in _RECORDS if record.thresholded)


def find_measure(key: str) -> Measure:
    """The record of `key`, or a ValueError with the nearest valid key."""
    check_choice("measure", key, MEASURES)
    return MEASURES[key]
