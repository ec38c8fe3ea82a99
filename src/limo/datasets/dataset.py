"""What every reader returns."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from limo._arrays import Matrix

# Wide enough that products such as Y.T @ Y cannot overflow.
LABEL_TYPE = np.int32
#: An unknown cell among 0 and 1, in a reader's `Y` and in stored training labels.
UNKNOWN = -1
_MANY_FEATURES = 10_000


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """The features and the labels of a dataset, with one row for each example.

    Parameters
    ----------
    X : ndarray or CSR array of shape (n_rows, n_features)
        The features, as float64. They are sparse if the file is. NaN is a missing value.
    Y : ndarray of shape (n_rows, n_labels)
        The labels, as 0 and 1. An unknown label is 0.
    feature_names : sequence of str
        The names of the columns of `X`.
    label_names : list of str
        The names of the columns of `Y`.
    notes : tuple of str, default=()
        What the reader inferred.
    texts : dict, optional
        The columns of free text, by name. They are not in `X`.
    test_rows : ndarray of bool or None, default=None
        Which rows are test rows, if the file holds a test part.
    categories : dict, optional
        The categories of each nominal column.
    unknown : ndarray of bool or None, default=None
        Which cells of `Y` are unknown, if any are.
    identifiers : dict, optional
        The columns that name the rows, such as `patient_id`. They are not in `X`.

    Examples
    --------
    >>> import numpy as np
    >>> from limo.datasets import Dataset
    >>> Dataset(np.ones((2, 1)), np.eye(2, dtype=int), ["tempo"], ["calm", "glad"])
    <Dataset: 2 rows, 1 features, 2 labels>
    """

    X: Matrix
    Y: NDArray[np.integer]
    feature_names: Sequence[str]
    label_names: list[str]
    notes: tuple[str, ...] = ()
    texts: dict[str, list[str]] = field(default_factory=dict)
    test_rows: NDArray[np.bool_] | None = None
    categories: dict[str, list[str]] = field(default_factory=dict)
    unknown: NDArray[np.bool_] | None = None
    identifiers: dict[str, list[str]] = field(default_factory=dict)

    def __repr__(self) -> str:
        rows, features = self.X.shape
        texts = f"{len(self.texts)} text columns, " if self.texts else ""
        return f"<Dataset: {rows} rows, {features} features, {texts}{self.Y.shape[1]} labels>"


def without_unused_features(dataset: Dataset) -> Dataset:
    """A very wide dataset without the features that are 0 in every row, as after hashing."""
    X = dataset.X
    if isinstance(X, np.ndarray) or X.shape[1] <= _MANY_FEATURES:
        return dataset
    used, indices = np.unique(X.indices, return_inverse=True)
    if not 0 < len(used) < X.shape[1] / 2:
        return dataset
    narrow = type(X)((X.data, indices.astype(X.indices.dtype), X.indptr), (X.shape[0], len(used)))
    note = f"features that are 0 in every row, and were left out: {X.shape[1] - len(used):,}"
    names = [dataset.feature_names[at] for at in used.tolist()]
    return replace(dataset, X=narrow, feature_names=names, notes=(*dataset.notes, note))


@dataclass(frozen=True)
class WithTexts:
    """A feature matrix, which may have no column, and rows × text columns of strings."""

    numbers: Matrix
    texts: NDArray[np.object_]

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.texts), self.numbers.shape[1] + self.texts.shape[1]

    def __getitem__(self, rows: Any) -> "WithTexts":
        return WithTexts(self.numbers[rows], self.texts[rows])


def with_texts(X: Matrix, columns: list[list[str]]) -> Matrix:
    """`X`, together with `columns` of text if there are any."""
    return WithTexts(X, np.array(columns, dtype=object).T) if columns else X
