"""The verdicts on the paper, and the distance from its Figure 4."""

import os
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from published import PUBLISHED, published_tables
from scipy.stats import rankdata
from sklearn.svm import SVC

from limo import measures
from limo._csv import read_csv
from limo.cli import main
from limo.measures import MEASURES
from limo.paper.alternatives import HingeRelevance
from limo.paper.reported import paper_values
from limo.paper.reproduction import SECTION, verdicts
from limo.paper.reproduction.readings import changed_values
from limo.paper.reproduction.text import chapter
from limo.paper.theory.text import table_finding
from limo.paper.variants import METHODS
from limo.report.blocks import tables_in
from limo.report.results.folder import StudyFolder
from limo.study.description import describe_study
from limo.study.study import load_study
from limo.training.outputs import Outputs

PAPER = PUBLISHED / "paper"


def as_ours(figure, **changes):
    """The paper's own values, with other values for some methods on some measures."""
    cells = paper_values(figure).set_index(["measure", "method"])["paper"]
    for key, values in changes.items():
        for method, value in values.items():
            cells[key, method] = value
    return cells.rename("ours").reset_index()


def test_the_papers_own_values_pass_every_rule():
    micro_auc = as_ours(2).query("measure == 'micro_auc'").set_index("method")["ours"]
    judged = [
        verdicts.limo_is_near_the_top(as_ours(4)),
        verdicts.each_margin_suits_its_measures(as_ours(4)),
        verdicts.micro_auc_needs_both_margins(micro_auc),
        verdicts.each_threshold_suits_its_measures(as_ours(3)),
    ]
    assert [(v.outcome, v.cases) for v in judged] == [("holds", n) for n in (11, 11, 1, 3)]


def test_other_values_do_not():
    behind = verdicts.limo_is_near_the_top(as_ours(4, coverage={"limo": 4}))
    assert (behind.outcome, behind.passed) == ("holds in part", 10)
    assert behind.evidence.endswith("Not on coverage.")
    swapped = as_ours(4).replace({"limo-inst": "limo-label", "limo-label": "limo-inst"})
    assert verdicts.each_margin_suits_its_measures(swapped).outcome == "fails"
    means = pd.Series({"limo": 0.9, "limo-inst": 0.8, "limo-label": 0.9})
    assert verdicts.micro_auc_needs_both_margins(means).outcome == "fails"
    other = verdicts.each_threshold_suits_its_measures(as_ours(3, micro_f1={"limo-inst-t": 2}))
    assert other.evidence == "On micro-F1, LIMO-inst-t is ahead."
    checks = read_csv(PAPER / "theory.csv")
    assert "holds in 32 of its 33 cases" in table_finding(checks)
    assert "holds in 0 of" in table_finding(checks.assign(observed="invalid"))


@pytest.mark.parametrize("figure", [2, 3, 4])
def test_the_papers_values_are_those_that_were_read_from_its_plots(figure):
    source = Path(os.environ.get("LIMO_MIRROR", "."), f"../reference/paper/figure{figure}.csv")
    if not source.exists():
        pytest.skip("the readings of the paper's plots are not beside LIMO_MIRROR")
    read = pd.read_csv(source, index_col="measure").rename(columns={"absolute_worst": "worst"})
    shipped = paper_values(figure).pivot(index="measure", columns="method", values="paper")
    pd.testing.assert_frame_equal(shipped, read, check_like=True, check_names=False)


def test_figure_4_ranks_the_papers_six_methods_from_each_splits_results():
    results = pd.read_csv(PAPER / "results.csv")
    figure = tables_of(PAPER)["paper_figure_4"].data
    assert list(figure) == ["measure", "method", "paper", "ours"]
    assert len(figure) == 66
    for key, cells in figure.groupby("measure"):
        means = results[results["measure"] == key].pivot_table("value", "dataset", "method")
        losses = means[cells["method"]] * (-1 if MEASURES[key].higher_is_better else 1)
        np.testing.assert_allclose(cells["ours"], rankdata(losses, axis=1).mean(axis=0))
        assert cells["paper"].sum() == pytest.approx(21)


def test_the_published_verdicts_and_tables_follow_from_the_stored_results(tmp_path):
    assert main(["report", str(PAPER), "--output", str(tmp_path), "--tables-only"]) == 0
    tables = sorted(PAPER.glob("tables/paper_*.tex"))
    assert len(tables) == 10
    for table in tables:
        assert table.read_text() == (tmp_path / "tables" / table.name).read_text()
    outcomes = read_csv(tmp_path / "tables/paper_verdicts.csv")["verdict"]
    assert list(outcomes) == ["holds", "holds", "holds", "holds in part"]


@pytest.mark.parametrize("table", ["summary.csv", "data/readings.csv"])
def test_the_alternatives_were_run_beside_the_same_six_methods(table):
    ours, theirs = (
        read_csv(PUBLISHED / study / table).query("method in @METHODS").reset_index(drop=True)
        for study in ("paper", "alternatives")
    )
    pd.testing.assert_frame_equal(ours, theirs)


def tables_of(folder):
    return {table.name: table for table in tables_in(chapter(StudyFolder(folder)).blocks)}


def test_the_readings_give_the_distances_of_an_independent_trial():
    distances = tables_of(PAPER)["paper_distance"].data[["mean_difference", "correlation"]]
    expected = [[0.44, 0.89], [0.35, 0.93], [0.35, 0.95], [0.21, 0.98]]
    np.testing.assert_allclose(distances[:4], expected, atol=0.006)


def test_only_differences_beyond_the_reading_error_and_our_spread_are_listed():
    figure_4 = tables_of(PAPER)["paper_differences_4"].data.set_index(["method", "measure"])
    assert "GFM ranked" in figure_4.loc[("gfm", "one_error"), "cause"]
    assert "unseen label" in figure_4.loc[("br", "average_precision"), "cause"]
    assert figure_4.loc[("br", "macro_auc"), "cause"] == "cause unknown"
    assert "limo" not in figure_4.index
    assert set(published_tables("paper")["paper_differences_2"]["measure"]) == {"micro_auc"}


def test_a_report_without_its_own_readings_says_where_they_come_from(tmp_path):
    shutil.copytree(PAPER, tmp_path / "old", ignore=shutil.ignore_patterns("readings.csv", ".*"))
    options = ["--datasets", "enron", "--tables-only", "--output", str(tmp_path / "out")]
    assert main(["report", str(tmp_path / "old"), *options]) == 0
    tables = tables_of(tmp_path / "out")
    assert "alternatives.yaml: BR scores an unseen label +1;" in tables["paper_distance"].note
    assert "paper_differences_4" not in tables
    assert all("ours only over enron" in table.caveat for table in tables.values())
    assert "this study has only enron." in chapter(StudyFolder(tmp_path / "out")).blocks[0].caveat


@pytest.mark.parametrize(
    ("keys", "lacking"),
    [
        ({"seeds": 3}, None),
        (
            {"methods": [{"name": "limo", "params": {"lambda_label": 3}}, *list(METHODS)[:5]]},
            "limo",
        ),
        ({"measures": list(MEASURES)[1:]}, "hamming_loss"),
        ({"training_labels": {"kind": "flipped", "rate": 0.1}}, "its datasets"),
    ],
)
def test_a_change_that_removes_the_verdicts_is_announced(keys, lacking):
    notice = SECTION.notice(describe_study(load_study(keys, [], check=False)))
    if lacking:
        assert f"changes or lacks {lacking}." in notice and "To keep both reports" in notice
    else:
        assert not notice


def test_each_reading_changes_only_its_own_method():
    Y = np.array([[1, 0, 0], [0, 1, 1]], dtype=bool)
    Y_train = np.array([[1, 0, 0], [0, 1, 0]], dtype=bool)
    scores = np.array([[0.5, -1, -9], [0.2, 0.2, -9]])
    outputs = Outputs(None, scores, np.array([[1, 1, 0], [0, 0, 0]], dtype=bool))
    br, gfm, other = (changed_values(name, outputs, Y, Y_train) for name in ("br", "gfm", "limo"))
    assert br["unseen_labels"] == measures.evaluate(Y, [[0.5, -1, 1], [0.2, 0.2, 1]])
    assert (br["binary_gfm"], br["both"]["one_error"]) == ({"one_error": 0}, 0.5)
    assert gfm["both"] == measures.evaluate(Y, [[1, 1, 0], [0, 0, 0]]) | {"one_error": 0}
    assert other == {"binary_gfm": {"one_error": 0}, "both": {"one_error": 0}}


def test_the_plain_hinge_is_libsvms():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(80, 5))
    Y = X[:, :3] + rng.normal(size=(80, 3)) > 0
    expected = [SVC(kernel="linear").fit(X, y).decision_function(X) for y in Y.T]
    scores = HingeRelevance().fit(X, Y).decision_function(X)
    np.testing.assert_allclose(scores.T, expected, atol=1e-6)
