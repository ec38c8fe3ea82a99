"""What the report says of methods that have no values for some measures."""

import pandas as pd

from limo.analysis.ranks import absent_methods
from limo.report.results.folder import StudyFolder
from limo.report.results.views import View
from limo.report.text.wording import listed, title


def absences(study: StudyFolder, summary: pd.DataFrame, view: View | None = None) -> list[str]:
    """Sentences that say which methods `summary` lacks for which measures, and why."""
    outside_reason = "neither predictions nor training scores were given"
    if (view or study.view).is_shared:
        outside_reason = "no training scores were given to fit a threshold on"
    groups: dict[tuple[str, str], list[str]] = {}
    for method, keys in absent_methods(summary, study.methods).items():
        reason = outside_reason if study.is_outside(method) else "the study stored no such values"
        measures = listed(map(title, study.grouping.ordered(keys)))
        groups.setdefault((measures, reason), []).append(method)
    return [
        f"{listed(methods)} {'is' if len(methods) == 1 else 'are'} left out of {measures}, "
        f"as {reason}."
        for (measures, reason), methods in groups.items()
    ]
