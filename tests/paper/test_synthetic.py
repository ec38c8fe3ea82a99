import pytest

from limo.paper.synthetic.experiment import HALF_PLANES, synthetic_tables


@pytest.fixture(scope="module")
def tables():
    return synthetic_tables(0)


def test_each_label_is_the_half_plane_that_names_it(tables):
    points = tables["synthetic_points"]
    assert len(points) == 2000
    for name in HALF_PLANES:
        # The stored points are rounded, which can move one across a boundary.
        assert (points.eval(name) != points[name]).sum() <= 1


def test_each_variant_optimises_the_measures_of_its_margin_and_no_others(tables):
    results = tables["synthetic_results"]
    assert results["value"].count() == 3 * 10 * 11
    means = results.groupby(["measure", "method"])["value"].mean()
    assert max(means["ranking_loss"][["limo", "limo-label"]]) < 0.005
    assert means["ranking_loss", "limo-inst"] > 0.1
    assert min(means["macro_auc"][["limo", "limo-inst"]]) > 0.995
    assert means["macro_auc", "limo-label"] < 0.95
    assert means["micro_auc", "limo"] > 0.995
    assert max(means["micro_auc"][["limo-label", "limo-inst"]]) < 0.95


def test_the_quantiles_agree_with_the_share_of_positive_margins(tables):
    curves = tables["synthetic_margins"].groupby(["method", "margin_kind"])
    assert len(curves) == 6
    for _, curve in curves:
        share = curve["positive_share"].iloc[0]
        assert (curve["margin"] > 0).mean() == pytest.approx(share, abs=0.01)
