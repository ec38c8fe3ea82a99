"""A training part and a test part, and the rows that they share."""

import warnings
from dataclasses import replace
from pathlib import Path

import numpy as np

from limo.datasets.copies import distinct_numbers
from limo.datasets.dataset import Dataset, with_texts


def with_test_rows(dataset: Dataset, n_train: int) -> Dataset:
    """The dataset, with the rows after the first `n_train` marked as its test part."""
    return replace(dataset, test_rows=np.arange(len(dataset.Y)) >= n_train)


def checked_split(dataset: Dataset, n_train: int, test_path: Path) -> Dataset:
    """Mark the test rows, warn of those that are training rows too, and refuse two equal parts."""
    features = distinct_numbers(with_texts(dataset.X, list(dataset.texts.values())))
    rows = list(zip(features.tolist(), distinct_numbers(dataset.Y).tolist(), strict=True))
    train, test = rows[:n_train], rows[n_train:]
    if sorted(train) == sorted(test):
        raise ValueError(
            f"{test_path}: the test part has the same rows as the training part, "
            "so a model would be tested on its training rows"
        )
    if shared := sum(map(set(train).__contains__, test)):
        count = f"{shared:,} of {len(test):,} (the same features and labels)"
        note = f"test rows that are also training rows: {count}"
        warnings.warn(f"{test_path}: {note}", stacklevel=4)
        dataset = replace(dataset, notes=(*dataset.notes, note))
    return with_test_rows(dataset, n_train)
