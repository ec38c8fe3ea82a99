"""What the tests of report.html share."""

import pytest

from limo._csv import read_csv

in_both = pytest.mark.parametrize("browser", ["chromium", "firefox"], indirect=True)
# In one process, so that its page is built once.
on_the_field = pytest.mark.xdist_group("field page")


def launched(name, folder, **options):
    browsers = pytest.importorskip("report.browsers", reason="selenium is not installed")
    if not browsers.find(name):
        pytest.skip(f"{name} or its driver is not on PATH")
    return browsers.launch(name, folder, **options)


def means_of(report, dataset, measure):
    summary = read_csv(report / "summary.csv").set_index(["dataset", "measure", "method"])
    return summary["mean"].sort_index()[dataset, measure]
