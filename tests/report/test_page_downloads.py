"""What a reader takes from report.html: files, copies and prints."""

import base64
import io
import re
import shutil
import subprocess
import unicodedata
from importlib.resources import files

import numpy as np
import pandas as pd
import pytest
from report.test_latex import compile_tables, needs_pdflatex
from report.visits import in_both, means_of, on_the_field

from limo.report.blocks import tables_in
from limo.report.formats.latex import latex_table
from limo.report.results.folder import StudyFolder
from limo.report.sections.overview import overview
from limo.report.text.latex_names import latex_names
from limo.report.writing import write_pages


def latex_rows(latex):
    """The cells of a table in panels or in one float, with no commands."""
    plain = re.sub(r"\\(textbf|stacked|strut|ragged\w+|parbox\[.\]\{.*?\})|[{}]", "", latex)
    plain = plain.replace(r"$\pm$", "±").replace("$-$", "−").replace(r"\%", "%")
    panels = [
        [line.removesuffix(r" \\").split(" & ") for line in part.splitlines() if " & " in line]
        for part in plain.split(r"\toprule")[1:]
    ]
    return [
        [lines[0][0], *(cell for line in lines for cell in line[1:])]
        for lines in zip(*panels, strict=True)
    ]


@in_both
@pytest.mark.parametrize(
    ("table", "stem"),
    [
        ("measure_macro_f1", "measure_macro_f1"),
        ("leaderboard", "leaderboard"),
        ("order", "order_enron_macro_f1"),
    ],
)
def test_a_download_equals_the_visible_table(visit, full_report, table, stem):
    choices = "measure=macro_f1&dataset=enron&hide=br&hide=limo-inst&digits=more"
    page = visit(full_report, f"#table-{table}&{choices}")
    before = page.shown(f"#table-{table} tr", "innerText")
    for _ in range(2 * (table != "order")):
        page.click(f"#table-{table} th[data-better] button")
    visible = [row.split("\t") for row in page.shown(f"#table-{table} tr", "innerText")]
    visible = [["".join(cell.split()) for cell in row] for row in visible]
    assert table == "order" or page.shown(f"#table-{table} tr", "innerText") != before
    assert "br" not in np.ravel(visible) and "ml-knn" in np.ravel(visible)

    latex = page.download(f"[title='Download {stem}.tex']", f"{stem}.tex").decode()
    assert [["".join(cell.split()) for cell in row] for row in latex_rows(latex)] == visible
    assert rf"\label{{tab:{stem}}}" in latex and "2 of 7 methods hidden" in latex
    csv = page.download(f"[title='Download {stem}.csv']", f"{stem}.csv")
    saved = pd.read_csv(io.BytesIO(csv), dtype=str, keep_default_na=False)
    for spread in saved.filter(regex=" SD$"):
        saved[spread[:-3]] += ("±" + saved.pop(spread)).str.removesuffix("±")
    rows = [list(saved), *saved.to_numpy().tolist()]
    assert [["".join(cell.split()) for cell in row] for row in rows] == visible


@on_the_field
def test_the_fields_leaderboard_is_one_float(visit, field_report):
    saved = (
        visit(field_report)
        .download("[title='Download leaderboard.tex']", "leaderboard.tex")
        .decode()
    )
    study = StudyFolder(field_report)
    (table,) = (table for table in tables_in(overview(study, []).blocks))
    for latex in (saved, latex_table(table, latex_names(study))):
        assert latex.count(r"\begin{table*}") == 1 and len(latex_rows(latex)) > 20


@in_both
def test_figures_are_the_files_of_the_folder(visit, full_report):
    page = visit(full_report)
    got = page.download("[title='Download fit_time.pdf']", "fit_time.pdf")
    assert got == (full_report / "figures" / "fit_time.pdf").read_bytes()
    got = page.download("[download='fit_time.svg']", "fit_time.svg")
    assert got == (full_report / "figures" / "fit_time.svg").read_bytes()
    assert len(page.all(".table .take button")) == 4 * len(page.all("table")) > 0
    assert len(page.all("figure a[download]")) == len(page.all("figure")) > 0


@in_both
def test_compressed_figures_show_and_download_too(visit, awkward_report, tmp_path, monkeypatch):
    monkeypatch.setattr("limo.report.formats.html.MAX_PLAIN_FIGURE_BYTES", 0)
    write_pages(report := shutil.copytree(awkward_report, tmp_path / "copy"))
    assert b"base64," not in (report / "report.html").read_bytes()
    page = visit(report)
    page.wait(lambda: page.run("return [...document.images].every((one) => one.naturalWidth)"))
    got = page.download("[download='fit_time.svg']", "fit_time.svg")
    assert got == (report / "figures" / "fit_time.svg").read_bytes()


@in_both
def test_a_table_can_be_copied(visit, full_report):
    page = visit(full_report)
    page.click("[title='Copy leaderboard.tex']")
    page.wait(lambda: page.one("[title='Copy leaderboard.tex']").text == "Copied")
    page.run("document.body.prepend(document.createElement('textarea'))")
    control = "\ue009"
    page.one("textarea").send_keys(control, "v")
    pasted = page.one("textarea").get_property("value")
    assert pasted == page.download("[title='Download leaderboard.tex']", "leaderboard.tex").decode()


def test_a_long_table_continues_in_further_floats(visit, full_report):
    source = files("limo.report.formats").joinpath("templates/script/export.js").read_text()
    rows = [[{"text": f"row{number}"}] for number in range(81)]
    table = {"name": "long", "title": "Long", "note": "", "header": [{"text": "h"}], "rows": rows}
    script = f"const data = {{latex: {{commands: {{}}}}}}; {source}; return latexOf(arguments[0])"
    latex = visit(full_report).run(script, table | {"footer": [[{"text": "total"}]]})
    assert re.findall(r"row\d+|total", latex) == [*(row[0]["text"] for row in rows), "total"]
    assert [latex.count(text) for text in (r"\toprule", "(continued)", r"\label")] == [3, 2, 1]


@needs_pdflatex
@pytest.mark.parametrize("report", ["awkward_report", "full_report"])
def test_the_pages_latex_compiles(visit, request, report, tmp_path, full_report):
    page = visit(request.getfixturevalue(report), "#findings&by=coverage")
    (tables := tmp_path / "saved" / "tables").mkdir(parents=True)
    script = """window.saved = [];
        navigator.clipboard.writeText = async (text) => saved.push(text);
        document.querySelectorAll(".table [title^=Copy][title$='.tex']").forEach((x) => x.click());
        return saved"""
    for latex in page.run(script):
        (tables / f"{re.search(r'label.tab:([a-z0-9_]+)', latex)[1]}.tex").write_text(latex)
    assert len(list(tables.iterdir())) == len(page.all("table"))
    compile_tables(tmp_path / "saved", tmp_path, are_divided=False)


@in_both
@pytest.mark.skipif(not shutil.which("pdftotext"), reason="pdftotext is not on PATH")
def test_printing_keeps_every_table(visit, full_report):
    page = visit(full_report, "#ranks")
    titles = page.run("return [...document.querySelectorAll('.scroll')].map((x) => x.ariaLabel)")
    pdf = base64.b64decode(page.driver.print_page())
    printed = subprocess.run(["pdftotext", "-raw", "-", "-"], input=pdf, capture_output=True).stdout
    text = "".join(unicodedata.normalize("NFKC", printed.decode()).split())
    assert len(titles) > 60
    assert [title for title in titles if "".join(title.split()) not in text] == []
    # From the last column of a table that is hidden on screen, and from within a fold.
    assert f"{means_of(full_report, 'bibtex', 'micro_auc')['limo-tuned']:.3f}" in text
    assert "Semicolonsseparatetherows" in text
    assert "Download" not in text


def test_an_exact_half_is_rounded_as_python_rounds_it(visit, full_report):
    source = files("limo.report.formats").joinpath("templates/script/elements.js").read_text()
    cases = [(9.125, 2), (9.375, 2), (2.675, 2), (2.5, 0), (3.5, 0), (0.0125, 3), (-0.625, 2)]
    script = f"{source}; return arguments[0].map((one) => fixed(...one))"
    shown = visit(full_report).run(script, cases)
    assert shown == [f"{value:.{decimals}f}".replace("-", "−") for value, decimals in cases]
