"""The significance tests whose outcome depends on the thresholds."""

from collections.abc import Iterator
from functools import lru_cache

import pandas as pd

from limo.analysis.resampled import win_tie_loss
from limo.analysis.significance import (
    ALPHA,
    MIN_DATASETS,
    bonferroni_dunn,
    friedman_tests,
    wilcoxon_holm,
)
from limo.report.results.folder import StudyFolder
from limo.report.results.views import View

FRIEDMAN, BONFERRONI_DUNN, WILCOXON, T_TEST = "Friedman", "Bonferroni–Dunn", "Wilcoxon", "t-test"
_ABOUT = ["test", "measure", "rival"]


def _standing(p_value: float, lead: float) -> str:
    return ("ahead" if lead > 0 else "behind") if p_value < ALPHA else "no difference"


def _over_datasets(summary: pd.DataFrame, control: str) -> Iterator[tuple[str, str, str, str]]:
    for row in friedman_tests(summary).dropna(subset="p_value").itertuples():
        yield FRIEDMAN, row.measure, "", "a difference" if row.p_value < ALPHA else "no difference"
    for row in bonferroni_dunn(summary, control).itertuples():
        yield BONFERRONI_DUNN, row.measure, row.rival, _standing(row.p_adjusted, row.rank_lead)
    for row in wilcoxon_holm(summary, control).itertuples():
        yield WILCOXON, row.measure, row.rival, _standing(row.p_holm, row.signed_rank_sum)


def _outcomes(study: StudyFolder, view: View) -> Iterator[tuple[str, str, str, str]]:
    if len(study.datasets) >= MIN_DATASETS:
        yield from _over_datasets(view.summary, study.control)
    if study.control not in set(view.summary["method"]):
        return
    runs = study.on_distinct_splits(view.runs)
    for row in win_tie_loss(runs, study.control, study.test_shares).itertuples():
        yield T_TEST, row.measure, row.rival, f"{row.wins} / {row.ties} / {row.losses}"


@lru_cache(maxsize=1)
def dependent_outcomes(study: StudyFolder) -> pd.DataFrame:
    """For each such test, measure and rival: the control's outcome with `own` and `shared` ones."""
    own, shared = (
        pd.DataFrame(
            _outcomes(study, view.thresholded()) if view and study.shared and study.rivals else [],
            columns=[*_ABOUT, column],
            dtype=str,
        )
        for column, view in (("own", study.own), ("shared", study.shared))
    )
    both = own.merge(shared)
    return both[both["own"] != both["shared"]]
