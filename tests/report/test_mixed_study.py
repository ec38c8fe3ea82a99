"""Chosen measures, display names, outside methods and validation values."""

import matplotlib.style
import numpy as np
import pytest
from report.made_up_study import BUILT_IN, edit_provenance, write_mixed_study, write_study

from limo._csv import read_csv
from limo.report.blocks import Document, plots_in, tables_in
from limo.report.figures.sensitivity import scale_for
from limo.report.figures.style import STYLE, looks_of, method_looks
from limo.report.formats.markdown import markdown_page
from limo.report.results.folder import StudyFolder
from limo.report.writing import build_chapters, write_tables


class Report:
    def __init__(self, folder):
        self.study = StudyFolder(folder)
        self.chapters = build_chapters(self.study)
        blocks = [block for chapter in self.chapters for block in chapter.blocks]
        self.tables = {table.name: table for table in tables_in(blocks)}
        self.plots = {plot.name: plot for plot in plots_in(blocks)}
        shown = [chapter for chapter in self.chapters if chapter.title != "Provenance"]
        self.text = markdown_page(Document("", "", "", shown), self.plots)

    def draw(self, name):
        with matplotlib.style.context(["default", STYLE]):
            return self.plots[name].draw()


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    return Report(write_mixed_study(tmp_path_factory.mktemp("mixed")))


def test_measures_keep_the_studys_order_and_an_own_one_its_direction(mixed):
    rows = mixed.tables["dataset_enron"].rows
    expected = ["macro-F1 ↑", "cost & <b> ↓", "ranking loss ↓", "instance-F1 ↑"]
    assert [row[0].text for row in rows] == expected
    costs = rows[1][1:]
    assert min(costs, key=lambda cell: cell.value).bold
    assert not any(word in mixed.text for word in ("LIMO", "margin", "theory"))


def test_display_names_are_shown_and_names_stay_in_files_and_colours(mixed):
    assert (
        mixed.tables["dataset_enron"].title
        == "Results on Enron mail, with each method's own thresholds"
    )
    assert mixed.tables["measure_my_cost"].header[3:] == ["B_R 100%", "forest", "Mine"]
    assert "mine-tuned" not in mixed.text
    assert "tuning_mine_tuned" in mixed.tables
    assert looks_of(mixed.study)["B_R 100%"] == method_looks(["br"])["br"]


def test_a_method_without_predictions_is_left_out_with_the_reason(mixed):
    table = mixed.tables["measure_macro_f1"]
    assert "ext" not in table.header
    assert sum(cell.value for cell in table.footer[0][1:]) == pytest.approx(1 + 2 + 3 + 4)
    assert "ext is left out of macro-F1, as neither predictions nor training" in table.note
    assert "no training scores were given" in mixed.tables["shared_measure_macro_f1"].note
    assert mixed.tables["average_ranks"].rows[0][1].text == "–"
    assert "and the 2 measures that every method has" in mixed.tables["leaderboard"].note
    assert "Missing" not in mixed.text
    assert mixed.tables["fit_seconds"].header[1:] == ["B_R 100%", "forest", "Mine"]
    assert sum(len(line.get_xdata()) for line in mixed.draw("fit_time").axes[0].lines) == 3


def test_doubtful_threshold_scores_are_warned_of_at_the_top(mixed):
    findings = " ".join(finding.text for finding, _ in mixed.chapters[0].blocks[4].items)
    assert "The thresholds of forest are fitted on training scores" in findings
    assert "The training scores of given look memorised" in findings
    assert "out-of-bag): Mine." in mixed.text
    assert "for each label for macro-F1; one global threshold for instance-F1" in mixed.text


def test_the_cap_from_rows_with_no_label_is_stated(mixed, tmp_path):
    assert "0/0 counts as 0" in mixed.text
    assert "cannot exceed about 0.54 on birds." in mixed.tables["measure_instance_f1"].note
    edit_provenance(
        write_mixed_study(tmp_path, ["birds"], ["ranking_loss", "instance_f1"]), zero_division=1
    )
    text = Report(tmp_path).text
    assert "0/0 counts as 1" in text
    assert "predicting nothing already gives about 0.46 on birds" in text
    assert "cannot exceed" not in text


def test_each_tuned_parameter_is_plotted_against_each_measure(mixed):
    caption = mixed.plots["sensitivity_mine_tuned_preprocessing"].caption
    assert "the other parameters are at their best" in caption
    assert "1 is scale; 2 is scale + unit_rows" in caption
    panels = mixed.draw("sensitivity_mine_tuned_c").axes
    assert [(axes.get_xscale(), len(axes.lines)) for axes in panels] == [("log", 3)] * 4
    for axes, sign in zip(panels, (1, -1, -1, 1), strict=True):
        settings, gaps = axes.lines[0].get_data()
        assert list(settings) == [0.01, 0.1, 1, 10, 100]
        assert np.max(sign * gaps) == 0
        assert sign * gaps[0] < -0.04


@pytest.mark.parametrize(
    ("settings", "positions", "log"),
    [([5, 10, 15], [5, 10, 15], False), ([0, 0.1, 10], [0, 1, 2], False), ([1, 30], [1, 30], True)],
)
def test_the_axis_suits_the_settings(settings, positions, log):
    scale = scale_for(settings, 3)
    assert (scale.positions, scale.log) == (positions, log)


@pytest.mark.parametrize(("measure", "n_claims"), [("coverage", 1), ("hamming_loss", 0)])
def test_the_papers_sections_follow_one_measure_and_go_by_name(tmp_path, measure, n_claims):
    def edit(results):
        return results[results["measure"] == measure]

    write_study(tmp_path, ["enron"], BUILT_IN[:3], sections=["fidelity"], edit=edit)
    edit_provenance(tmp_path, labels={"methods": {"limo-label": "L"}, "datasets": {"enron": "E"}})
    for name in ("calibrated", "families"):
        path = tmp_path / "data" / f"{name}.csv"
        edit(read_csv(path)).to_csv(path, index=False)
    write_tables(tmp_path)
    report, claims = Report(tmp_path), read_csv(tmp_path / "claims.csv")
    assert claims[["dataset", "method"]].to_numpy().tolist() == [["enron", "limo-label"]] * n_claims
    assert ("L over limo-inst" in report.text) == ("fidelity_enron" in report.tables) == n_claims
    panels = [report.draw(name).axes for name in report.plots if name == "margin_shares_test"]
    assert list(map(len, panels)) == [1] * n_claims
