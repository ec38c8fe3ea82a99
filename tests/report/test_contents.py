"""What a report says, and what it leaves out."""

import json

import numpy as np
import pytest
from report.made_up_study import AWKWARD, BUILT_IN, write_study

from limo._csv import read_csv
from limo.report.results.names import file_stems
from limo.report.writing import write_pages, write_tables
from limo.store.written import replacing


def readme(folder):
    return (folder / "README.md").read_text(encoding="utf-8")


def readme_of(folder, *args, **kwargs):
    write_study(folder, *args, **kwargs)
    (folder / "figures").mkdir()
    write_tables(folder)
    write_pages(folder)
    return readme(folder)


def shown_rows(path):
    lines = [line for line in path.read_text(encoding="utf-8").splitlines() if line[:1] == "|"]
    return [line[2:-2].split(" | ") for line in lines[2:]]


@pytest.mark.parametrize(
    ("measure", "best"), [("ranking_loss", np.argmin), ("macro_f1", np.argmax)]
)
def test_a_table_shows_the_runs_means_with_the_best_in_bold(full_report, measure, best):
    results = read_csv(full_report / "results.csv")
    runs = results.loc[results["measure"] == measure, "value"].to_numpy().reshape(5, 7, 4)
    rows = shown_rows(full_report / "tables" / f"measure_{measure}.md")
    for row, values in zip(rows[:-1], runs, strict=True):
        means = [f"{mean:.3f}" for mean in values.mean(axis=1)]
        winner = best(values.mean(axis=1))
        means[winner] = f"**{means[winner]}**"
        spreads = values.std(axis=1, ddof=1)
        assert row[1:] == [f"{m} ± {s:.3f}" for m, s in zip(means, spreads, strict=True)]
    stored = read_csv(full_report / "tables" / f"measure_{measure}.csv")
    np.testing.assert_allclose(stored["mean"], runs.mean(axis=2).ravel(), rtol=1e-14)


def test_tables_with_shared_thresholds_come_from_the_calibrated_runs(full_report):
    runs = read_csv(full_report / "data" / "calibrated.csv").query("measure == 'micro_f1'")
    table = read_csv(full_report / "tables" / "shared_measure_micro_f1.csv")
    np.testing.assert_allclose(table["mean"], runs["value"].to_numpy().reshape(-1, 4).mean(axis=1))


def test_every_table_comes_in_three_formats_and_the_folder_is_small(full_report):
    stems = [
        {path.stem for path in full_report.glob(f"tables/*.{x}")} for x in ("csv", "md", "tex")
    ]
    assert stems[0] == stems[1] == stems[2]
    expected = {"paper_table_2", "friedman", "fidelity_enron", "published_enron", "warnings"}
    assert expected <= stems[0]
    assert sum(path.stat().st_size for path in full_report.rglob("*")) < 7e6


def test_findings_are_worded_from_the_numbers(tmp_path):
    def edit(results):
        # The second method is higher everywhere: worse on the four losses, better on the rest.
        return results.assign(value=(results["method"] == "b") + 0.01 * results["split"])

    page = readme_of(tmp_path, ["d", "e"], ["a", "b"], edit=edit)
    assert "**b ranks best overall, and is first on 7 of the 11 measures. a comes next.**" in page
    assert "Against a, it is significantly better in 14 of 22 comparisons" in page
    assert "significantly worse in 8." in page
    board = shown_rows(tmp_path / "tables" / "leaderboard.md")
    assert [(row[0], row[1], row[2]) for row in board] == [
        ("b", "**1.36**", "7"),
        ("a", "1.64", "4"),
    ]
    assert "better than a rival in 8 of 22 comparisons and significantly worse in 14" in page


def test_failures_and_limits_are_stated(full_report):
    claims, page = read_csv(full_report / "claims.csv"), readme(full_report)
    assert len(claims) == 5 * 11
    assert f"fails in {(claims['verdict'] == 'fails').sum()} and " in page
    assert "this test cannot reach p &lt; 0.05: winning on every dataset gives 0.375" in page
    assert "More than 3 standard errors from the reference" in page
    assert "5 of 140 fits gave a warning (limo-tuned)" in page


@pytest.mark.parametrize(
    ("datasets", "methods", "splits", "reason", "absent"),
    [
        (list("def"), BUILT_IN[:3], 3, "with fewer than 4 datasets", "wilcoxon_holm"),
        (["d", "e"], BUILT_IN[:3], 1, "the t-test needs two splits", "win_tie_loss"),
        (list("defg"), ["a", "b"], 3, "they need at least three methods", "friedman"),
        (["d"], ["a"], 1, "they need two methods", "win_tie_loss"),
    ],
)
def test_what_cannot_be_computed_is_left_out_with_a_reason(
    tmp_path, datasets, methods, splits, reason, absent
):
    page = readme_of(tmp_path, datasets, methods, splits, ["fidelity", "published"])
    assert reason in page
    assert "nan" not in page.replace("ance", "")
    assert f'id="table-{absent}"' not in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_a_missing_cell_is_shown_and_named(awkward_report):
    row = shown_rows(awkward_report / "tables" / "measure_ranking_loss.md")[1]
    assert (row[0], row[3]) == ("=1+1", "n/a")
    assert r"shown as n/a: ranking loss of \$x\$ on =1+1." in readme(awkward_report)
    assert list(read_csv(awkward_report / "tables" / "friedman.csv")["datasets"]) == [3, 4, 4]


def test_names_stay_text_in_markdown_and_csv(awkward_report):
    path = awkward_report / "tables" / "measure_coverage"
    rows = shown_rows(path.with_suffix(".md"))
    escaped = [r"a\_b &amp; &lt;i&gt;50%&lt;/i&gt;", "=1+1", r"\$x\$", r"a\|b"]
    assert [row[0] for row in rows[:4]] == escaped
    assert list(read_csv(path.with_suffix(".csv"))["method"].unique()) == AWKWARD
    for table in awkward_report.glob("tables/*.csv"):
        assert ",=" not in table.read_text(encoding="utf-8").replace("\n", ",")


def test_names_that_differ_only_in_signs_get_different_files():
    stems = file_stems(["a b", "a/b", "A_b", "../", "数据"])
    assert list(stems.values()) == ["a_b", "a_b_2", "a_b_3", "unnamed", "unnamed_2"]


def test_a_modified_variant_gets_no_verdicts_and_stale_files_are_ignored(tmp_path):
    write_study(tmp_path, ["enron"], BUILT_IN[:3], builtin=["limo", "limo-label"])
    (tmp_path / "theory.csv").write_text("stale")
    with replacing(tmp_path, "tables") as earlier:
        (earlier / "tables").mkdir()
        (earlier / "tables" / "theory.csv").write_text("stale")
    write_tables(tmp_path)
    claims = read_csv(tmp_path / "claims.csv")
    assert claims.empty
    assert {"effect", "low", "high", "verdict"} <= set(claims.columns)
    assert not (tmp_path / "tables" / "theory.csv").exists()


def test_an_unknown_format_version_is_refused(tmp_path):
    (tmp_path / "provenance.json").write_text(json.dumps({"format_version": 99}))
    with pytest.raises(ValueError, match="format version 99"):
        write_tables(tmp_path)
