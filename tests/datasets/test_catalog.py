import subprocess
import sys

import numpy as np
import pytest
from scipy import sparse

from limo.datasets import catalog, load
from limo.datasets.catalog import CATALOG, remote_file, river_yeast_path
from limo.datasets.loading import load_parts
from limo.datasets.splits import authors_splits

# Labels a row, as the Mulan collection publishes them.
CARDINALITY = {
    "cal500": 26.044,
    "enron": 3.378,
    "medical": 1.245,
    "corel5k": 3.522,
    "bibtex": 2.402,
    "emotions": 1.869,
    "yeast": 4.237,
    "scene": 1.074,
    "birds": 1.014,
    "tmc2007": 2.158,
    "delicious": 19.020,
}


@pytest.mark.parametrize("name", CATALOG)
def test_each_dataset_has_its_known_size(mirror, name):
    entry = CATALOG[name]
    data, sizes = load_parts([mirror / name / part for part in entry.parts])
    assert data.X.shape == (entry.n_rows, entry.n_features) == (sum(sizes), len(data.feature_names))
    assert data.Y.shape == (entry.n_rows, entry.n_labels) == (sum(sizes), len(data.label_names))
    assert data.Y.sum(axis=1).mean() == pytest.approx(CARDINALITY[name], abs=1e-3)
    assert sparse.issparse(data.X) == (entry.domain == "text" or name == "corel5k")


@pytest.mark.parametrize("name", ["cal500", "enron", "emotions"])
def test_the_authors_files_equal_mulans(mirror, name):
    entry, folder = CATALOG[name], mirror / name
    theirs, mulans = load(folder / entry.authors_splits), load(folder / entry.parts[0])
    assert abs(theirs.X - mulans.X).max() == 0
    assert np.array_equal(theirs.Y, mulans.Y)
    masks = authors_splits(folder / entry.authors_splits, entry.n_rows, 10, 0.3)
    assert masks.sum(axis=1).tolist() == [round(0.3 * entry.n_rows)] * 10


def test_rivers_yeast_equals_mulans(mirror):
    rivers, mulans = load(river_yeast_path(), "Class*"), load(mirror / "yeast" / "yeast.arff")
    assert np.array_equal(rivers.X, mulans.X)
    assert np.array_equal(rivers.Y, mulans.Y)
    assert (rivers.feature_names, rivers.label_names) == (mulans.feature_names, mulans.label_names)


def test_every_named_file_is_pinned():
    for name, entry in CATALOG.items():
        files = [*entry.parts, entry.labels, entry.authors_splits, *(entry.train_test or ())]
        for file in filter(None, files):
            remote = remote_file(name, file)
            assert len(remote.sha256) == 64
            assert remote.url.startswith("https://")
            assert remote.url.endswith(file)


def test_a_misspelt_dataset_gets_the_nearest_name():
    with pytest.raises(ValueError, match="did you mean 'enron'"):
        remote_file("enronn", "enron.arff")


def test_absent_river_says_how_to_get_it(monkeypatch):
    monkeypatch.setattr(catalog, "find_spec", lambda name: None)
    with pytest.raises(FileNotFoundError, match="pip install river"):
        river_yeast_path()


def test_what_the_snakefile_imports_is_light():
    code = (
        "import sys, limo.datasets.companions, limo.datasets.catalog as c; c.river_yeast_path();"
        "print(*{'numpy', 'scipy', 'pandas', 'pooch', 'river'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""
