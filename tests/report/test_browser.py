"""report.html alone in a folder, opened from disk in Chromium and in Firefox."""

import html
import io
import re
import shutil
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from report.made_up_study import AWKWARD, LABEL_NAMES, edit_provenance, write_mixed_study
from report.test_agreement import FIELD
from report.test_contents import shown_rows
from report.visits import in_both, launched, means_of, on_the_field
from scipy.stats import binomtest
from selenium.webdriver import Keys

from limo._csv import read_csv
from limo.analysis.ranks import direction
from limo.analysis.resampled import compare
from limo.measures import MEASURES
from limo.report.rebuild import rebuild
from limo.report.results.folder import StudyFolder
from limo.report.results.selection import Selection
from limo.report.writing import write_pages


@pytest.mark.parametrize(
    ("browser", "width"), [("chromium", 390), ("firefox", 1280)], indirect=["browser"]
)
def test_the_page_opens_with_its_answer_and_never_scrolls_sideways(visit, full_report, width):
    page = visit(full_report, width=width)
    assert page.shown("section", "id") == ["findings"]
    assert page.shown("table", "id") == ["table-leaderboard"]
    assert page.shown(".headline")[0].startswith(page.rows("leaderboard")[0][0] + " ranks best")
    assert len(page.shown(".findings li")) == 5
    page.wait(lambda: page.run("return [...document.images].every((one) => one.naturalWidth)"))
    page.run("document.querySelectorAll('main details').forEach((fold) => fold.open = true)")
    assert len(page.shown("nav a")) == 7
    for link in page.shown("nav a", "hash"):
        page.go_to(link[1:])
        assert page.run("return document.documentElement.scrollWidth") <= width, link


@in_both
def test_the_papers_verdict_is_on_a_phones_first_screen(visit):
    page = visit(Path(__file__).parents[2] / "reports/published/paper", width=390)
    assert page.shown(".headline")[0].startswith("The paper largely reproduces")
    assert "Rank-SVM" in page.shown(".headline")[0]
    assert page.shown("figure", "id")[:2] == ["figure-two_margins", "figure-paper_figure_4"]
    assert page.shown("figure img", "alt")[0].startswith("The scores of three photos")
    assert page.one("#reproduction a[href^=http]").rect["y"] < 2 * 800
    assert len(page.shown("#table-paper_table_1 img")) == 11
    links = page.shown(".claims a", "hash")
    assert len(links) == 4
    bottom = page.run("return document.querySelector('.claims').getBoundingClientRect().bottom")
    assert bottom <= page.run("return innerHeight")
    assert page.run("return document.documentElement.scrollWidth") <= 390
    for place, link in enumerate(links):
        page.click(f".claims li:nth-child({place + 1}) a")
        page.wait(page.one(link).is_displayed)
        page.go_to("reproduction")


@in_both
def test_back_and_reload_keep_the_place_and_the_bar_never_scrolls_the_page(visit):
    page = visit(Path(__file__).parents[2] / "reports/published/paper")

    def is_at(place):
        return abs(page.run("return scrollY") - place) < 3

    page.run("scrollTo(0, 5000)")
    page.one("nav a[href='#results']").click()
    page.wait(page.one("#results").is_displayed)
    page.run("scrollTo(0, 900)")
    page.wait(lambda: page.run("return history.state?.top < 0"))
    page.driver.refresh()
    page.wait(lambda: page.all("html.ready") and is_at(900))
    page.driver.back()
    page.wait(lambda: page.shown("#theory") and is_at(5000))
    page.run("document.getElementById('digits').focus()")
    for _ in range(5):
        page.driver.switch_to.active_element.send_keys(Keys.SHIFT, Keys.TAB)
    assert page.driver.switch_to.active_element.text == "Details" and is_at(5000)


def test_every_finding_links_to_its_evidence(visit, full_report):
    page = visit(full_report)
    links = page.shown(".findings a", "hash")
    assert len(links) == 5
    for place, link in enumerate(links):
        page.click(f".findings li:nth-child({place + 1}) a")
        page.wait(page.one(link).is_displayed)
        page.driver.back()
        page.wait(page.one("#findings").is_displayed)


@in_both
def test_one_choice_holds_for_the_whole_page_and_its_address(visit, full_report):
    page = visit(full_report, "#results")
    assert page.shown("#results .option table", "id") == [
        "table-measure_ranking_loss",
        "table-dataset_cal500",
    ]
    page.select("#measure", "macro-F1")
    page.select("#dataset", "medical")
    page.click("#methods summary")
    page.click("#methods input[value=br]")
    page.go_to("significance")
    assert page.shown("figure", "id")[0] == "figure-critical_difference_macro_f1"
    address = page.driver.current_url
    assert address.endswith("#significance&measure=macro_f1&dataset=medical&hide=br")
    page.open(address)
    page.go_to("results")
    assert page.shown("#results .option table", "id") == [
        "table-measure_macro_f1",
        "table-dataset_medical",
    ]
    assert "br" not in page.shown("#table-dataset_medical thead th")
    assert len(page.rows("dataset_medical")[0]) == 1 + 6
    assert "br" not in [row[0] for row in page.rows("leaderboard")]
    assert re.match("1 of 7 methods hidden. The ranks.* still count them", page.one("#status").text)


@in_both
def test_going_back_keeps_the_latest_choice(visit, full_report):
    page = visit(full_report, "#results")
    page.go_to("head-to-head")
    page.select("#measure", "macro-F1")
    page.driver.back()
    page.wait(page.one("#table-measure_macro_f1").is_displayed)
    assert "measure=macro_f1" in page.driver.current_url


def test_a_part_with_nothing_for_the_choice_says_so(visit, full_report):
    page = visit(full_report, "#thresholds&measure=coverage")
    assert "nothing for coverage" in page.shown(".lacking")[0]
    page.click("#thresholds .lacking button")
    assert page.shown("#thresholds .option table", "id") == ["table-shared_measure_instance_f1"]


@pytest.mark.parametrize(
    "target", ["table-measure_macro_auc", "table-threshold_tests", "table-settings_br"]
)
def test_a_link_to_a_hidden_table_shows_it(visit, full_report, target):
    page = visit(full_report, f"#{target}")
    assert page.shown(f"#{target}")
    top = page.run("return arguments[0].getBoundingClientRect().top", page.one(f"#{target}"))
    assert page.run("return bar.getBoundingClientRect().bottom") <= top < 800


def test_an_address_that_names_nothing_gives_the_defaults_and_says_so(visit, full_report):
    page = visit(full_report, "#gone&measure=%&dataset=<b>&hide=none")
    assert page.shown("section", "id") == ["findings"]
    assert page.one("#measure").get_attribute("value") == "ranking_loss"
    assert "nothing for #gone, measure=%, dataset=<b> and hide=none in" in page.one("#status").text
    page.select("#explore-answer [name=measure]", "coverage")
    assert not page.one("#status").text


@in_both
@pytest.mark.parametrize("table", ["head_to_head_measures", "order", "labels", "tuned_choices"])
def test_a_computed_table_that_a_link_names_follows_the_choices(visit, full_report, table):
    page = visit(full_report, f"#table-{table}&measure=macro_f1&dataset=enron&rival=br")
    assert page.shown(f"#table-{table}") and not page.one("#status").text
    page.select("#dataset", "medical")
    assert "medical" in page.shown(f":has(> #table-{table})", "ariaLabel")[0]


@in_both
def test_methods_are_put_in_order_whichever_way_the_measure_runs(visit, full_report):
    page = visit(full_report, "#results&dataset=enron")
    headings = "#table-dataset_enron thead th[data-method]"
    original = page.shown(headings)
    for key, name, ascending in (("coverage", "coverage", True), ("macro_f1", "macro-F1", False)):
        number = [option.text for option in page.all("#measure option")].index(name)
        page.click(f'#table-dataset_enron tr[data-measure="{number}"] button')
        expected = means_of(full_report, "enron", key).sort_values(ascending=ascending)
        assert page.shown(headings) == list(expected.index)
        shown = [float(cell.split()[0]) for cell in page.rows("dataset_enron")[number][1:]]
        np.testing.assert_allclose(shown, expected, rtol=2e-3)
        page.select("#measure", name)
        assert [row[0] for row in page.rows("order")] == list(expected.index)
        assert f", by {expected.index[0]}" in page.one("#explore-answer").get_property(
            "textContent"
        )
    page.click("#table-dataset_enron [aria-sort] button")
    assert page.shown(headings) == list(expected.index[::-1])
    page.click("#table-dataset_enron [aria-sort] button")
    assert page.shown(headings) == original
    assert not page.one("#table-dataset_enron thead").find_elements("tag name", "button")


def test_a_missing_mean_goes_last(visit, awkward_report):
    page = visit(awkward_report, "#results&dataset=%3D1%2B1")
    page.click("#table-measure_ranking_loss tr.chosen button")
    assert page.shown("#table-measure_ranking_loss thead th")[-1] == "$x$"
    assert page.rows("measure_ranking_loss")[1][-1] == "n/a"
    assert page.rows("order")[-1][:3] == ["$x$", "n/a", "n/a"]


def with_shared_thresholds(report, tmp_path):
    report = shutil.copytree(report, tmp_path / "shared")
    edit_provenance(report, config={"ranking": "like_for_like"})
    write_pages(report)
    return report


@pytest.mark.parametrize("source", ["results", "data/calibrated"])
def test_two_methods_head_to_head_agree_with_the_library(visit, full_report, tmp_path, source):
    report = full_report if source == "results" else with_shared_thresholds(full_report, tmp_path)
    page = visit(report, "#head-to-head&measure=hamming_loss&digits=more")
    page.select("#head-to-head [name=method]", "ml-knn")
    page.select("#head-to-head [name=rival]", "br")
    name = "head_to_head_datasets_ml_knn_br_hamming_loss.csv"
    shown = pd.read_csv(io.BytesIO(page.download(f"[title='Download {name}']", name)))
    tests, leads = {}, {}
    for table in ("results", "data/calibrated"):
        runs = read_csv(report / f"{table}.csv")
        shares = dict.fromkeys(runs["dataset"], 0.3)
        test = tests[table] = compare(runs, [("hamming_loss", "ml-knn", "br")], shares)
        leads[table] = np.select([test["low"] > 0, test["high"] < 0], ["ml-knn", "br"], "no")
    expected = tests[source]
    np.testing.assert_allclose(shown["Difference"], -expected["effect"], atol=1e-6)
    np.testing.assert_allclose(shown["±"], expected["high"] - expected["effect"], atol=1e-6)
    assert list(shown["Clear lead"]) == list(leads[source])
    assert list(shown["Clear lead mark"] == "†") == list(np.not_equal(*leads.values()))
    assert len(set(leads[source])) > 1


@on_the_field
def test_head_to_head_starts_with_its_menus_and_a_verdict(visit, field_report):
    page, study = visit(field_report, "#head-to-head&method=logistic&rival=ecc"), StudyFolder(FIELD)
    assert page.one("#head-to-head [name=rival]").rect["y"] < page.one("#verdict").rect["y"] < 500
    means = (
        study.view.counted(study.summary)
        .set_index(["method", "dataset", "measure"])["mean"]
        .round(12)
    )
    leads = (
        np.sign(means["logistic"] - means["ecc"]).unstack().mul({k: direction(k) for k in MEASURES})
    )
    wins, losses = (int((sign * leads.sum(axis=1) > 0).sum()) for sign in (1, -1))
    tests = compare(
        study.results, [(key, "logistic", "ecc") for key in MEASURES], study.test_shares
    )
    (verdict,) = page.shown("#verdict")
    assert f"more measures on {wins} of {len(leads)} datasets, and ecc on {losses}" in verdict
    assert f"logistic on {(leads > 0).sum(axis=None)} ({(tests['low'] > 0).sum()} sig" in verdict
    assert ("logistic is better" in verdict) == (binomtest(wins, wins + losses).pvalue < 0.05)


def assert_is_limo_reports(page, report, output, selection):
    rebuild(report, output, selection, tables_only=True)
    expected = shown_rows(output / "tables/leaderboard.md")
    expected = [[re.sub(r"\\|\*\*", "", html.unescape(cell)) for cell in row] for row in expected]
    # Only the whole study's leaderboard says which results are reused.
    expected = [[x for x in row if x not in ("new", "reused", "partly reused")] for row in expected]
    assert page.rows("chosen_leaderboard") == expected
    assert page.shown("#findings table", "id") == ["table-chosen_leaderboard"]


@in_both
@on_the_field
def test_the_readers_own_leaderboard_is_that_of_limo_report(visit, field_report, tmp_path):
    page, study = visit(field_report, width=390), StudyFolder(FIELD)
    page.click("#rank-on summary")
    page.select("#rank-on [name=Domain]", "text")
    page.select("#rank-on [name=Use]", "held-out")
    for menu, box in (("by", "coverage"), ("among", "prior")):
        page.click("h1")
        page.click(f"#rank-{menu} summary")
        page.click(f"#rank-{menu} [value='{box}']")
    datasets = ["rcv1_s1", "yahoo_arts", "yahoo_science"]
    methods = [name for name in study.methods if name != "prior"]
    page.open(page.driver.current_url)
    assert_is_limo_reports(
        page,
        FIELD,
        tmp_path / "out",
        Selection(methods, [k for k in MEASURES if k != "coverage"], datasets),
    )
    assert f"--datasets {' '.join(datasets)} --measures" in page.shown("code")[0]
    (title,) = page.shown("#explore-leaderboard .title")
    assert title.startswith("Leaderboard on 3 datasets (text, held-out), by ")
    assert "among all methods but prior" in title
    assert page.run("return document.documentElement.scrollWidth") <= 390


@on_the_field
def test_the_leaderboard_keeps_its_sorted_column_when_the_datasets_change(visit, field_report):
    page = visit(field_report)
    page.click("#rank-on summary")
    page.select("#rank-on [name=Domain]", "biology")
    page.click("h1")
    page.click("#table-chosen_leaderboard th:nth-last-child(2) button")
    page.click("#rank-on summary")
    page.select("#rank-on [name=Domain]", "any")
    for _ in ("now", "from the link"):
        assert page.shown("#table-leaderboard [aria-sort]") == ["Fit, s"]
        assert page.one("#status").text == ""
        page.open(page.driver.current_url)


def test_the_findings_have_their_menus_beside_what_they_change(visit, full_report):
    page = visit(full_report)
    assert page.shown("#controls") == []
    page.select("#explore-answer [name=dataset]", "enron")
    assert " on enron is " in page.one("#explore-answer p").text
    page.go_to("results")
    assert page.one("#dataset").get_attribute("value") == "enron"


def test_that_leaderboard_leaves_out_what_limo_report_does(visit, tmp_path):
    report = write_mixed_study(tmp_path / "mixed")
    (report / "figures").mkdir()
    write_pages(report)
    page = visit(report, "#findings&on=birds&on=scene")
    assert_is_limo_reports(page, report, tmp_path / "out", Selection(datasets=["birds", "scene"]))


@in_both
def test_more_digits_on_demand(visit, full_report):
    page = visit(full_report, "#results")
    usual = page.rows("dataset_cal500")
    page.click("#digits")
    mean = means_of(full_report, "cal500", "ranking_loss")["limo"]
    assert re.fullmatch(rf"{mean:.6f} ± 0\.\d{{6}}", page.rows("dataset_cal500")[0][1])
    assert f"{mean:.6f}" in page.rows("head_to_head_datasets")[0]
    page.click("#digits")
    assert page.rows("dataset_cal500") == usual


def test_each_label_is_shown_against_its_frequency(visit, full_report):
    page = visit(full_report, "#labels&dataset=enron")
    page.select("#labels [name=labels]", "br")
    page.click("#digits")
    assert page.one("#head-to-head [name=method]").get_attribute("value") == "limo"
    counts = read_csv(full_report / "data/labels.csv").query("dataset == 'enron' & method == 'br'")
    table = page.download("[title='Download labels_enron_br.csv']", "labels_enron_br.csv")
    shown = pd.read_csv(
        io.BytesIO(table), keep_default_na=False, na_values=["n/a"], dtype={"Label": str}
    )
    assert [name.lstrip("'") for name in shown["Label"]] == LABEL_NAMES
    assert not shown["Label"].str.startswith("=").any()
    np.testing.assert_allclose(
        shown["Precision"], counts["correct"] / counts["predicted"], atol=1e-6
    )
    np.testing.assert_allclose(shown["Recall"], counts["correct"] / counts["positives"], atol=1e-6)
    stem = "label_precision_enron_br"
    assert page.download(f"[title='Download {stem}.pdf']", f"{stem}.pdf").startswith(b"%PDF")
    drawn = page.download(f"[download='{stem}.svg']", f"{stem}.svg")
    # The rarest label is never predicted, so it has no precision.
    assert len(ElementTree.fromstring(drawn).findall(".//{*}circle")) == len(LABEL_NAMES) - 1


@in_both
def test_labels_can_be_put_worst_first_and_the_link_keeps_that(visit, full_report):
    page = visit(full_report, "#labels")
    for _ in ("best", "worst"):
        page.click("#table-labels th:last-child button")
    page.open(page.driver.current_url)
    page.select("#dataset", "enron")
    scores = [float(row[-1]) for row in page.rows("labels")]
    assert scores == sorted(scores) and scores[0] < scores[-1]


def test_tuned_choices_follow_the_measure_and_the_dataset(visit, full_report):
    page = visit(full_report, "#tuning&dataset=medical&measure=coverage")
    made = read_csv(full_report / "data/tuning.csv").set_index(["dataset", "measure"]).sort_index()
    # Its steps were no choice.
    candidates = made.loc[("medical", "coverage"), "candidate"].str.removeprefix("unit_rows; ")
    expected = candidates.value_counts().to_dict()
    assert {row[1]: int(row[2]) for row in page.rows("tuned_choices")} == expected


def test_names_stay_text(visit, awkward_report):
    page = visit(awkward_report, "#ranks", 390)
    assert page.shown("#table-average_ranks thead th[data-method]") == AWKWARD
    assert sorted(row[0] for row in page.rows("order")) == sorted(AWKWARD)
    assert not page.all("i")


@in_both
def test_a_phone_shows_all_seven_methods(visit, full_report):
    page = visit(full_report, "#ranks", 390)
    script = "return arguments[0].getBoundingClientRect().right"
    assert page.run(script, page.one("#table-average_ranks thead th:last-child")) <= 390
    assert len(page.shown("#table-average_ranks thead th[data-method]")) == 7


@in_both
@on_the_field
def test_a_small_phone_shows_the_whole_name_of_every_measure(visit, field_report):
    page = visit(field_report, "#results", width=360)
    script = """const measure = document.getElementById("measure"), copy = measure.cloneNode(true);
        copy.style = "position: fixed; max-width: none";
        measure.after(copy);
        return [copy.offsetWidth, measure.offsetWidth, measure.getBoundingClientRect().right]"""
    needed, given, right = page.run(script)
    assert needed <= given and right <= 360
    assert len(page.shown("nav a")) == 6
    assert page.run("return document.documentElement.scrollWidth") <= 360


@in_both
def test_focus_never_lands_behind_the_pinned_column(visit, full_report):
    page = visit(full_report, "#table-datasets", 390)
    page.wait(lambda: page.all(".clipped > #table-datasets"))
    script = """arguments[0].focus();
        const box = arguments[0].getBoundingClientRect();
        return [box.left + 1, box.right - 1].every(
            (x) => arguments[0].contains(document.elementFromPoint(x, box.top + 5)))"""
    buttons = page.all("#table-datasets thead button")
    assert buttons
    # Firefox sends no focus events while its window is not the active one.
    page.driver.switch_to.window(page.driver.current_window_handle)
    for button in buttons + buttons[::-1]:
        page.wait(lambda button=button: page.run(script, button))


def test_without_scripts_every_table_is_visible(full_report, tmp_path):
    page = launched("chromium", tmp_path, scripts=False)
    try:
        page.driver.get((full_report / "report.html").as_uri())
        assert len(page.shown("#results .option table")) == 11 + 5
        assert not page.shown("#controls")
    finally:
        page.driver.quit()
