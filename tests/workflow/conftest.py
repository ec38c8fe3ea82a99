import shutil

import pytest
from studies import OWN_MODEL, run, write_study

METHODS = ["limo", {"name": "mine", "estimator": "own.py:LeastSquares"}]


@pytest.fixture(scope="session")
def finished(tmp_path_factory):
    """An undisturbed run as far as the ranks, on two cores, in a folder with spaces."""
    folder = tmp_path_factory.mktemp("finished") / "a study's folder"
    config = write_study(folder, methods=METHODS)
    (folder / "own.py").write_text(OWN_MODEL)
    run(config, "rank", "--cores", "2")
    return folder


@pytest.fixture
def copy(finished, tmp_path):
    """That run, moved elsewhere, for a test to disturb."""
    return shutil.copytree(finished, tmp_path / "moved here")


@pytest.fixture
def fresh(finished, tmp_path):
    """The same study, not yet run."""
    unwanted = shutil.ignore_patterns("results", "reports", ".snakemake")
    return shutil.copytree(finished, tmp_path / "not yet run", ignore=unwanted)
