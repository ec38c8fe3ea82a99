import shutil

import numpy as np
import pytest
from report.made_up_study import AWKWARD, BUILT_IN, SECTIONS, write_study
from report.visits import launched

from limo.report.writing import write_figures, write_pages, write_tables
from limo.study.paths import shipped_report


def _reported(folder):
    for step in (write_tables, write_figures, write_pages):
        step(folder)
    return folder


@pytest.fixture(scope="session")
def full_report(tmp_path_factory):
    """Every section, on five datasets."""
    datasets = ["cal500", "enron", "medical", "corel5k", "bibtex"]
    methods = [*BUILT_IN[:6], "limo-tuned"]
    return _reported(write_study(tmp_path_factory.mktemp("full"), datasets, methods, 4, SECTIONS))


@pytest.fixture(scope="session")
def awkward_report(tmp_path_factory):
    """Names made of markup, and a missing ranking loss for `$x$` on the dataset `=1+1`."""

    def edit(results):
        lost = (results[["dataset", "method", "measure"]] == ["=1+1", "$x$", "ranking_loss"]).all(
            axis=1
        )
        kept = results["measure"].isin(["ranking_loss", "coverage", "macro_f1"])
        return results.assign(value=np.where(lost, np.nan, results["value"]))[kept]

    folder = tmp_path_factory.mktemp("awkward")
    return _reported(write_study(folder, AWKWARD[:4], AWKWARD, edit=edit))


@pytest.fixture(scope="session")
def field_report(tmp_path_factory):
    """The page of the published field study, without its figures."""
    folder = shutil.copytree(shipped_report("field"), tmp_path_factory.mktemp("field") / "field")
    (folder / "figures").mkdir()
    (folder / "README.md").unlink()
    write_pages(folder)
    return folder


@pytest.fixture(scope="module")
def running():
    pages = {}
    yield pages
    for page in pages.values():
        page.driver.quit()


@pytest.fixture
def browser(request, running, tmp_path_factory):
    """Chromium, unless the test asks for both. A test of the script's sums needs only one."""
    name = getattr(request, "param", "chromium")
    if name not in running:
        running[name] = launched(name, tmp_path_factory.mktemp("downloads"))
    return running[name]


@pytest.fixture
def visit(browser, tmp_path):
    def open_page(report, address="", width=1280):
        shutil.copy(report / "report.html", tmp_path)
        browser.resize(width)
        browser.open((tmp_path / "report.html").as_uri() + address)
        return browser

    browser.errors.clear()
    yield open_page
    assert browser.errors == []
    assert browser.run("return performance.getEntriesByType('resource').length") == 0
