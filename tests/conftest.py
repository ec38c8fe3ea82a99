import gc
import os
from pathlib import Path

import pytest
from hypothesis import settings

# Tests run side by side, and BLAS threads would only wait for each other.
os.environ.setdefault("OMP_NUM_THREADS", "1")
# Imports, Numba and Matplotlib make many objects and little garbage.
gc.set_threshold(50_000)

# A test with the real datasets, a browser or a drawn report belongs to `make test-slow`.
SLOW_FIXTURES = {"mirror", "browser", "full_report", "awkward_report"}

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def mirror():
    """The folder of real datasets, laid out as <dataset>/<file>."""
    folder = os.environ.get("LIMO_MIRROR")
    if not folder or not Path(folder).is_dir():
        pytest.skip("needs the real datasets: set LIMO_MIRROR to a folder that holds them")
    return Path(folder).resolve()


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if SLOW_FIXTURES & set(item.fixturenames):
            item.add_marker(pytest.mark.slow)
        # One worker runs all tests that share a drawn report, so that it is drawn once.
        if {"full_report", "awkward_report"} & set(item.fixturenames):
            item.add_marker(pytest.mark.xdist_group("report"))
