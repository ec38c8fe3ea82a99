"""The figures in the README and the manual are those of the published reports."""

import re
from itertools import product
from pathlib import Path

import pandas as pd
import pytest
from published import PUBLISHED, published_tables

from limo.analysis.ranks import best_rank_counts
from limo.measures import MEASURES
from limo.report.results.dataset_groups import on_held_out_datasets
from limo.report.results.folder import StudyFolder

CHECKOUT = Path(__file__).parents[1]
pytestmark = pytest.mark.xdist_group("published")


def text_of(page):
    return " ".join((CHECKOUT / page).read_text().split())


def tables_named(study, prefix):
    tables = published_tables(study)
    return pd.concat(table for name, table in tables.items() if name.startswith(prefix))


def of_the_eleven(table):
    return table[table["measure"].isin(list(MEASURES))]


def firsts(ranks, method):
    return best_rank_counts(of_the_eleven(ranks)).set_index("method").loc[method, "alone"]


@pytest.mark.parametrize(("page", "n_rows"), [("README.md", 6), ("docs/results/field.md", 21)])
def test_the_leaderboard(page, n_rows):
    rows = re.findall(r"`([\w-]+)`( †)? \| ([\d.]+) \| ([\d.]+) \| ([\d.]+)", text_of(page))
    # The report's columns are the mean rank, held-out, first on, the fit time and tuned.
    report = (PUBLISHED / "field/README.md").read_text().replace("**", "")
    theirs = re.findall(r"\| ([\w-]+) \| ([\d.]+) \| ([\d.]+) \| \d+ \| ([\d.]+) \| (\w+)", report)
    expected = [(name, " †" * (tuned == "no"), *values) for name, *values, tuned in theirs]
    assert len(rows) == n_rows and rows == expected[:n_rows]


def test_the_field_benchmarks_findings():
    field, page = StudyFolder(PUBLISHED / "field"), text_of("docs/results/field.md")
    means = of_the_eleven(field.summary).set_index(["dataset", "measure", "method"])["mean"]
    signs = [1 if MEASURES[key].higher_is_better else -1 for _, key, _ in means.index]
    merits = (means * signs).unstack()
    won = merits.lt(merits["limo-tuned"], axis=0).mean()
    for claim in (
        f"best average rank on {firsts(field.ranks, 'auto-stack')} of the 11 measures",
        f"it is first on {firsts(on_held_out_datasets(field).ranks, 'auto-stack')} measures",
        f"a better mean than `limo` in {won['limo']:.0%} of",
        f"has the better mean in only {won['logistic']:.0%} of",
    ):
        assert claim in page
    sizes = len(field.methods), len(field.datasets), len(field.measures)
    assert "{} baselines, {} datasets, {} measures".format(*sizes) in text_of("README.md")


def test_the_papers_findings():
    theory, verdicts = (
        pd.read_csv(PUBLISHED / "paper/theory.csv"),
        published_tables("paper")["verdicts"],
    )
    fidelity, page = tables_named("paper", "fidelity_"), text_of("docs/guide/reproduction.md")
    holds, fails, undecided = verdicts[["holds", "fails", "undecided"]].sum()
    n_first = firsts(StudyFolder(PUBLISHED / "paper").ranks, "Rank-SVM")
    assert theory["claimed"].equals(theory["observed"])
    for claim in (
        f"holds in {(theory['observed'] != 'conditional').sum()} of its {len(theory)} cases",
        f"Of {holds + fails + undecided} comparisons between the LIMO variants, {holds} hold, "
        f"{undecided} are undecided and {fails} fail",
        f"in {(~fidelity['flagged']).sum()} of {len(fidelity)} comparisons",
        f"it has the best average rank on {n_first} of the 11 measures",
    ):
        assert claim in page


def test_the_reproduction():
    tables = published_tables("paper")
    readme, page = text_of("README.md"), text_of("docs/guide/reproduction.md")
    claims, ranks = tables["paper_verdicts"]["verdict"], tables["paper_figure_4"]
    gaps = (ranks["ours"] - ranks["paper"]).abs()
    assert set(claims) == {"holds", "holds in part"}
    assert (
        f"{(claims == 'holds').sum()} of its 4 claims hold, and the other holds in part" in readme
    )
    assert f"correlate at {ranks['ours'].corr(ranks['paper']):.2f} with" in readme
    assert (CHECKOUT / re.search(r'<img src="(.*?)"', readme)[1]).name == "paper_figure_4.png"

    distances = tables["paper_distance"]
    ours, unseen, binary, both, *_ = distances["mean_difference"]
    for claim in (
        *(f"by {ours:.2f} on average", f"+1 takes the distance to {unseen:.2f}"),
        *(f"also takes the distance to {binary:.2f}", f"together give {both:.2f}"),
        f"to {distances['correlation'][3]:.2f}. **These are inferences",
        f"all eleven are within {gaps[ranks['method'] == 'limo'].max():.1f}",
    ):
        assert claim in page


def test_auto_stack_on_the_standard_splits():
    page, tables = text_of("docs/results/standard.md"), tables_named("standard", "fixed_split_")
    ours = tables.query("method == 'auto-stack'").set_index(["dataset", "measure"])
    keys = ["precision_at_1", "precision_at_3", "precision_at_5", "micro_f1", "macro_f1"]
    for dataset, column in product(("bibtex", "delicious"), ("mean", "published_mean")):
        assert " | ".join(f"{ours.loc[(dataset, key), column]:.3f}" for key in keys) in page
    assert f"| {ours.loc[('goemotions', 'macro_f1'), 'mean']:.3f} |" in page
    assert ours.loc[("goemotions", "macro_f1"), "lead"] < 0 and "behind BERT" in page


def test_the_weak_label_benchmarks_tables():
    page, sweep = (
        text_of("docs/results/weak.md"),
        StudyFolder(PUBLISHED / "weak").stored_data("sweep"),
    )
    means = sweep.groupby(["measure", "kind", "method", "setting"])["value"].mean()
    for measure, kinds, methods in (
        ("hamming_loss", [], ["noise-corrected", "assume-negative"]),
        ("average_precision", ["unknown"], ["limo-tuned", "logistic"]),
    ):
        for kind, method in product([*kinds, "hidden_positives", "false_positives"], methods):
            cells = " | ".join(f"{mean:.3f}" for mean in means[measure, kind, method])
            assert f"`{method}` | {cells} |" in page
