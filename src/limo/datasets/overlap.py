"""A training part and a test part, and the rows that they share."""

from dataclasses import replace
from hashlib import blake2b
from pathlib import Path

import numpy as np
from scipy import sparse

from limo.datasets.dataset import Dataset
from limo.datasets.readers.text import Notice


def _fingerprint(dataset: Dataset, row: int) -> bytes:
    X, digest = dataset.X, blake2b(digest_size=16)
    if sparse.issparse(X):
        stored = slice(X.indptr[row], X.indptr[row + 1])
        digest.update(X.indices[stored].tobytes())
        digest.update(X.data[stored].tobytes())
    else:
        digest.update((X[row] + 0.0).tobytes())  # Adding 0 makes -0.0 equal to 0.0.
    digest.update(dataset.Y[row].tobytes())
    digest.update(repr([column[row] for column in dataset.texts.values()]).encode())
    return digest.digest()


def with_test_rows(dataset: Dataset, n_train: int) -> Dataset:
    """The dataset, with the rows after the first `n_train` marked as its test part."""
    return replace(dataset, test_rows=np.arange(len(dataset.Y)) >= n_train)


def overlap_notice(dataset: Dataset, n_train: int, test_path: Path) -> Notice | None:
    """Count the test rows that are also training rows, and refuse two equal parts."""
    rows = [_fingerprint(dataset, row) for row in range(len(dataset.Y))]
    train, test = rows[:n_train], rows[n_train:]
    if sorted(train) == sorted(test):
        raise ValueError(
            f"{test_path}: the test part has the same rows as the training part, "
            "so a model would be tested on its training rows"
        )
    shared = sum(map(set(train).__contains__, test))
    if not shared:
        return None
    return Notice(
        f"test rows that are also training rows: {shared:,} of {len(test):,} "
        "(the same features and labels)"
    )
