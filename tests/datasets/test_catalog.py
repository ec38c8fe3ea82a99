import subprocess
import sys

import numpy as np
import pytest
from scipy import sparse

from limo.datasets import catalog, load
from limo.datasets.catalog import CATALOG, remote_file, river_yeast_path
from limo.datasets.catalog_loading import load_catalog
from limo.datasets.splits import authors_splits

# Labels per row, as the Mulan collection and mldr.datasets publish them.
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
    "flags": 3.392,
    "genbase": 1.252,
    "langlog": 1.180,
    "slashdot": 1.181,
    "stackex_chess": 2.411,
    "stackex_chemistry": 2.109,
    "stackex_cs": 2.556,
    "reutersk500": 1.462,
    "ohsumed": 1.663,
}


def load_mirrored(mirror, name, given):
    files = {file: mirror / name / file for file in CATALOG[name].files(given)}
    return load_catalog(name, files, given)


@pytest.mark.parametrize("name", CARDINALITY)
def test_each_dataset_has_its_known_size(mirror, name):
    entry = CATALOG[name]
    data, sizes = load_mirrored(mirror, name, given=False)
    assert data.X.shape == (entry.n_rows, entry.n_features) == (sum(sizes), len(data.feature_names))
    assert data.Y.shape == (entry.n_rows, entry.n_labels) == (sum(sizes), len(data.label_names))
    assert data.Y.sum(axis=1).mean() == pytest.approx(CARDINALITY[name], abs=1e-3)
    assert sparse.issparse(data.X) == (entry.domain == "text" or name == "corel5k")
    assert data.test_rows is None


@pytest.mark.filterwarnings("ignore:.*also training rows")
@pytest.mark.parametrize(
    ("name", "sizes"), [("bibtex", [4880, 2515]), ("delicious", [12920, 3185])]
)
def test_published_splits(mirror, name, sizes):
    data, found = load_mirrored(mirror, name, given=True)
    assert (found, data.test_rows.sum()) == (sizes, sizes[1])
    assert data.X.shape == (CATALOG[name].n_rows, CATALOG[name].n_features)


@pytest.mark.filterwarnings("ignore:.*also training rows")
def test_goemotions_is_text_with_named_labels(mirror):
    data, sizes = load_mirrored(mirror, "goemotions", given=True)
    assert sizes == [43410 + 5426, 5427]
    assert (data.X.shape, data.Y.shape) == ((54263, 0), (CATALOG["goemotions"].n_rows, 28))
    assert len(data.texts["text"]) == 54263
    assert [data.label_names[at] for at in data.Y[:3].argmax(axis=1)] == ["neutral"] * 2 + ["anger"]


def test_a_name_is_fetched_into_the_cache(mirror, tmp_path, monkeypatch):
    monkeypatch.setattr("pooch.os_cache", lambda name: tmp_path / name)
    assert load("emotions").X.shape == (593, 72)
    assert (tmp_path / "limo" / "emotions" / "emotions.arff").is_file()


def test_a_file_wins_over_a_name_and_a_name_takes_no_options(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(ValueError, match="`ignore` does not apply to a dataset of the catalog"):
        load("emotions", ignore="x")
    (tmp_path / "emotions").write_text("x,a,b\n0.5,1,0\n2.5,0,1\n")
    assert load("emotions", ["a", "b"]).X.tolist() == [[0.5], [2.5]]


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


def test_the_names_of_the_files_say_what_each_holds():
    enron, texts, arts = CATALOG["enron"], CATALOG["goemotions"], CATALOG["yahoo_arts"]
    assert enron.files(given=False) == ("enron.arff", "enron.xml")
    assert enron.files(given=True) == ("enron-train.arff", "enron-test.arff", "enron.xml")
    assert texts.parts == texts.train_test == ("train.tsv", "dev.tsv", "test.tsv")
    assert arts.parts == arts.train_test == ("arts.mat",)
    assert (enron.authors_splits, arts.authors_splits) == ("enron.mat", None)
    for entry in CATALOG.values():
        assert len(entry.parts) == 1 or entry.parts == entry.train_test
        assert len(entry.train_test) < 2 or "test" in entry.train_test[-1]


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
