import shutil
from pathlib import Path

import numpy as np
import pytest

from limo._csv import read_csv, write_csv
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
    assert "toy, limo, split 0, hamming_loss: 0.259259259259259" in printed
    assert compare(copy, "--tolerance", "1e-3") == 0


def test_an_undefined_value_equals_only_another(copy, capsys):
    change(copy / "results.csv", first_value(np.nan))
    assert compare(copy, "--tolerance", "9", "--common") == 1
    assert "against undefined" in capsys.readouterr().out
    assert main(["compare", str(copy), str(copy)]) == 0


def test_cells_of_one_report_count_unless_only_common_ones_are_asked_for(copy, capsys):
    change(copy / "results.csv", lambda results: results[results["measure"] != "coverage"])
    assert compare(copy) == 1
    assert f"only in {RELEASED} (dataset toy" in capsys.readouterr().out
    assert compare(copy, "--common") == 0


def test_bad_input_has_its_own_status(copy, tmp_path, capsys):
    change(copy / "results.csv", lambda results: results.assign(split=results["split"] + 10))
    for arguments, cause in (
        ([copy, "--common"], "have no cell in common"),
        ([copy, "--tolerance", "nan"], "the tolerance must be"),
        ([tmp_path], "it has no provenance.json"),
        ([tmp_path / "absent"], "is not a folder"),
    ):
        assert compare(*arguments) == 2
        assert cause in capsys.readouterr().err
