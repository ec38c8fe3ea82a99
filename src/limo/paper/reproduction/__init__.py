"""Whether the paper reproduces: a verdict on each claim, and its Figure 4 beside our ranks."""

from typing import Any

from limo._deferred import Deferred
from limo.measures.records import MEASURES
from limo.paper import optional_section
from limo.paper.variants import DATASETS, METHODS
from limo.report.outline import Computation
from limo.report.text.wording import listed


def papers_datasets(provenance: dict[str, Any]) -> list[str]:
    """Those of the paper's that the study has, with their true training labels."""
    return [
        name
        for name, recipe in provenance["datasets"].items()
        if name in DATASETS and recipe["in_catalog"] and "training_labels" not in recipe["reading"]
    ]


def why_no_verdicts(provenance: dict[str, Any]) -> str:
    """Empty if the study can judge the paper's claims."""
    methods, keys = provenance["methods"], [entry["key"] for entry in provenance["measures"]]
    lacking = [name for name in METHODS if not methods.get(name, {}).get("builtin")]
    lacking += [key for key in MEASURES if key not in keys]
    lacking += [] if papers_datasets(provenance) else ["its datasets"]
    if not lacking:
        return ""
    return (
        "The report has no verdicts on the paper. They need its six methods, its eleven measures "
        f"and one of its datasets, and this study changes or lacks {listed(lacking)}."
    )


def _notice(provenance: dict[str, Any]) -> str:
    reason, name = why_no_verdicts(provenance), provenance["study"]
    return reason and (
        f"{reason} This run replaces reports/{name}. To keep both reports, give each config its "
        "own `study` name. `limo compare` then shows what the change did."
    )


SECTION = optional_section(
    "reproduction",
    uses_training_labels=False,
    computation=Computation(
        Deferred(f"{__name__}.readings:compute"), tables=("data/readings.csv",), reads_scores=True
    ),
    notice=_notice,
    opens_report=True,
)
