"""The datasets that were used to design a method, and the others."""

import pandas as pd

from limo.report.results.folder import StudyFolder
from limo.report.results.views import View

#: Ranks on fewer datasets say too little to be shown beside those on all.
MIN_HELD_OUT = 3


def design_datasets(study: StudyFolder) -> dict[str, list[str]]:
    """The study's public datasets that were used to design a method, for each such method."""
    public = study.facts.index[study.facts["in_catalog"]]
    used = {
        method: [
            name
            for name in public
            if study.stored.dataset(name) in study.described(method)["designed_on"]
        ]
        for method in study.methods
    }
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
