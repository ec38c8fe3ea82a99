"""Columns of text beside the other features."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from limo._arrays import Matrix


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
