"""All tables of a report show one set of numbers, and say whose thresholds these are."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from report.made_up_study import BUILT_IN, edit_provenance, write_mixed_study, write_study
from report.test_mixed_study import Report

from limo._csv import read_csv
from limo.analysis.ranks import direction
from limo.measures.records import find_measure
from limo.report.sections.results import by_measure
from limo.report.text.wording import directed, title

FIELD = Path(__file__).parents[2] / "reports/published/field"
NAMES = {"protocol": "each method's own thresholds", "like_for_like": "shared thresholds"}


@pytest.fixture(
    scope="module",
    params=[
        *(f"{kind} {ranking}" for kind in ("plain", "mixed") for ranking in NAMES),
        pytest.param("field like_for_like", marks=pytest.mark.slow),
    ],
)
def ranked(request, tmp_path_factory):
    """A report, and its `ranking`."""
    (kind, ranking), folder = request.param.split(), tmp_path_factory.mktemp("study")
    if kind == "field":
        return Report(FIELD), ranking
    if kind == "mixed":
        write_mixed_study(folder, ("birds", "enron", "scene", "yeast"))
    else:
        write_study(folder, list("defghijk"), BUILT_IN[2:])
    rank_by = ["coverage", "macro_f1", "micro_auc"] if kind == "plain" else []
    edit_provenance(folder, config={"ranking": ranking, "rank_by": rank_by})
    return Report(folder), ranking


def shown(table):
    """The values of its cells, by the texts of the first column and of the header."""
    rows = table.rows + table.footer
    cells = [[cell.value for cell in row] for row in rows]
    return pd.DataFrame(cells, [row[0].text for row in rows], table.header, dtype=float)


def test_means_and_ranks_are_the_same_in_every_table(ranked):
    (report, ranking), same = ranked, pd.testing.assert_series_equal
    study, tables = report.study, report.tables
    ranks = shown(tables["average_ranks"])[study.methods]
    runs = {
        name: read_csv(next(study.path.glob(f"{name}.csv*")))
        for name in ("results", "data/calibrated")
    }
    for key in study.measures:
        means = shown(tables[f"measure_{key}"]).iloc[:, 1:]
        means, footer = means[:-1], means.iloc[-1]
        is_shared = ranking == "like_for_like" and find_measure(key).thresholded
        stored = study.shown.table(runs["data/calibrated" if is_shared else "results"])
        stored = stored[stored["measure"] == key].groupby(["dataset", "method"])["value"].mean()
        np.testing.assert_allclose(means, stored.unstack().loc[means.index, means.columns])
        for dataset, stem in study.dataset_stems.items():
            row = shown(tables[f"dataset_{stem}"]).loc[directed(key)].dropna()
            same(row, means.loc[dataset], check_names=False)
        by_hand = (-direction(key) * means).round(12).rank(axis=1).mean()
        same(footer, by_hand, check_names=False)
        same(ranks.loc[title(key)].dropna(), by_hand, check_names=False)
        for test in tables["bonferroni_dunn"].data.query("measure == @key").itertuples():
            assert test.rank_lead == pytest.approx(by_hand[test.rival] - by_hand[study.control])
    overall = (
        ranks.loc[list(map(title, study.view.rank_by or study.measures))]
        .dropna()
        .mean()
        .sort_index()
    )
    same(shown(tables["leaderboard"])["Mean rank"].sort_index(), overall, check_names=False)
    assert report.chapters[0].blocks[0].text.startswith(overall.idxmin())


def test_the_marks_beside_the_means_add_up_to_the_wins_and_losses(ranked, monkeypatch):
    study, counts = ranked[0].study, ranked[0].tables["win_tie_loss"].data
    monkeypatch.setattr(study, "layout", replace(study.layout, mark=True))
    options = by_measure(study, study.view).options
    for row in counts.itertuples():
        (table,) = options[title(row.measure)]
        marks = [cells[table.header.index(row.rival)].mark for cells in table.rows]
        assert (marks.count("•"), marks.count("○")) == (row.wins, row.losses)
    assert counts["wins"].sum() + counts["losses"].sum()


def test_only_one_section_shows_the_other_thresholds_and_each_view_has_one_name(ranked):
    report, ranking = ranked
    (other,) = set(NAMES.values()) - {NAMES[ranking]}
    ranking_parts = r"leaderboard|average_ranks|dataset_|friedman|bonferroni_dunn$|wil|win_"
    for name, table in report.tables.items():
        is_of_measure = name.startswith("measure_") and find_measure(name[8:]).thresholded
        if is_of_measure or re.match(ranking_parts, name):
            assert table.title.endswith(f"with {NAMES[ranking]}"), name
        if table.title.endswith(other):
            assert re.match("shared_|own_", name)
    for name in ("average_ranks", "fit_time", "critical_difference_macro_f1"):
        assert report.plots[name].thresholds == f"with {NAMES[ranking]}"
        assert report.plots[name].thresholds in report.plots[name].caption
    assert not re.search(
        "like.for.like|study's protocol|own rules|tfidf",
        report.text.split("## Datasets and")[0],
        re.I,
    )


@pytest.mark.parametrize(("ranking", "prefix"), [("protocol", ""), ("like_for_like", "shared_")])
def test_each_labels_counts_follow_the_ranking(tmp_path, ranking, prefix):
    edit_provenance(write_study(tmp_path, ["d"], ["a"]), config={"ranking": ranking})
    counts, view = Report(tmp_path).study.label_counts
    assert view.name == NAMES[ranking]
    stored = read_csv(tmp_path / "data/labels.csv")
    assert counts["correct"].sum() == stored[f"{prefix}correct"].sum()
