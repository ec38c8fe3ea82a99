"""Fitted trees in little memory.

scikit-learn keeps a value for every node and label, which is gigabytes for a forest on a few
hundred labels. Only the leaves' values are needed, and nearly all of those are 0.
"""

import numpy as np
from scipy import sparse

from limo._arrays import Floats, Indices, Matrix
from limo._compiled import compiled
from limo.solvers.products import csr_parts

#: For each node: its children (−1 for a leaf), the feature that it tests, and the cut.
Splits = tuple[Indices, Indices, Indices, Floats]


@compiled(nogil=True)
def find_leaves(X: tuple[Indices, Indices, Floats], n_features: int, splits: Splits) -> Indices:
    (starts, features, values), (left, right, tested, cuts) = X, splits
    leaves, dense_row = np.empty(len(starts) - 1, np.int64), np.zeros(n_features)
    for row in range(len(leaves)):
        for entry in range(starts[row], starts[row + 1]):
            dense_row[features[entry]] += values[entry]
        node = 0
        while left[node] >= 0:
            node = left[node] if dense_row[tested[node]] <= cuts[node] else right[node]
        leaves[row] = node
        for entry in range(starts[row], starts[row + 1]):
            dense_row[features[entry]] = 0
    return leaves


class CompactTree:
    """A tree whose leaves give each label's share of their rows.

    `X` and `Y` are CSR matrices, and each row counts as often as `counts` says.
    """

    def __init__(self, splits: Splits, X: Matrix, Y: Matrix, counts: Indices) -> None:
        self._splits, self._leaf_numbers = splits, np.cumsum(splits[0] < 0) - 1
        leaves = self._leaves(X)
        self._values = sparse.csr_array((counts, (leaves, np.arange(len(counts))))) @ Y
        weights = np.repeat(np.bincount(leaves, counts), np.diff(self._values.indptr))
        self._values.data = self._values.data / weights

    def _leaves(self, X: Matrix) -> Indices:
        return self._leaf_numbers[find_leaves(csr_parts(X), X.shape[1], self._splits)]

    def predict(self, X: Matrix) -> Floats:
        """Rows × outputs values for a CSR matrix in single precision, as the tree was fitted on."""
        return self._values[self._leaves(X)].toarray()
