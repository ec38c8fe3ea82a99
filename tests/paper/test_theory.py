import json

import numpy as np
import pandas as pd
import pytest

from limo import measures
from limo.measures import margins
from limo.measures.records import EFFECTIVENESS, MEASURES
from limo.paper.theory import checks as theory
from limo.paper.theory import effective


@pytest.fixture(scope="module")
def tables():
    return theory.theory_tables(0)


@pytest.fixture
def disagreements(tables, monkeypatch):
    """Reruns the table on a few matrices, and gives the cells that are not as claimed."""
    monkeypatch.setattr(theory, "TRIALS", 10)

    def run():
        cells = theory.check_table(np.random.default_rng(1), tables["micro_auc_curve"])
        return cells[cells["claimed"] != cells["observed"]]

    return run


def test_all_33_cells_come_out_as_claimed(tables, disagreements):
    cells = tables["theory"]
    assert list(cells["claimed"]) == list(cells["observed"])
    assert cells["observed"].value_counts().to_dict() == {"yes": 21, "no": 11, "conditional": 1}
    assert disagreements().empty


@pytest.mark.parametrize("key", MEASURES)
def test_a_measure_with_a_small_error_fails_its_own_cells(key, disagreements, monkeypatch):
    sound = getattr(measures, key)
    monkeypatch.setattr(measures, key, lambda Y, output: sound(Y, output) + 1e-6)
    assert set(disagreements()["measure"]) == {key}


def test_a_measure_along_the_wrong_axis_fails_both_ways(disagreements, monkeypatch):
    monkeypatch.setattr(measures, "macro_auc", measures.instance_auc)
    assert disagreements()[["effectiveness", "observed"]].to_numpy().tolist() == [
        ["label-wise", "yes"],
        ["instance-wise", "no"],
    ]


@pytest.mark.parametrize("side", [0, 1], ids=["label-wise", "instance-wise"])
@pytest.mark.parametrize(
    "damage",
    [
        pytest.param(lambda sound, Y, scores: sound(Y.T, scores.T), id="wrong axis"),
        pytest.param(lambda sound, Y, scores: -sound(Y, scores), id="wrong sign"),
        pytest.param(lambda sound, Y, scores: sound(Y, scores) + 1e-9, id="ties count"),
        pytest.param(lambda sound, Y, scores: abs(sound(Y, scores)), id="never negative"),
    ],
)
def test_a_broken_margin_invalidates_the_check(side, damage, disagreements, monkeypatch):
    sound = margins._margins

    def broken(Y, scores):
        both = list(sound(Y, scores))
        both[side] = damage(lambda *arrays: sound(*arrays)[side], Y, scores)
        return both

    monkeypatch.setattr(margins, "_margins", broken)
    assert set(disagreements()["observed"]) == {"invalid"}


@pytest.mark.parametrize("kind", EFFECTIVENESS)
def test_generated_scores_are_seldom_separable_by_one_cut(kind):
    rng = np.random.default_rng(0)
    labels = [effective.draw_labels(rng, 12, 5, 0.4) for _ in range(50)]
    assert sum(effective.is_separable(Y, effective.draw_scores(rng, Y, kind)) for Y in labels) < 5


def test_every_cell_without_a_plain_yes_has_a_counterexample(tables):
    cells, cases = tables["theory"], tables["counterexamples"]
    cell = ["measure", "effectiveness"]
    wanted = cells.loc[cells["claimed"] != "yes", cell]
    assert sorted(cases[cell].to_numpy().tolist()) == sorted(wanted.to_numpy().tolist())
    double = cases[cases["effectiveness"] == "double"].iloc[0]
    Y, scores = (np.array(json.loads(double[name]) * 5) for name in ("labels", "scores"))
    assert measures.effectiveness(Y, scores).double
    assert measures.micro_auc(Y, scores) == double["value"] == pytest.approx(17 / 18)


def test_micro_auc_nears_one_for_uniform_scores_only(tables):
    curve = tables["micro_auc_curve"].pivot(index="rows", columns="distribution", values="mean")
    assert 0.995 < curve["uniform"].iloc[-1] < 1
    assert curve["normal cuts"].max() < 0.97


def test_the_gibbs_sampler_agrees_with_rejection_sampling():
    rng = np.random.default_rng(0)
    Y = np.array([[1, 0, 0], [1, 1, 0]], dtype=bool)
    proposals = rng.random((200_000, *Y.shape))
    lowest, highest = np.where(Y, proposals, np.inf), np.where(Y, -np.inf, proposals)
    rows, labels = ((lowest.min(axis) > highest.max(axis)).all(1) for axis in (2, 1))
    sampled = effective.draw_uniform_double(rng, np.tile(Y, (2000, 1, 1)))
    assert all(measures.effectiveness(Y, scores).double for scores in sampled[:50])
    np.testing.assert_allclose(sampled.mean(0), proposals[rows & labels].mean(0), atol=0.02)


def test_the_seed_decides_the_tables(tables):
    for name, table in theory.theory_tables(0).items():
        pd.testing.assert_frame_equal(table, tables[name])
