import doctest
import re
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import limo
from limo._csv import read_csv, write_csv
from limo.cli import main

CHECKOUT = Path(__file__).parents[1]
MODULES = [limo, limo.measures, limo.thresholds, limo.datasets]
PUBLIC = {
    name: member
    for module in MODULES
    for name in module.__all__
    if callable(member := getattr(module, name))
} | {"LIMO.for_measure": limo.LIMO.for_measure}


def test_import_and_help_load_no_heavy_library():
    code = (
        "import contextlib, sys, limo, limo.cli\n"
        "with contextlib.suppress(SystemExit): limo.cli.main(['--help'])\n"
        "print('loaded', {'snakemake', 'matplotlib', 'seaborn', 'sklearn'} & set(sys.modules))"
    )
    printed = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert "evaluate" in printed and printed.endswith("loaded set()\n")


def test_a_package_loads_none_of_its_modules_until_a_name_is_used():
    # A job's hash covers the modules that it loads, so each extra one causes needless reruns.
    names = sorted(module.__name__ for module in MODULES)
    code = f"import sys, {', '.join(names)}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert sorted(name for name in loaded if name.partition(".")[0] == "limo") == names


@pytest.mark.parametrize("name", PUBLIC)
def test_every_public_class_and_function_has_an_example_that_runs(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    # With no names given, an example must import all that it uses.
    example = doctest.DocTestParser().get_doctest(PUBLIC[name].__doc__, {}, name, None, 0)
    failed, attempted = doctest.DocTestRunner().run(example)
    assert attempted and not failed


def test_the_first_example_of_the_guide_runs():
    page = (CHECKOUT / "docs/guide/start.md").read_text()
    (example,), names = re.findall(r"```python\n(.*?)```", page, re.S), {}
    exec(example, names)
    assert list(names["values"]) == list(limo.measures.MEASURES)


def test_links_in_the_docs_lead_somewhere():
    for pattern in ("*.md", "config/*.md", "docs/*.md", "docs/*/*.md"):
        for page in CHECKOUT.glob(pattern):
            for target in re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text()):
                assert (page.parent / target).exists(), f"{page.name}: {target}"


def test_names_stay_text_in_csv(tmp_path):
    names = ["=1+1", "'=1", "-x", "NA", "001", 'a,"b"', "'plain"]
    write_csv(tmp_path / "t.csv", pd.DataFrame({"method": names, "value": -0.1}))
    assert (tmp_path / "t.csv").read_text().splitlines()[1] == "'=1+1,-0.1"
    assert read_csv(tmp_path / "t.csv").method.tolist() == names


def test_init_overwrites_nothing_and_run_names_a_missing_config(tmp_path, capsys):
    (tmp_path / "study.yaml").write_text("mine")
    assert main(["init", str(tmp_path)]) == 2
    assert main(["run", str(tmp_path / "absent.yaml")]) == 2
    assert (tmp_path / "study.yaml").read_text() == "mine"
    errors = capsys.readouterr().err
    assert "already exists" in errors and "absent.yaml: No such file" in errors
