"""The catalog's datasets, read from their files."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from scipy import sparse

from limo.datasets.catalog import CATALOG
from limo.datasets.dataset import Dataset
from limo.datasets.loading import checked_split, load_parts, with_test_rows
from limo.datasets.readers.text import read_text


def _load_tagged_texts(parts: list[Path], names_file: Path) -> tuple[Dataset, list[int]]:
    """Rows of a text, label numbers and an identifier, with one label name a line elsewhere."""
    dataset, sizes = load_parts(
        parts, "1", is_pair=False, header=False, text="0", ignore="2", tag_separator=","
    )
    names = read_text(names_file, "utf-8", []).split()
    label_names = [names[int(number)] for number in dataset.label_names]
    return replace(dataset, label_names=label_names, texts={"text": dataset.texts["0"]}), sizes


def load_catalog(name: str, files: Mapping[str, Path], given: bool) -> tuple[Dataset, list[int]]:
    """Read a dataset from `files`, which has a path for each of `CatalogEntry.files(given)`.

    With `given`, the sizes are those of the training and the test part; else, of each file.
    """
    entry = CATALOG[name]
    parts = [Path(files[file]) for file in entry.data_files(given)]
    labels = Path(files[entry.labels]) if entry.labels else None
    if entry.has_text and labels:
        dataset, sizes = _load_tagged_texts(parts, labels)
    else:
        named = labels or entry.label_columns
        dataset, sizes = load_parts(parts, named, is_pair=False, ignore=entry.ignore, keep="*")
    if entry.mostly_zero:
        dataset = replace(dataset, X=sparse.csr_array(dataset.X))
    if not given:
        return dataset, sizes
    n_train = sum(sizes[:-1])
    return checked_split(dataset, n_train, parts[-1]), [n_train, sizes[-1]]


def fetch_and_load(name: str) -> Dataset:
    """Read a dataset, first fetching its files into the user's cache folder."""
    import pooch

    from limo.datasets.download import fetch

    entry, cache = CATALOG[name], pooch.os_cache("limo")
    files = {file: fetch(name, file, cache) for file in entry.files(given=False)}
    dataset, sizes = load_catalog(name, files, given=False)
    return with_test_rows(dataset, sum(sizes[:-1])) if entry.parts == entry.train_test else dataset
