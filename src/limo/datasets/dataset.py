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
    """Features and labels, one row an instance.

    >>> import numpy as np
    >>> from limo.datasets import Dataset
    >>> Dataset(np.ones((2, 1)), np.eye(2, dtype=int), ["tempo"], ["calm", "glad"])
    <Dataset: 2 rows, 1 features, 2 labels>
    """

    #: float64: an array, or a SciPy CSR array if the file is sparse. NaN marks a missing value.
    X: Matrix
    #: Rows × labels, in {0, 1}.
    Y: NDArray[np.integer]
    #: A list, or a read-only sequence if very many features have only numbers as names.
    feature_names: Sequence[str]
    label_names: list[str]
    #: What the reader inferred, and what it wants the user to know.
    notes: tuple[str, ...] = ()
    #: The columns that the option `text` names, by name. `X` may then have no column.
    texts: dict[str, list[str]] = field(default_factory=dict)
    #: True for each test row, if the file holds a training part and a test part.
    test_rows: NDArray[np.bool_] | None = None
    #: The categories of each nominal column, in the order in which they are encoded.
    categories: dict[str, list[str]] = field(default_factory=dict)
    #: True for each label cell that the file leaves unknown, if there are any. It is 0 in `Y`.
    unknown: NDArray[np.bool_] | None = None
    #: The cells of each column that was left out because it looks like an identifier, by name.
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
