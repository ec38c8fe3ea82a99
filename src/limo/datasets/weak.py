"""Weak training labels, made from true ones. A higher rate contains the changes of a lower one."""

from dataclasses import dataclass

#: A row that is left out, in stored training labels.
DROPPED = -2
#: In a sweep's table, the `kind` of the methods that were trained on the true labels.
TRUE_LABELS = "true_labels"


@dataclass(frozen=True)
class Weakening:
    """How the training labels are made weak."""

    kind: str
    rate: float | None = None
    #: For false positives, in place of `rate`: so many for each row.
    count: int | None = None

    def __str__(self) -> str:
        """What is done to the labels, as a phrase."""
        if self.count:
            labels = "labels" if self.count > 1 else "label"
            return f"each training row gets {self.count} false positive {labels}"
        return KINDS[self.kind].format(rate=self.rate)


#: Each kind, with what it does as a phrase. Their order seeds the draws, so add new ones last.
KINDS = {
    "unknown": "each training label is unknown with probability {rate:g}",
    "hidden_positives": "each positive training label becomes 0 with probability {rate:g}",
    "single_positive": "each training row keeps one positive, and its other labels are unknown",
    "false_positives": "each negative training label becomes 1 with probability {rate:g}",
    "flipped": "each training label flips with probability {rate:g}",
    "unlabelled_rows": "a share of {rate:g} of the training rows has no known label",
    "dropped_rows": "a share of {rate:g} of the training rows is left out",
}
