import re
import shutil
import subprocess

import pytest
from report.made_up_study import OWN_MEASURE, edit_provenance, write_mixed_study, write_study

from limo.measures.records import Measure, declare
from limo.report.rebuild import rebuild
from limo.report.results.folder import StudyFolder
from limo.report.text.latex import _COMMANDS, escape
from limo.report.text.paragraph import paragraph_and_bibtex
from limo.report.writing import write_tables
from limo.study.config.study import parse_config
from limo.study.reuse.recipes import method_recipe
from limo.training.entry import is_builtin

needs_pdflatex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not on PATH")


def compile_tables(report, folder, options="", *, are_divided=True):
    """Set every table in a minimal article, and fail if one is too wide or too tall.

    The page divides a table only by its number of rows. So it needs graphicx to fit the line, and
    one with wrapped cells may be too tall.
    """
    packages = "booktabs" if are_divided else "booktabs,graphicx"
    shutil.copytree(report / "tables", folder / "inputs")
    tables = [rf"\input{{inputs/{path.stem}}}\clearpage" for path in folder.glob("inputs/*.tex")]
    lines = [rf"\documentclass[{options}]{{article}}", rf"\usepackage{{{packages}}}"]
    lines += [r"\begin{document}", *sorted(tables), r"\end{document}"]
    (folder / "main.tex").write_text("\n".join(lines))
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "main.tex"]
    run = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    assert run.returncode == 0, run.stdout[-2000:]
    log = (folder / "main.log").read_text(errors="replace")
    assert not re.findall(r"(?:Overfull|Missing character).*", log)
    assert not (are_divided and "Float too large" in log)


@needs_pdflatex
@pytest.mark.parametrize("options", ["", "12pt", "twocolumn"])
def test_every_table_fits_the_page(full_report, tmp_path, options):
    compile_tables(full_report, tmp_path, options)


@needs_pdflatex
def test_names_made_of_markup_compile(awkward_report, tmp_path):
    compile_tables(awkward_report, tmp_path)


@needs_pdflatex
def test_marked_and_transposed_tables_compile(tmp_path):
    layout = {"mark": True, "transpose": True, "digits": 5}
    rebuild(write_mixed_study(tmp_path / "study"), tmp_path / "out", None, layout, tables_only=True)
    compile_tables(tmp_path / "out", tmp_path)
    rows = (tmp_path / "inputs" / "measure_macro_f1.tex").read_text().split(r"\bottomrule")[0]
    assert r"\,$\circ$" in rows
    assert r"B\_R 100\%" in rows


@needs_pdflatex
def test_eleven_datasets_and_seven_methods_fit_with_long_names(tmp_path):
    datasets = [f"a rather long name for dataset number {n}" for n in range(9)]
    datasets += ["W" * 50, "données 数据 λ"]
    methods = ["limo", "limo-label", "limo-inst", "br-logistic-nystroem-standardised-tuned"]
    methods += ["ClassifierChainOfGradientBoostedTrees", "my_method_with_underscores", "m" * 40]
    write_tables(write_study(tmp_path / "study", datasets, methods))
    compile_tables(tmp_path / "study", tmp_path)
    # A table that is split over several floats must lose no cell.
    for name, cells in (("measure_coverage", 11 * 7), ("families_micro_f1", 11 * 3 * 3)):
        source = (tmp_path / "inputs" / f"{name}.tex").read_text()
        assert len(re.findall(r"\$\\pm\$\d", source)) == cells


@needs_pdflatex
def test_every_known_sign_and_the_whole_greek_alphabet_compile(tmp_path):
    greek = [chr(code) for code in [*range(0x391, 0x3AA), *range(0x3B1, 0x3CA)] if code != 0x3A2]
    text = escape(" ".join([*_COMMANDS, *greek, "ά", "Łódź", "Erdős"]))
    assert "U+" not in text
    (tmp_path / "study" / "tables").mkdir(parents=True)
    (tmp_path / "study" / "tables" / "signs.tex").write_text(rf"\raggedright {text}")
    compile_tables(tmp_path / "study", tmp_path)


@needs_pdflatex
def test_the_paragraph_compiles_and_cites_only_the_entries_given(full_report, tmp_path):
    paragraph, bibtex = paragraph_and_bibtex(StudyFolder(full_report))
    (tmp_path / "references.bib").write_text(bibtex + "\n")
    ending = r"\bibliographystyle{plain}\bibliography{references}\end{document}"
    start = r"\documentclass{article}\begin{document}"
    (tmp_path / "main.tex").write_text("\n".join([start, paragraph, ending]))
    latex = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "main"]
    for command in (latex, ["bibtex", "main"], latex, latex):
        subprocess.run(command, cwd=tmp_path, capture_output=True, check=True)
    assert "undefined" not in (tmp_path / "main.log").read_text(errors="replace")
    assert "Warning" not in (tmp_path / "main.blg").read_text()
    assert "A Unified View of Multi-Label Performance Measures" in bibtex


MATHS = r"M$_{\lambda=0}$"
LABELLED = {
    "datasets": [{"name": "enron", "latex_label": r"\textsc{Enron}"}],
    "methods": [
        {"name": "mine", "base": "br", "latex_label": MATHS},
        {"name": "mine $2", "base": "mine"},
        {"name": "mine-3", "base": "mine", "latex_label": r"[3]~\cite{theirs}"},
    ],
    "measures": [
        {"function": "own.py:my_cost", "input": "scores", "higher_is_better": False}
        | {"label": "cost & <b>", "latex_label": r"$\ell_1$"}
    ],
}


@needs_pdflatex
def test_a_latex_label_is_set_in_latex_alone_and_only_for_its_own_name(tmp_path):
    declare(Measure(**OWN_MEASURE))
    folder, config = tmp_path / "study", parse_config(LABELLED)
    methods = [method.name for method in config.methods]
    write_study(folder, ["enron", "scene"], methods, measures=["my_cost"])
    edit_provenance(folder, config=config.model_dump(exclude_defaults=True), measures=[OWN_MEASURE])
    write_tables(folder)
    compile_tables(folder, tmp_path)
    table = (folder / "tables/ablation_mine.tex").read_text()
    assert f"Ablation: {{{MATHS}}} and its variants" in table
    assert r"{\textsc{Enron}} & mine \$2 &" in table
    assert r"{$\ell_1$} $\downarrow$" in table
    assert r"\caption{{$\ell_1$}" in (folder / "tables/measure_my_cost.tex").read_text()
    for path in folder.glob("tables/*"):
        assert path.suffix == ".tex" or "lambda=0" not in path.read_text()
    paragraph, _ = paragraph_and_bibtex(StudyFolder(folder))
    assert f"3 methods: {{{MATHS}}}" in paragraph


def test_a_latex_label_changes_no_recipe():
    config = parse_config({"methods": [{"name": "br", "latex_label": MATHS}]})
    plain = parse_config({"methods": ["br"]})
    assert is_builtin(config.methods[0])
    assert method_recipe(config.methods[0], config) == method_recipe(plain.methods[0], plain)


@pytest.mark.parametrize("label", ["$x", "a{", "}{", "50%", "a & b", "a\\", "$\beta$", " "])
def test_a_latex_label_that_would_break_the_tables_is_refused(label):
    with pytest.raises(ValueError, match="latex_label"):
        parse_config({"methods": [{"name": "br", "latex_label": label}]})


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("a_b & <i>50%", r"a\_b \& \textless{}i\textgreater{}50\%"),
        ("$x$|\\y", r"\$x\$\textbar{}\textbackslash{}y"),
        ("[a]--b", "{[}a{]}-{-}b"),
        ("Δ-model α≤β² Ω₁", r"$\Delta$-model $\alpha$$\leq$$\beta$$^{2}$ $\Omega$$_{1}$"),
        ("é 数", r"\'{e} {[}U+6570{]}"),
    ],
)
def test_names_are_escaped(name, expected):
    assert escape(name) == expected
