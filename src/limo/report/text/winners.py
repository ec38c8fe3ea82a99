"""Which methods lead, and where that depends on the thresholds."""

import pandas as pd

from limo.analysis.ranks import TIE_DECIMALS, absent_methods, direction, measures_in
from limo.report.results.folder import StudyFolder
from limo.report.results.views import OWN_THRESHOLDS, SHARED_THRESHOLDS
from limo.report.text.wording import listed, title

#: A sentence that names more measures than this is too long for the top of a report.
MAX_NAMED = 3
#: For some measures: the leaders with each method's own thresholds, and with shared ones.
Changes = dict[str, tuple[list[str], list[str]]]


def lowest(values: pd.Series) -> list[str]:
    """The index entries that share the lowest value."""
    rounded = values.astype(float).round(TIE_DECIMALS)
    return list(rounded.index[rounded == rounded.min()])


def _changes(study: StudyFolder, own: pd.DataFrame, fair: pd.DataFrame, column: str) -> Changes:
    """Where the method with the lowest `column` differs between two tables."""
    changes = {}
    for key in study.grouping.ordered(measures_in(fair)):
        before, after = (
            lowest(table[table["measure"] == key].set_index("method")[column])
            for table in (own, fair)
        )
        if before and after and set(before) != set(after):
            changes[key] = (before, after)
    return changes


def changed_leaders(study: StudyFolder) -> Changes:
    """The measures whose best average rank depends on the thresholds."""
    if not study.both_views:
        return {}
    own, shared = study.both_views
    return _changes(study, own.ranks, shared.ranks, "average_rank")


def among_whom(study: StudyFolder) -> str:
    """A sentence that must follow a change of leader, if some methods could not take part."""
    absent = study.shared and absent_methods(study.shared.summary, study.methods)
    return f"This leaves out {listed(absent)}, with no {SHARED_THRESHOLDS}." if absent else ""


def _caveat(study: StudyFolder, changes: Changes) -> str:
    if not changes:
        return ""
    sentences = [
        f"On {title(key)} it is {listed(own)} with {OWN_THRESHOLDS}, and {listed(fair)} with "
        f"{SHARED_THRESHOLDS}."
        for key, (own, fair) in changes.items()
    ]
    if len(sentences) > MAX_NAMED:
        sentences = [f"It changes on {listed(map(title, changes))}: see Thresholds."]
    lead = "The best method depends on the thresholds."
    return " ".join([lead, *sentences, among_whom(study)]).strip()


def rank_caveat(study: StudyFolder) -> str:
    return _caveat(study, changed_leaders(study))


def measure_caveats(study: StudyFolder) -> dict[str, str]:
    return {key: _caveat(study, {key: change}) for key, change in changed_leaders(study).items()}


def _losses(summary: pd.DataFrame, dataset: str) -> pd.DataFrame:
    cells = summary[summary["dataset"] == dataset]
    return cells.assign(loss=-cells["mean"] * [direction(key) for key in cells["measure"]])


def dataset_caveat(study: StudyFolder, dataset: str) -> str:
    if not study.both_views:
        return ""
    own, fair = (_losses(view.summary, dataset) for view in study.both_views)
    return _caveat(study, _changes(study, own, fair, "loss"))
