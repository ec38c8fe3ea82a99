import itertools

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from limo.analysis.ranks import average_ranks
from limo.analysis.significance import (
    critical_difference,
    friedman_tests,
    holm,
    smallest_holm_p,
    wilcoxon_holm,
)

# AUC of four variants of C4.5 on 14 datasets: Demšar, JMLR 7 (2006), Table 6. The two values
# printed as 0.975 are ranked apart there, so one has a fourth decimal here.
DEMSAR = np.array(
    [
        [763, 599, 954, 628, 882, 936, 661, 583, 775, 1000, 940, 619, 972, 957],
        [768, 591, 971, 661, 888, 931, 668, 583, 838, 1000, 962, 666, 981, 978],
        [771, 590, 968, 654, 886, 916, 609, 563, 866, 1000, 965, 614, 975.1, 946],
        [798, 569, 967, 657, 898, 931, 685, 625, 875, 1000, 962, 669, 975, 970],
    ]
).T


def summary_of(means, measure="macro_auc"):
    table = pd.DataFrame(means).rename(index=str, columns=str)
    cells = table.rename_axis(index="dataset").reset_index()
    return cells.melt("dataset", var_name="method", value_name="mean").assign(measure=measure)


def test_ranks_and_critical_difference_match_demsars_example():
    summary = summary_of(DEMSAR / 1000)
    ranks = average_ranks(summary)["average_rank"]
    np.testing.assert_allclose(ranks, [3.143, 2.000, 2.893, 1.964], atol=5e-4)
    assert critical_difference(4, 14) == pytest.approx(1.25, abs=5e-3)


def test_chi_square_is_demsars_once_ties_are_corrected_for():
    # Three pairs of methods tie, and on one dataset all four do.
    correction = 1 - (3 * (2**3 - 2) + (4**3 - 4)) / (14 * (4**3 - 4))
    test = friedman_tests(summary_of(DEMSAR / 1000)).iloc[0]
    assert test["chi_square"] * correction == pytest.approx(9.28, abs=5e-3)


def test_iman_davenport_equals_an_analysis_of_variance_of_the_ranks():
    ranks = stats.rankdata(DEMSAR, axis=1)
    between = 14 * ((ranks.mean(axis=0) - ranks.mean()) ** 2).sum() / 3
    residual = ((ranks - ranks.mean(axis=0)) ** 2).sum() / 39
    test = friedman_tests(summary_of(DEMSAR / 1000)).iloc[0]
    assert test["f_statistic"] == pytest.approx(between / residual)
    assert test["p_value"] == pytest.approx(stats.f.sf(between / residual, 3, 39))


@pytest.mark.parametrize(
    ("means", "p_value"),
    [([[1, 2, 3]] * 2, 1 / 6), ([[1, 1, 3]] * 3, 1 / 9), ([[1, 1, 1]] * 4, 1)],
)
def test_full_agreement_has_its_exact_p_value_and_not_zero(means, p_value):
    assert friedman_tests(summary_of(means))["p_value"].item() == pytest.approx(p_value)


@pytest.mark.parametrize("means", [[[1, 2, 3]], [[1, 2], [1, 2]], [[1, 2, 3], [1, 2, np.nan]]])
def test_friedman_is_not_run_on_too_little(means):
    assert np.isnan(friedman_tests(summary_of(means))["p_value"].item())


def test_holm_steps_down_and_skips_missing_tests():
    adjusted = holm(np.array([0.04, np.nan, 0.01, 0.03, 0.7]))
    np.testing.assert_allclose(adjusted, [0.09, np.nan, 0.04, 0.09, 0.7])
    np.testing.assert_allclose(holm(np.array([0.6, 0.7])), [1, 1])


def test_wilcoxon_equals_counting_every_assignment_of_signs():
    means = DEMSAR[3:12]
    tests = wilcoxon_holm(summary_of(means / 1000), "0")
    for rival, test in enumerate(tests.itertuples(), start=1):
        leads = means[:, 0] - means[:, rival]
        leads = leads[leads != 0]
        sizes = stats.rankdata(abs(leads))
        sums = np.array(list(itertools.product([-1, 1], repeat=len(leads)))) @ sizes
        assert test.signed_rank_sum == np.sign(leads) @ sizes
        assert test.p_value == pytest.approx(np.mean(abs(sums) >= abs(test.signed_rank_sum)))
    np.testing.assert_allclose(tests["p_holm"], holm(tests["p_value"].to_numpy()))


def test_five_datasets_cannot_make_wilcoxon_significant():
    losses = np.outer([1, 2, 3, 4, 5], [0.01, 0.02, 0.03])
    tests = wilcoxon_holm(summary_of(losses, "ranking_loss"), "0")
    assert list(tests["signed_rank_sum"]) == [15, 15]
    assert list(tests["p_holm"]) == [0.125, 0.125] == [smallest_holm_p(5, 2)] * 2


def test_equal_methods_are_not_parted():
    assert wilcoxon_holm(summary_of([[1, 1], [2, 2]]), "0")["p_holm"].item() == 1
