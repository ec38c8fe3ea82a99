"""A study's datasets by size, by domain, and by whether they were used to design a method."""

import math

import pandas as pd

from limo.datasets.catalog import CATALOG
from limo.report.results.folder import StudyFolder
from limo.report.results.views import View

#: Each group of datasets by size, with the most rows that one of them has. Menus sort the names.
_SIZES = {"1 to 1,000 rows": 1000, "1,001 to 4,000 rows": 4000, "over 4,000 rows": math.inf}
OTHER = "other"
#: Ranks on fewer datasets say too little to be shown beside those on all.
MIN_HELD_OUT = 3


def sizes(study: StudyFolder) -> pd.Series:
    return pd.cut(study.facts["rows"], [0, *_SIZES.values()], labels=list(_SIZES))


def domains(study: StudyFolder) -> pd.Series:
    """Only those of the catalog's datasets are known."""
    known = {key: entry.domain for key, entry in CATALOG.items()}
    found = study.facts.index.to_series().map(study.stored.dataset).map(known)
    return found.where(study.facts["in_catalog"] & found.notna(), OTHER)


def design_datasets(study: StudyFolder) -> dict[str, list[str]]:
    """The study's public datasets that were used to design a method, for each such method."""
    public = study.facts.index[study.facts["in_catalog"]]
    used = {}
    for method in study.methods:
        designed_on = study.described(method)["designed_on"]
        used[method] = [name for name in public if study.stored.dataset(name) in designed_on]
    return {method: datasets for method, datasets in used.items() if datasets}


def held_out_datasets(study: StudyFolder) -> list[str]:
    """Those that are not among the `design_datasets`."""
    used = {name for datasets in design_datasets(study).values() for name in datasets}
    return [name for name in study.datasets if name not in used]


def on_held_out_datasets(study: StudyFolder) -> View | None:
    """None if all datasets are held out, or too few."""
    held_out = held_out_datasets(study)
    if not MIN_HELD_OUT <= len(held_out) < len(study.datasets):
        return None
    return study.view.only(pd.DataFrame({"dataset": held_out}))
