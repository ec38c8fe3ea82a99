import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def mirror():
    """The folder of real datasets, laid out as <dataset>/<file>."""
    folder = os.environ.get("LIMO_MIRROR")
    if not folder or not Path(folder).is_dir():
        pytest.skip("needs the real datasets: set LIMO_MIRROR to a folder that holds them")
    return Path(folder).resolve()
