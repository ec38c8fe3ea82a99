import numpy as np
import pytest
from report.made_up_study import write_study

from limo._csv import read_csv, write_csv
from limo.paper.synthetic.comparison import relative_figure
from limo.paper.synthetic.experiment import synthetic_tables
from limo.report.writing import write_tables


@pytest.fixture(scope="module")
def tables():
    return synthetic_tables(0)


def test_the_diagonals_cut_the_square_into_the_papers_four_regions(tables):
    points = tables["synthetic_points"]
    assert len(points) == 2000
    regions = {"ABCD": "x2 > abs(x1)", "ABD": "x2 < -abs(x1)"}
    regions |= {"A": "x1 < -abs(x2)", "BC": "x1 > abs(x2)"}
    for labels, condition in regions.items():
        inside = points.query(condition)[list("ABCD")]
        assert 420 < len(inside) < 580
        assert (inside == [label in labels for label in "ABCD"]).all(axis=None)


def test_the_worst_values_are_near_the_papers(tables):
    results = tables["synthetic_results"]
    assert results["value"].count() == 3 * 10 * (7 + 2 * 4)
    for figure in (2, 3):
        worst = relative_figure(figure, results).query("method == 'worst'").set_index("measure")
        # The paper prints three decimals. Micro-AUC is at the limit.
        gaps = (worst["ours"].round(3) - worst["paper"]).abs().round(3)
        assert (gaps <= np.where(gaps.index == "coverage", 0.05, 0.02)).all()


@pytest.mark.parametrize(("figure", "key", "sign"), [(2, "coverage", -1), (3, "macro_f1", 1)])
def test_relative_values_run_from_the_worst_mean_to_the_best(tables, figure, key, sign):
    runs = tables["synthetic_results"]
    means = runs[runs["measure"] == key].groupby("method")["value"].mean()
    worst, best = (means.min(), means.max())[::sign]
    ours = relative_figure(figure, runs).set_index(["measure", "method"])["ours"][key]
    assert ours.pop("worst") == worst
    np.testing.assert_allclose(ours, (means[ours.index] - worst) / (best - worst), atol=1e-12)


def test_a_report_with_half_planes_opens_and_is_not_set_beside_the_paper(tmp_path):
    folder = write_study(tmp_path, ["enron"], ["limo", "br"], sections=["synthetic"])
    points, runs = (folder / f"data/synthetic_{name}.csv" for name in ("points", "results"))
    write_csv(points, read_csv(points).rename(columns={"A": "x1 > -0.6"}))
    write_csv(runs, read_csv(runs).query("method in ['limo', 'limo-label', 'limo-inst']"))
    write_tables(folder)
    assert runs.exists() and (folder / "tables/average_ranks.tex").exists()
    assert not [*folder.glob("tables/paper_figure*"), *folder.glob("tables/synthetic*")]
