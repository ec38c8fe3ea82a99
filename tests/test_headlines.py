"""The README's figures are those of the published reports."""

import re
from itertools import product
from pathlib import Path

import pandas as pd
import pytest

from limo._csv import read_csv
from limo.analysis.ranks import best_rank_counts, cells_won
from limo.measures import MEASURES
from limo.report.results.folder import StudyFolder
from limo.report.results.held_out import design_datasets, on_held_out_datasets

CHECKOUT = Path(__file__).parents[1]
PUBLISHED = CHECKOUT / "reports/published"
README = " ".join((CHECKOUT / "README.md").read_text().split())


@pytest.fixture(scope="module")
def field():
    return StudyFolder(PUBLISHED / "field")


def of_the_eleven(table):
    return table[table["measure"].isin(list(MEASURES))]


def firsts(ranks, method):
    return best_rank_counts(of_the_eleven(ranks)).set_index("method").loc[method, "alone"]


def test_the_leaderboard(field):
    rows = re.findall(r"`([\w-]+)`( †)? \| ([\d.]+) \| ([\d.]+) \| ([\d.]+)", README)
    # The report's columns are the mean rank, held-out, first on and the fit time.
    report = (PUBLISHED / "field/README.md").read_text().replace("**", "")
    tuned = set(field.data("tuning")["method"])
    assert sorted(row[0] for row in rows) == sorted(field.methods)
    for method, dagger, rank, held_out, seconds in rows:
        assert re.search(rf"\| {method} \| {rank} \| {held_out} \| \d+ \| {seconds} \|", report)
        assert bool(dagger) == (method not in tuned)


def test_the_field_benchmarks_findings(field):
    standings, held_out = field.view, on_held_out_datasets(field)
    n_datasets, n_held_out = len(field.datasets), held_out.summary["dataset"].nunique()
    assert len(design_datasets(field)["auto-stack"]) == n_datasets - n_held_out
    won = cells_won(of_the_eleven(standings.summary), "limo-tuned").set_index("rival")
    for claim in (
        f"{len(field.methods)} baselines, {n_datasets} datasets, {len(field.measures)} measures",
        f"best average rank on {firsts(standings.ranks, 'auto-stack')} of the paper's 11 measures "
        f"on all {n_datasets} datasets, but on only {firsts(held_out.ranks, 'auto-stack')} "
        f"on the {n_held_out} held-out ones",
        f"the paper's untuned form, in {won.loc['limo', 'share_better']:.0%} of",
        f"logistic regression in only {won.loc['logistic', 'share_better']:.0%}",
    ):
        assert claim in README


def test_the_papers_findings():
    tables = PUBLISHED / "paper/tables"
    theory, verdicts = read_csv(tables / "theory.csv"), read_csv(tables / "verdicts.csv")
    fidelity = pd.concat(map(read_csv, tables.glob("fidelity_*.csv")))
    holds, fails, undecided = verdicts[["holds", "fails", "undecided"]].sum()
    n_first = firsts(StudyFolder(PUBLISHED / "paper").ranks, "Rank-SVM")
    assert theory["claimed"].equals(theory["observed"])
    for claim in (
        f"holds in {(theory['observed'] != 'conditional').sum()} of its {len(theory)} cases",
        f"hold in {holds} of {holds + fails + undecided} comparisons, and fail in {fails}",
        f"in {(~fidelity['flagged']).sum()} of {len(fidelity)} comparisons",
        f"Rank-SVM has the best average rank on {n_first} of the 11 measures",
    ):
        assert claim in README


def test_the_reproduction():
    tables = PUBLISHED / "paper/tables"
    claims = read_csv(tables / "paper_verdicts.csv")["verdict"]
    ranks = read_csv(tables / "paper_figure_4.csv")
    gaps = (ranks["ours"] - ranks["paper"]).abs()
    assert set(claims) == {"holds", "holds in part"}
    for claim in (
        f"{(claims == 'holds').sum()} of its 4 claims hold, and the other holds in part",
        f"correlate at {ranks['ours'].corr(ranks['paper']):.2f} with",
        f"all eleven are within {gaps[ranks['method'] == 'limo'].max():.1f}",
    ):
        assert claim in README.split("Compare your method")[0]
    assert (CHECKOUT / re.search(r'<img src="(.*?)"', README)[1]).name == "paper_figure_4.png"

    page = " ".join((CHECKOUT / "docs/results.md").read_text().split())
    distances = read_csv(tables / "paper_distance.csv")
    ours, unseen, binary, both, *_ = distances["mean_difference"]
    for claim in (
        *(f"by {ours:.2f} on average", f"+1 takes the distance to {unseen:.2f}"),
        *(f"also takes the distance to {binary:.2f}", f"together give {both:.2f}"),
    ):
        assert claim in page
    assert f"Figure 4 to {distances['correlation'][3]:.2f}" in README


def test_where_auto_stack_has_no_lead():
    tables = pd.concat(map(read_csv, PUBLISHED.glob("standard/tables/fixed_split_*.csv")))
    leads = tables.query("method == 'auto-stack'").set_index(["dataset", "measure"])["lead"]
    assert leads["delicious"].filter(like="precision_at").abs().max() < 0.002
    assert leads["goemotions", "macro_f1"] < 0
    assert "level with the best published precision on delicious, and behind BERT" in README


def test_the_weak_label_benchmarks_tables():
    page = (CHECKOUT / "docs/results.md").read_text().split("## The weak-label benchmark")[1]
    sweep = StudyFolder(PUBLISHED / "weak").data("sweep")
    means = sweep.groupby(["measure", "kind", "method", "setting"])["value"].mean()
    for measure, kinds, methods in (
        ("hamming_loss", [], ["noise-corrected", "assume-negative"]),
        ("average_precision", ["unknown"], ["limo-tuned", "logistic"]),
    ):
        for kind, method in product([*kinds, "hidden_positives", "false_positives"], methods):
            cells = " | ".join(f"{mean:.3f}" for mean in means[measure, kind, method])
            assert f"`{method}` | {cells} |" in page


def test_the_speed_ups_are_those_of_the_performance_page():
    page = (CHECKOUT / "docs/performance.md").read_text()
    ratios = re.findall(r"([\d.]+×) as fast as", README)
    peers = ["LibMultiLabel", "scikit-learn's ten", "scikit-multilearn-ng"]
    for ratio, peer in zip(ratios, peers, strict=True):
        assert re.search(rf"\| {peer} \|.*\*\*{ratio}\*\*", page)
