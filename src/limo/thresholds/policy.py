"""Which threshold rule a measure gets. The Snakefile imports this: keep it light."""

from dataclasses import dataclass

from limo.measures.records import Measure, find_measure

GLOBAL, PER_LABEL, PER_INSTANCE = FAMILIES = ("global", "per_label", "per_instance")
#: A method's own `predict`.
OWN = "own"
#: For each measure, the family that the authors of LIMO use in their code.
AUTHORS = "authors"
#: For each measure, its `usual_family`.
AUTO = "auto"
#: What a config's `threshold` can say.
CHOICES = (OWN, AUTO, AUTHORS, *FAMILIES)
#: The `shrinkage` of the cuts for each label in the tuned methods, AutoStack and `limo train`.
SHRINKAGE = 3
# Their code has no search for instance-F1: it reuses the cut of micro-F1.
_AUTHORS_CUT_FOR = {"instance_f1": "micro_f1"}


@dataclass(frozen=True)
class Rule:
    """A family (or `OWN`), and the measure that its cuts are chosen for."""

    family: str
    measure: str
    shrinkage: float = 0.0


def usual_family(measure: str | Measure) -> str:
    """A cut for each label if the measure is a mean over labels, and else one global cut."""
    cut = find_measure(measure).cut
    return PER_LABEL if cut and cut.over == "labels" else GLOBAL


def make_rule(choice: str, measure: str | Measure, shrinkage: float = 0.0) -> Rule:
    """The rule that one of `CHOICES` means for `measure`."""
    record, family = find_measure(measure), choice
    key = _AUTHORS_CUT_FOR.get(record.key, record.key) if choice == AUTHORS else record.key
    if choice == AUTHORS:
        family = record.authors_threshold or AUTO
    # A measure that is known only by its function says nothing of single rows or labels.
    if family == AUTO or (family != OWN and record.cut and record.cut.gain == "value"):
        family = usual_family(record)
    return Rule(family, key, shrinkage if family == PER_LABEL else 0.0)


def shared_rule(measure: str | Measure) -> Rule:
    """The rule that every method gets with shared thresholds."""
    return make_rule(AUTO, measure)
