"""The three LIMO variants, by the margin that each is trained for."""

from typing import TYPE_CHECKING

from limo.measures.records import DOUBLE, INSTANCE_WISE, LABEL_WISE

if TYPE_CHECKING:
    from limo.report.folder import StudyFolder

VARIANTS = {LABEL_WISE: "limo-label", INSTANCE_WISE: "limo-inst", DOUBLE: "limo"}


def unmodified_variants(study: "StudyFolder") -> list[str]:
    """The study's built-in LIMO variants. A user's method of the same name is not one."""
    described = study.provenance["methods"]
    return [
        name for name in study.methods if name in VARIANTS.values() and described[name]["builtin"]
    ]
