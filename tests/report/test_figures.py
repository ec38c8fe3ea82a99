from xml.etree import ElementTree

import matplotlib.style
import numpy as np
import pandas as pd
import pytest
from matplotlib.text import Text
from PIL import Image
from report.made_up_study import AWKWARD, BUILT_IN, write_study

from limo.analysis.ranks import dataset_ranks
from limo.report.blocks import plots_in
from limo.report.figures import ranks
from limo.report.figures.style import STYLE, method_looks
from limo.report.results.folder import StudyFolder
from limo.report.writing import build_chapters, write_figures, write_pages


@pytest.fixture
def style():
    with matplotlib.style.context(["default", STYLE]):
        yield


def test_every_captioned_figure_is_drawn_a_column_wide_and_shown(full_report):
    page = (full_report / "README.md").read_text(encoding="utf-8")
    chapters = build_chapters(StudyFolder(full_report))
    names = {plot.name for chapter in chapters for plot in plots_in(chapter.blocks)}
    assert {path.stem for path in full_report.glob("figures/[!.]*")} == names
    assert len(names) == 33
    assert all(ElementTree.parse(full_report / "figures" / f"{name}.svg") for name in names)
    for name in names:
        with Image.open(full_report / "figures" / f"{name}.png") as image:
            assert image.width == 1020
        assert b"/Type3" not in (full_report / "figures" / f"{name}.pdf").read_bytes()
        assert f"figures/{name}.png" in page


def test_a_method_keeps_its_look_and_shares_it_with_none():
    looks = method_looks([*AWKWARD, *BUILT_IN])
    assert looks["br"] == method_looks(["br"])["br"]
    assert len({look.color for look in looks.values()}) == len(looks)
    assert len({look.marker for look in looks.values()}) == len(looks)


def test_fourteen_methods_have_fourteen_colours_and_more_differ_in_their_markers():
    methods = ["br", *(f"method {number}" for number in range(30))]
    assert len({look.color for look in method_looks(methods[:14]).values()}) == 14
    assert len(set(method_looks(methods).values())) == len(methods)


def test_the_rank_figure_plots_the_ranks_under_plain_names(awkward_report, style):
    study = StudyFolder(awkward_report)
    figure = ranks.average_ranks(study.ranks, study.grouping, method_looks(study.methods))
    # Each panel has one line of markers for each method.
    plotted = [np.transpose([line.get_xdata() for line in axes.lines]) for axes in figure.axes]
    np.testing.assert_array_equal(np.concatenate(plotted).ravel(), study.ranks["average_rank"])
    assert [text.get_text() for text in figure.legends[0].get_texts()] == AWKWARD
    assert not any(text.get_parse_math() for text in figure.findobj(Text))


def test_the_diagram_joins_methods_closer_than_the_critical_difference(full_report, style):
    study = StudyFolder(full_report)
    by_dataset = dataset_ranks(study.summary, "coverage")
    figure = ranks.critical_difference_diagram(by_dataset, "coverage", method_looks(study.methods))
    bars = [line.get_xdata() for line in figure.axes[0].lines if line.get_marker() == "|"]
    # Demšar's table gives q = 2.949 for seven methods.
    gap = 2.949 * np.sqrt(7 * 8 / (6 * 5))
    average = by_dataset.mean()
    assert np.ptp(average) > gap
    for first in average:
        for second in average:
            joined = any(first in bar and second in bar for bar in bars)
            assert joined == (abs(first - second) < gap)


def test_the_diagram_has_a_ruler_and_shows_every_tied_method(style):
    tied = pd.DataFrame(2.5, index=["d", "e"], columns=list("abcd"))
    figure = ranks.critical_difference_diagram(tied, "coverage", method_looks(list("abcd")))
    diagram, ruler = figure.axes
    points = {tuple(line.get_xydata()[0]) for line in diagram.lines if len(line.get_xdata()) == 1}
    assert len(points) == 4
    assert {rank for rank, _ in points} == {2.5}
    # Demšar's table gives q = 2.569 for four methods.
    start, end = ruler.lines[0].get_xdata()
    assert end - start == pytest.approx(2.569 * np.sqrt(4 * 5 / (6 * 2)), abs=1e-3)
    assert ruler.get_xlim() == diagram.get_xlim()
    assert end < ruler.get_xlim()[1]


def test_the_controls_band_reaches_one_critical_difference_and_no_bar_joins_rivals(style):
    methods = list("abcd")
    by_dataset = pd.DataFrame([[1, 2, 3, 4]] * 14, columns=methods)
    figure = ranks.critical_difference_diagram(by_dataset, "coverage", method_looks(methods), "b")
    diagram, ruler = figure.axes
    # Demšar's table 5b gives q = 2.394 for four methods. The band stops at rank 1.
    gap = 2.394 * np.sqrt(4 * 5 / (6 * 14))
    (band,) = [line.get_xdata() for line in diagram.lines if line.get_linewidth() == 3]
    assert band == pytest.approx([1, 2 + gap], abs=1e-3)
    assert np.ptp(ruler.lines[0].get_xdata()) == pytest.approx(gap, abs=1e-3)
    assert not [line for line in diagram.lines if line.get_marker() == "|"]


def test_the_smallest_study_gives_the_same_bytes_twice(tmp_path):
    write_study(tmp_path, ["d"], ["only-tuned"], splits=1)
    runs = []
    for _ in range(2):
        write_figures(tmp_path)
        runs.append({path.name: path.read_bytes() for path in (tmp_path / "figures").iterdir()})
    assert runs[0] == runs[1]
    assert b"CreationDate" not in runs[0]["average_ranks.pdf"]


def test_a_method_with_no_value_at_all_leaves_a_report_that_says_so(tmp_path):
    def edit(results):
        return results.assign(value=results["value"].mask(results["method"] == "c-tuned"))

    write_study(tmp_path, ["d", "e"], ["a-tuned", "b-tuned", "c-tuned"], edit=edit)
    write_figures(tmp_path)
    write_pages(tmp_path)
    page = (tmp_path / "README.md").read_text(encoding="utf-8")
    assert "No method can be ranked" in page
    assert "every measure of c-tuned on d" in page
    assert "figures/average_ranks.png" in page
