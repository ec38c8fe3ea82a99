"""Rows with the same features. A model that is tested on a copy of a training row only recalls."""

from hashlib import blake2b

import numpy as np
from scipy import sparse

from limo._arrays import Floats, Indices, Matrix
from limo.datasets.dataset import WithTexts

#: With fewer distinct rows, as of a few categories, equal rows are separate examples.
MIN_DISTINCT_ROWS = 20
# A few equal rows may always stay together, however small the folds are.
_SMALL_GROUP = 10
_MOST_OF_A_FOLD = 0.75
# Grouping rows that are equal by chance does harm only if they are common.
_COMMON_SHARE, _EXPLAINED_SHARE, _MOST_COLUMNS = 0.25, 0.6, 200


def _plain_bytes(values: Matrix) -> bytes:
    # NaN has several spellings in bytes, and adding 0 makes -0.0 equal to 0.0.
    return np.where(np.isnan(values), np.inf, values + 0.0).tobytes()


def _fingerprints(X: Matrix) -> list[object]:
    if isinstance(X, WithTexts):
        # Letter case and spacing make no new text, as TF-IDF ignores them.
        texts = (tuple(" ".join(text.lower().split()) for text in row) for row in X.texts)
        return list(zip(_fingerprints(X.numbers), texts, strict=True))
    if not sparse.issparse(X):
        return [blake2b(_plain_bytes(row), digest_size=16).digest() for row in X]
    X = sparse.csr_array(X, copy=True)
    X.sum_duplicates()
    X.eliminate_zeros()
    rows = map(slice, X.indptr[:-1], X.indptr[1:])
    contents = (X.indices[row].tobytes() + _plain_bytes(X.data[row]) for row in rows)
    return [blake2b(content, digest_size=16).digest() for content in contents]


def distinct_numbers(X: Matrix) -> Indices:
    """For each row, the number of its features among the distinct rows, in order of appearance."""
    numbers: dict[object, int] = {}
    return np.array([numbers.setdefault(row, len(numbers)) for row in _fingerprints(X)])


def count_copies(numbers: Indices) -> int:
    """How many rows repeat an earlier one."""
    return len(numbers) - 1 - int(numbers.max())


def _variables(X: Floats) -> list[Floats]:
    """The columns, with those that are never both non-zero as one: they encode one category."""
    merged: list[Floats] = []
    for number, column in enumerate(X.T):
        codes = np.where(column == 0, 0, 1 + number * len(X) + distinct_numbers(column[:, None]))
        if (others := next((v for v in merged if not v[column != 0].any()), None)) is None:
            merged.append(codes)
        else:
            others += codes
    return merged


def _are_equal_by_chance(X: Matrix, numbers: Indices) -> bool:
    """Whether about as many rows would have an equal if their features were independent."""
    share = np.mean(np.bincount(numbers)[numbers] > 1)
    if isinstance(X, WithTexts) or share < _COMMON_SHARE or X.shape[1] > _MOST_COLUMNS:
        return False
    expected_equals = np.full(len(numbers), len(numbers) - 1.0)
    for values in _variables(X.toarray() if sparse.issparse(X) else X):
        _, places, counts = np.unique(values, return_inverse=True, return_counts=True)
        expected_equals *= counts[places] / len(numbers)
    return bool(np.mean(1 - np.exp(-expected_equals)) >= _EXPLAINED_SHARE * share)


def copy_groups(X: Matrix, n_folds: float = 2) -> Indices | None:
    """The groups that keep the copies in `X` on one side of a split. None if there are none.

    Rows that would fill most of a fold are no copies of one example, but a common kind of it.
    """
    numbers = distinct_numbers(X)
    if not count_copies(numbers) or numbers.max() + 1 < max(MIN_DISTINCT_ROWS, 2 * n_folds):
        return None
    largest = max(_MOST_OF_A_FOLD * len(numbers) / n_folds, _SMALL_GROUP)
    is_rare = np.bincount(numbers)[numbers] <= largest
    rows = np.flatnonzero(is_rare)
    if not len(rows) or _are_equal_by_chance(X[rows], numbers[rows]):
        return None
    numbers = distinct_numbers(np.where(is_rare, numbers, -1 - np.arange(len(numbers)))[:, None])
    return numbers if count_copies(numbers) else None


def first_of_each(groups: Indices) -> Indices:
    """The first row of each group."""
    return np.unique(groups, return_index=True)[1]


def joined_groups(first: Indices, second: Indices) -> Indices:
    """The smallest groups that keep those of both together."""
    from scipy.sparse.csgraph import connected_components

    size = first.max() + second.max() + 2
    links = sparse.coo_array((np.ones(len(first)), (first, first.max() + 1 + second)), (size, size))
    return distinct_numbers(connected_components(links, directed=False)[1][first, None])


def groups_for(
    X: Matrix,
    named: Indices | None,
    n_folds: int,
    *,
    of_copies: bool,
    test_share: float | None = None,
) -> Indices | None:
    """The rows to keep together: the `named` groups, and if asked for the copies."""
    copies = copy_groups(X, 1 / test_share if test_share else n_folds) if of_copies else None
    if named is None:
        return copies
    groups = joined_groups(named, named if copies is None else copies)
    if groups.max() + 1 < n_folds:
        raise ValueError(
            f"splits: {groups.max() + 1} `groups` are too few for {n_folds} parts. They come from "
            "that key, or from an identifier that rows share"
        )
    return groups
