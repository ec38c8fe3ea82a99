"""The paper's methods and datasets."""

from typing import TYPE_CHECKING

from limo.measures.records import DOUBLE, INSTANCE_WISE, LABEL_WISE

if TYPE_CHECKING:
    from limo.report.results.folder import StudyFolder

#: The three LIMO variants, by the margin that each is trained for.
VARIANTS = {LABEL_WISE: "limo-label", INSTANCE_WISE: "limo-inst", DOUBLE: "limo"}
#: The methods of the benchmark, by the names that the paper gives them.
METHODS = {
    "br": "BR",
    "ml-knn": "ML-kNN",
    "gfm": "GFM",
    "limo-inst": "LIMO-inst",
    "limo-label": "LIMO-label",
    "limo": "LIMO",
}
DATASETS = ("cal500", "enron", "medical", "corel5k", "bibtex")


def unmodified_variants(study: "StudyFolder") -> list[str]:
    """The names of the study's built-in LIMO variants. A user's method of that name is not one."""
    names = [study.stored.method(m) for m in study.methods if study.described(m)["builtin"]]
    return [name for name in names if name in VARIANTS.values()]
