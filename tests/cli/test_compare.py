import shutil
from pathlib import Path

import numpy as np
import pytest
from report.made_up_study import edit_provenance
from scipy import stats

from limo._csv import read_csv, write_csv
from limo.analysis.ranks import summarise
from limo.cli import main

RELEASED = Path(__file__).parents[1] / "workflow" / "finished-by-0.1.0" / "reports" / "study"


@pytest.fixture
def copy(tmp_path):
    return shutil.copytree(RELEASED, tmp_path / "copy")


def change(path, edit):
    write_csv(path, edit(read_csv(path)))


def first_value(new):
    return lambda table: table.assign(value=table["value"].mask(table.index == 0, new))


def compare(other, *options):
    return main(["compare", str(RELEASED), str(other), *options])


def test_fit_times_and_the_order_of_rows_do_not_count(copy, capsys):
    change(copy / "data" / "fits.csv", lambda fits: fits.assign(fit_seconds=99))
    change(copy / "results.csv", lambda results: results.iloc[::-1])
    assert compare(copy) == 0
    assert "The reports agree on all" in capsys.readouterr().out


@pytest.mark.parametrize("name", ["results.csv", "data/calibrated.csv"])
def test_a_changed_value_is_named_unless_it_is_within_the_tolerance(copy, capsys, name):
    change(copy / name, first_value(0.26))
    assert compare(copy, "--tolerance", "1e-4") == 1
    printed = capsys.readouterr().out
    assert f"{name}: different in 1 of" in printed
    assert "by at most 0.000741 (dataset toy; method limo; measure hamming_loss)" in printed
    assert compare(copy, "--tolerance", "1e-3") == 0


def test_the_means_come_first_with_an_interval_and_then_the_ranks(copy, capsys):
    results = read_csv(copy / "results.csv")
    is_changed = (results["method"] == "br") & (results["measure"] == "ranking_loss")
    before = results.loc[is_changed, "value"].mean()
    results.loc[is_changed, "value"] += [0.49, 0.51]
    write_csv(copy / "results.csv", results)
    write_csv(copy / "summary.csv", summarise(results))
    assert compare(copy) == 1
    _, _, means, _, _, _, *ranks = capsys.readouterr().out.splitlines()
    reach = stats.t.isf(0.025, 1) * np.std([0.49, 0.51], ddof=1) * np.sqrt(1 / 2 + 0.3 / 0.7)
    assert means.split() == [
        *("toy", "br", "ranking_loss", f"{before:.4f}", f"{before + 0.5:.4f}", "+0.5000"),
        *(f"{0.5 - reach:+.4f}", "to", f"{0.5 + reach:+.4f}", "worse"),
    ]
    assert ranks[0].split() == ["ranking_loss", "br", "1.0", "4.0"]


@pytest.fixture
def with_splits(tmp_path):
    return [
        shutil.copytree(RELEASED.parents[2] / "finished-by-0.2.0/reports/study", tmp_path / name)
        for name in "ab"
    ]


def test_means_over_other_splits_have_no_interval_and_say_why(with_splits, capsys):
    for name in ("results.csv", "data/splits.csv"):
        change(with_splits[1] / name, lambda table: table[table["split"] == 0])
    assert main(["compare", *map(str, with_splits)]) == 1
    _, reason, _, first, *_ = capsys.readouterr().out.splitlines()
    assert "other splits of toy" in reason and first.split()[-1] == "n/a"
    assert main(["compare", *map(str, with_splits), "--common"]) == 0


def test_equal_values_that_are_shown_with_other_thresholds_are_told_apart(with_splits, capsys):
    edit_provenance(with_splits[1], config={"ranking": "like_for_like"})
    assert main(["compare", *map(str, with_splits)]) == 0
    assert "own thresholds before, and with shared thresholds:" in capsys.readouterr().out


def test_an_undefined_value_equals_only_another(copy, capsys):
    change(copy / "results.csv", first_value(np.nan))
    assert compare(copy, "--tolerance", "9", "--common") == 1
    assert "by at most inf" in capsys.readouterr().out
    assert main(["compare", str(copy), str(copy)]) == 0


def test_cells_of_one_report_count_unless_only_common_ones_are_asked_for(copy, capsys):
    change(copy / "results.csv", lambda results: results[results["measure"] != "coverage"])
    assert compare(copy) == 1
    assert f"only in {RELEASED} (dataset toy" in capsys.readouterr().out
    assert compare(copy, "--common") == 0


def test_bad_input_has_its_own_status(copy, tmp_path, capsys):
    change(copy / "results.csv", lambda results: results.assign(split=results["split"] + 10))
    for arguments, cause in (
        ([copy, "--common"], "share no result"),
        ([copy, "--tolerance", "nan"], "the tolerance must be"),
        ([tmp_path], "it has no provenance.json"),
        ([tmp_path / "absent"], "is not a folder"),
    ):
        assert compare(*arguments) == 2
        assert cause in capsys.readouterr().err
