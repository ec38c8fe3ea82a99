"""Tests over datasets, after Demšar (JMLR 7, 2006). Each dataset gives one mean a method."""

import math
from functools import cache, lru_cache

import numpy as np
import pandas as pd
from scipy import stats

from limo._arrays import Floats
from limo.analysis.ranks import TIE_DECIMALS, dataset_ranks, measures_in, merit_matrix

ALPHA = 0.05
#: With fewer, a report leaves out the tests over datasets.
MIN_DATASETS = 4
_FRIEDMAN_COLUMNS = [
    *("chi_square", "f_statistic", "p_value"),
    *("critical_difference", "critical_chi_square", "critical_f"),
]


def _rank_error(n_methods: int, n_datasets: int) -> float:
    """The standard error of the gap between two average ranks, if all methods are equal."""
    return math.sqrt(n_methods * (n_methods + 1) / (6 * n_datasets))


@cache
def critical_difference(n_methods: int, n_datasets: int) -> float:
    """The gap between two average ranks past which they differ significantly (Nemenyi)."""
    quantile = stats.studentized_range.ppf(1 - ALPHA, n_methods, np.inf) / math.sqrt(2)
    return float(quantile * _rank_error(n_methods, n_datasets))


def control_difference(n_methods: int, n_datasets: int) -> float:
    """The gap to the control's average rank past which a rival differs (Bonferroni–Dunn)."""
    quantile = stats.norm.isf(ALPHA / (2 * (n_methods - 1)))
    return float(quantile * _rank_error(n_methods, n_datasets))


def _critical_values(n_methods: int, n_datasets: int) -> tuple[float, float]:
    """The χ² and the F past which Friedman's test finds a difference."""
    degrees = n_methods - 1
    critical_f = stats.f.isf(ALPHA, degrees, degrees * (n_datasets - 1))
    return float(stats.chi2.isf(ALPHA, degrees)), float(critical_f)


def can_test_ranks(ranks: pd.DataFrame) -> bool:
    """Whether datasets × methods `ranks` are enough for Friedman's and Nemenyi's tests."""
    return ranks.shape[0] >= 2 and ranks.shape[1] >= 3


def _iman_davenport(ranks: Floats) -> tuple[float, float, float]:
    n_datasets, n_methods = ranks.shape
    if np.ptp(ranks) == 0:
        return 0.0, 0.0, 1.0
    chi_square = float(stats.friedmanchisquare(*ranks.T).statistic)
    if (ranks == ranks[0]).all():
        # F is infinite here and its p-value 0. The exact chance of full agreement is known.
        tie_sizes = np.unique(ranks[0], return_counts=True)[1]
        orders = math.factorial(n_methods) // math.prod(map(math.factorial, tie_sizes))
        return chi_square, math.inf, (1 / orders) ** (n_datasets - 1)
    f_statistic = (n_datasets - 1) * chi_square / (n_datasets * (n_methods - 1) - chi_square)
    p_value = stats.f.sf(f_statistic, n_methods - 1, (n_methods - 1) * (n_datasets - 1))
    # With few datasets the F approximation can fall below what any permutation could give.
    smallest = (1 / math.factorial(n_methods)) ** (n_datasets - 1)
    return chi_square, f_statistic, max(float(p_value), smallest)


def friedman_tests(summary: pd.DataFrame) -> pd.DataFrame:
    """Friedman's test with the Iman–Davenport correction; NaN where it cannot be run."""
    rows = []
    for measure in measures_in(summary):
        ranks = dataset_ranks(summary, measure)
        n_datasets, n_methods = ranks.shape
        outcome = (math.nan,) * len(_FRIEDMAN_COLUMNS)
        if can_test_ranks(ranks):
            test = _iman_davenport(ranks.to_numpy())
            gap = critical_difference(n_methods, n_datasets)
            outcome = (*test, gap, *_critical_values(n_methods, n_datasets))
        rows.append((measure, n_datasets, n_methods, *outcome))
    return pd.DataFrame(rows, columns=["measure", "datasets", "methods", *_FRIEDMAN_COLUMNS])


def bonferroni_dunn(summary: pd.DataFrame, control: str) -> pd.DataFrame:
    """The control's average rank against each rival's, on the measures where that can be tested.

    `rank_lead` is positive where the control is ahead. It is significant past the
    `critical_difference`, which is where `p_adjusted` falls below `ALPHA`.
    """
    rows = []
    for measure in measures_in(summary):
        ranks = dataset_ranks(summary, measure)
        if control not in ranks or not can_test_ranks(ranks):
            continue
        n_datasets, n_methods = ranks.shape
        error, n_rivals, average = _rank_error(n_methods, n_datasets), n_methods - 1, ranks.mean()
        gap = control_difference(n_methods, n_datasets)
        for rival, lead in (average.drop(control) - average[control]).items():
            p_adjusted = min(1.0, 2 * n_rivals * float(stats.norm.sf(abs(lead) / error)))
            rows.append((measure, control, rival, n_datasets, lead, gap, p_adjusted))
    numbers = ["datasets", "rank_lead", "critical_difference", "p_adjusted"]
    return pd.DataFrame(rows, columns=["measure", "control", "rival", *numbers])


def holm(p_values: Floats) -> Floats:
    """Holm's step-down adjustment. NaN stays NaN and is not counted as a test."""
    adjusted = np.full(len(p_values), np.nan)
    order = np.argsort(p_values)[: np.count_nonzero(~np.isnan(p_values))]
    scaled = p_values[order] * np.arange(len(order), 0, -1)
    adjusted[order] = np.minimum(np.maximum.accumulate(scaled), 1)
    return adjusted


def smallest_holm_p(n_datasets: int, n_rivals: int) -> float:
    """The adjusted p-value of a control that beats every rival on every dataset."""
    return min(1.0, n_rivals * 2.0 ** (1 - n_datasets))


# With few datasets, a report's many tests have few distinct outcomes.
@lru_cache(maxsize=4096)
def _signed_rank_p_value(signed_ranks: tuple[float, ...]) -> float:
    return float(stats.wilcoxon(signed_ranks).pvalue)


def _signed_rank_test(leads: Floats) -> tuple[float, float]:
    """The control's rank sum minus the rival's, and its two-sided p-value."""
    if len(leads) < 2:
        return math.nan, math.nan
    leads = leads[leads != 0]
    if len(leads) < 2:
        return float(np.sign(leads).sum()), 1.0
    signed_ranks = np.sign(leads) * stats.rankdata(np.abs(leads))
    return float(signed_ranks.sum()), _signed_rank_p_value(tuple(np.sort(signed_ranks)))


def mean_rank_test(summary: pd.DataFrame, method: str, rival: str) -> float:
    """The p-value of Wilcoxon's test on each dataset's mean rank over the measures."""
    ranks = pd.concat(dataset_ranks(summary, measure) for measure in measures_in(summary))
    leads = (ranks[rival] - ranks[method]).groupby(level=0).mean().dropna()
    return _signed_rank_test(leads.round(TIE_DECIMALS).to_numpy())[1]


def wilcoxon_holm(summary: pd.DataFrame, control: str) -> pd.DataFrame:
    """Wilcoxon's signed-rank test of the control against each rival, adjusted in each measure.

    `signed_rank_sum` is positive where the control is ahead.
    """
    rows = []
    for measure in measures_in(summary):
        merits = merit_matrix(summary, measure)
        if control not in merits:
            continue
        for rival in merits.columns.drop(control):
            leads = (merits[control] - merits[rival]).dropna().round(TIE_DECIMALS).to_numpy()
            rows.append((measure, control, rival, len(leads), *_signed_rank_test(leads)))
    columns = ["measure", "control", "rival", "datasets", "signed_rank_sum", "p_value"]
    tests = pd.DataFrame(rows, columns=columns)
    by_measure = tests.groupby("measure")["p_value"]
    return tests.assign(p_holm=by_measure.transform(lambda p: holm(p.to_numpy(float))))
