import numpy as np
import pandas as pd
import pytest

from limo.analysis.ranks import average_ranks, best_rank_counts, summarise
from limo.paper.solver.lambdas import lambda_ranks


def results_of(values, measure="macro_f1"):
    return pd.DataFrame(
        (dataset, method, split, measure, value)
        for (dataset, method), by_split in values.items()
        for split, value in enumerate(by_split)
    ).set_axis(["dataset", "method", "split", "measure", "value"], axis=1)


def ranks_of(values, measure="macro_f1"):
    ranks = average_ranks(summarise(results_of(values, measure)))
    return dict(zip(ranks["method"], ranks["average_rank"], strict=True))


def test_summary_keeps_the_order_and_uses_the_sample_deviation():
    summary = summarise(results_of({("d", "z"): [0.1, 0.3], ("d", "a"): [0.5, 0.5]}))
    assert list(summary.columns) == ["dataset", "method", "measure", "mean", "std"]
    assert list(summary["method"]) == ["z", "a"]
    np.testing.assert_allclose(summary[["mean", "std"]], [[0.2, 0.02**0.5], [0.5, 0]])


def test_ranks_follow_the_direction_and_ties_share_the_mean_rank():
    values = {
        **{("d", "a"): [0.9], ("d", "b"): [0.5], ("d", "c"): [0.5]},
        **{("e", "a"): [0.2], ("e", "b"): [0.3], ("e", "c"): [0.1]},
    }
    assert ranks_of(values, "macro_f1") == {"a": 1.5, "b": 1.75, "c": 2.75}
    assert ranks_of(values, "ranking_loss") == {"a": 2.5, "b": 2.25, "c": 1.25}


def test_rounding_error_does_not_break_a_tie():
    assert ranks_of({("d", "a"): [0.1 + 0.2], ("d", "b"): [0.3]}) == {"a": 1.5, "b": 1.5}


@pytest.mark.parametrize("incomplete", [[], [0.9], [0.9, np.nan]])
def test_a_missing_run_takes_its_dataset_out_for_every_method(incomplete):
    values = {
        **{("d", "a"): [0.2, 0.2], ("d", "b"): [0.1, 0.1]},
        **{("e", "a"): [0.5, 0.5], ("e", "b"): incomplete},
    }
    assert summarise(results_of(values))["mean"].isna().tolist() == [False, False, False, True]
    assert ranks_of(values) == {"a": 1, "b": 2}


def test_a_split_undefined_for_all_is_left_out_of_all_means():
    summary = summarise(results_of({("d", "a"): [0.2, np.nan], ("d", "b"): [0.1, np.nan]}))
    assert list(summary["mean"]) == [0.2, 0.1]


def test_with_no_complete_dataset_there_is_no_rank():
    assert np.isnan(list(ranks_of({("d", "a"): [0.2], ("d", "b"): [np.nan]}).values())).all()


def test_a_repeated_run_is_refused():
    results = results_of({("d", "a"): [0.2]})
    with pytest.raises(ValueError, match="more than one value"):
        summarise(pd.concat([results, results]))


def test_counts_of_best_ranks():
    losses = {("d", "a"): [0.1], ("d", "b"): [0.2], ("e", "a"): [0.1], ("e", "b"): [np.nan]}
    gains = {("d", "a"): [0.1], ("d", "b"): [0.2], ("e", "a"): [0.4], ("e", "b"): [0.3]}
    summary = summarise(pd.concat([results_of(losses, "one_error"), results_of(gains)]))
    counts = best_rank_counts(average_ranks(summary))
    assert counts[["alone", "shared"]].to_numpy().tolist() == [[1, 1], [0, 1]]


def test_lambda_pairs_are_ranked_in_each_measures_direction():
    values = pd.DataFrame(
        {
            "dataset": "d",
            "lambda_label": [1, 10] * 3,
            "lambda_instance": 0,
            "measure": np.repeat(["ranking_loss", "average_precision", "macro_auc"], 2),
            "value": [0.1, 0.2, 0.9, 0.8, 0.5, 0.6],
        }
    )
    assert lambda_ranks(values)[["margin", "rank"]].to_numpy().tolist() == [
        *(["label-wise", 1], ["label-wise", 2]),
        *(["instance-wise", 2], ["instance-wise", 1]),
    ]
