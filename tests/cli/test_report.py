import json
import shutil
from pathlib import Path

import pytest
from report.made_up_study import write_mixed_study

from limo._csv import read_csv
from limo.analysis.resampled import corrected_t_test
from limo.cli import main
from limo.report.writing import write_tables

ROOT = Path(__file__).parents[2]
PAPER = ROOT / "reports" / "published" / "paper"
RELEASED = ROOT / "tests" / "workflow" / "finished-by-0.1.0" / "reports" / "study"
SMALL = ["--measures", "ranking_loss", "--datasets", "birds"]


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return write_mixed_study(tmp_path_factory.mktemp("study"))


def tables(source, output, *options):
    return main(["report", str(source), "--output", str(output), "--tables-only", *options])


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def grid(path):
    lines = [line for line in path.read_text(encoding="utf-8").splitlines() if line[:1] == "|"]
    return [line[2:-2].split(" | ") for line in [lines[0], *lines[2:]]]


def test_with_no_filter_a_released_folder_gives_the_studys_own_tables(tmp_path):
    own, before = shutil.copytree(RELEASED, tmp_path / "own"), contents(RELEASED)
    write_tables(own)
    assert tables(RELEASED, tmp_path / "out") == 0
    rebuilt, expected = (
        {path: text for path, text in contents(folder).items() if path.suffix != ".json"}
        for folder in (tmp_path / "out", own)
    )
    assert rebuilt == expected
    assert contents(RELEASED) == before


def test_without_limo_the_published_report_loses_the_paper(tmp_path, capsys):
    options = ["--methods", "gfm", "br", "--measures", "coverage", "--datasets", "enron", "bibtex"]
    assert main(["report", str(PAPER), "--output", str(tmp_path), *options]) == 0
    assert "so gfm is the control" in capsys.readouterr().err
    page = (tmp_path / "README.md").read_text(encoding="utf-8")
    assert not [word for word in ("LIMO", "argin", "theory", "Like for", "authors") if word in page]
    assert "shows 2 of the study's 7 methods" in page
    assert (tmp_path / "figures" / "average_ranks.pdf").exists()
    ours = grid(tmp_path / "tables" / "measure_coverage.md")
    assert [row[0] for row in ours] == ["Dataset", "enron", "bibtex", "average rank"]
    assert ours[0][1:] == ["GFM", "BR"]
    assert read_csv(tmp_path / "ranks.csv")["average_rank"].sum() == 3
    assert main(["compare", str(PAPER), str(tmp_path), "--common"]) == 0


def test_marks_digits_and_transposition_last_through_a_second_rebuild(study, tmp_path):
    options = ["--measures", "ranking_loss", "--control", "br", "--mark", "--transpose"]
    assert tables(study, tmp_path / "a", *options, "--digits", "5") == 0
    header, *rows = grid(tmp_path / "a" / "tables" / "measure_ranking_loss.md")
    assert header == ["Method", "birds", "Enron mail", "scene", "average rank"]
    results = read_csv(study / "results.csv").query("measure == 'ranking_loss'")
    losses, marks = results["value"].to_numpy().reshape(3, 5, 3), set()
    for method, row in enumerate(rows):
        for runs, cell in zip(losses, row[1:4], strict=True):
            test = corrected_t_test(runs[method] - runs[2], 0.3)
            mark = "" if test.p_value >= 0.05 else " •" if test.effect > 0 else " ○"
            expected = f"{runs[method].mean():.5f} ± {runs[method].std(ddof=1):.5f}{mark}"
            assert cell.replace("*", "") == expected
            marks.add(mark)
    assert marks == {"", " •", " ○"}
    assert tables(tmp_path / "a", tmp_path / "b") == 0
    assert contents(tmp_path / "a") == contents(tmp_path / "b")


def test_only_an_earlier_output_is_replaced(study, tmp_path, capsys):
    output = tmp_path / "out"
    assert tables(study, output, "--measures", "my_cost", "--datasets", "birds") == 0
    assert tables(study, output, *SMALL) == 0
    assert not (output / "tables" / "measure_my_cost.tex").exists()
    (output / "tables" / "mine.tex").write_text("keep")
    assert tables(study, output, "--measures", "my_cost") == 0
    assert (output / "tables" / "mine.tex").read_text() == "keep"
    (output / "tables" / "measure_my_cost.tex").write_text("edited")
    before = contents(tmp_path)
    for source, target, cause in (
        (study, output, "measure_my_cost.tex (edited)"),
        (study, output / "results.csv", "is a file"),
        (output, output, "overlaps"),
        (output, output / "inner", "overlaps"),
        (output, tmp_path, "overlaps"),
    ):
        assert tables(source, target) == 2
        assert cause in capsys.readouterr().err
    assert contents(tmp_path) == before


def test_a_failure_leaves_the_earlier_output(study, tmp_path, monkeypatch):
    def fail(_folder):
        raise OSError("the disk is full")

    assert tables(study, tmp_path / "out", *SMALL) == 0
    before = contents(tmp_path)
    monkeypatch.setattr("limo.report.rebuild.write_tables", fail)
    assert tables(study, tmp_path / "out") == 2
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--methods forrest", "results.csv: unknown method 'forrest'; did you mean 'forest'?"),
        ("--measures macro-f1", "did you mean 'macro_f1'?"),
        ("--methods Mine", "ask for the method 'mine-tuned'"),
        ("--methods br --control ext", "'ext' is not among the selected methods"),
        ("--methods ext br --measures macro_f1", "no value of the method 'ext'"),
        ("--digits -1", "digits must be from 0 to 12"),
    ],
)
def test_a_bad_option_gets_one_line(study, tmp_path, capsys, options, cause):
    assert tables(study, tmp_path / "out", *options.split()) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("name", "damage", "cause"),
    [
        ("provenance.json", lambda text: text[:-5], "is not valid JSON"),
        ("provenance.json", lambda _: json.dumps({"format_version": 1}), "has no valid 'study'"),
        ("results.csv", lambda _: "", "is not a CSV table"),
        ("results.csv", lambda text: text.replace("value", "v"), "has no column 'value'"),
        ("results.csv", lambda text: text.replace(",0.", ",x", 1), "row 1: value is 'x"),
        ("results.csv", lambda text: text + text.splitlines()[1], "an earlier row has this"),
        ("results.csv", lambda text: text.replace("my_cost", "other"), "unknown measure 'other'"),
        ("data/fits.csv", lambda text: text.replace("forest", "tree"), "unknown method 'tree'"),
        ("data/validation.csv", lambda text: text.replace("{", ""), "not a JSON object"),
    ],
)
def test_a_damaged_file_is_named(study, tmp_path, capsys, name, damage, cause):
    path = shutil.copytree(study, tmp_path / "in") / name
    path.write_text(damage(path.read_text()))
    assert tables(tmp_path / "in", tmp_path / "out") == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert str(path) in line
    assert cause in line


def test_the_published_figures_are_transposed_too(tmp_path):
    source, options = ROOT / "reports/published/standard", ["--transpose", "--tables-only"]
    assert main(["report", str(source), "--output", str(tmp_path / "out"), *options]) == 0
    assert "\n| auto-stack |" in (tmp_path / "out/tables/fixed_split_bibtex.md").read_text()
