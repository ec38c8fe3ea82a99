"""Fitted trees in little memory.

scikit-learn keeps a value for every node and label, which is gigabytes for a forest on a few
hundred labels. Only the leaves' values are needed, and nearly all of those are 0.
"""

from typing import Any

import numpy as np
from scipy import sparse

from limo._arrays import Floats, Indices, Matrix
from limo._compiled import compiled
from limo.solvers.products import csr_parts


@compiled(nogil=True)
def find_leaves(
    X: tuple[Indices, Indices, Floats],
    n_features: int,
    splits: tuple[Indices, Indices, Indices, Floats],
) -> Indices:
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
    """The splits and leaf values of a fitted scikit-learn regression tree."""

    def __init__(self, model: Any) -> None:
        tree = model.tree_
        # Copies, as a view would keep the whole tree alive.
        self._splits = (
            tree.children_left.copy(),
            tree.children_right.copy(),
            tree.feature.copy(),
            tree.threshold.copy(),
        )
        is_leaf = tree.children_left < 0
        self._leaf_numbers = np.cumsum(is_leaf) - 1
        self._values = sparse.csr_array(tree.value[is_leaf, :, 0])

    def predict(self, X: Matrix) -> Floats:
        """Rows × outputs values for a CSR matrix in single precision, as the tree was fitted on."""
        nodes = find_leaves(csr_parts(X), X.shape[1], self._splits)
        return self._values[self._leaf_numbers[nodes]].toarray()
