"""A study's datasets by size and by domain."""

import math

import pandas as pd

from limo.datasets.catalog import CATALOG
from limo.report.results.folder import StudyFolder

#: Each group of datasets by size, with the most rows that one of them has. Menus sort the names.
_SIZES = {"1 to 1,000 rows": 1000, "1,001 to 4,000 rows": 4000, "over 4,000 rows": math.inf}
OTHER = "other"


def sizes(study: StudyFolder) -> pd.Series:
    return pd.cut(study.facts["rows"], [0, *_SIZES.values()], labels=list(_SIZES))


def domains(study: StudyFolder) -> pd.Series:
    """Only those of the catalog's datasets are known."""
    known = {key: entry.domain for key, entry in CATALOG.items()}
    found = study.facts.index.to_series().map(study.stored.dataset).map(known)
    return found.where(study.facts["in_catalog"] & found.notna(), OTHER)
