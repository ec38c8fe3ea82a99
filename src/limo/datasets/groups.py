"""A column whose values say which rows belong together, such as a patient's number."""

from dataclasses import replace
from itertools import compress
from pathlib import Path

import numpy as np

from limo._arrays import Indices
from limo._names import unknown_name
from limo.datasets.copies import distinct_numbers
from limo.datasets.dataset import Dataset, with_texts
from limo.datasets.readers.selection import matches, plain_spelling


def without_groups(dataset: Dataset, column: str, path: Path) -> tuple[Dataset, Indices]:
    """The dataset without `column`, and each row's group."""
    if own := [name for name in dataset.texts if matches(name, column)]:
        texts = {name: cells for name, cells in dataset.texts.items() if name not in own}
        cells = [list(map(plain_spelling, dataset.texts[name])) for name in own]
        if any("" in values for values in cells):
            raise ValueError(f"{path}: a row has no value in {own[0]!r}, which gives its group")
        return replace(dataset, texts=texts), distinct_numbers(with_texts(dataset.X[:, :0], cells))
    is_own = np.array([matches(name.partition("=")[0], column) for name in dataset.feature_names])
    if not is_own.any():
        cause = unknown_name("column", column, dataset.feature_names)
        raise ValueError(f"{path}: `groups` names an {cause}")
    names = list(compress(dataset.feature_names, ~is_own))
    groups = distinct_numbers(dataset.X[:, is_own])
    return replace(dataset, X=dataset.X[:, ~is_own], feature_names=names), groups
