"""The stack's forest, whose cost hardly grows with the number of labels."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse
from sklearn.tree import ExtraTreeRegressor

from limo._arrays import Bools, Floats, Indices, Matrix
from limo.models.base import with_short_indices
from limo.solvers.products import csr_parts
from limo.solvers.trees import find_leaves

MAX_ROWS_PER_TREE = 6000
MAX_FEATURES = 3000
#: With more labels, a tree splits on this many random sums of them (Joly et al. 2014).
MAX_TARGETS = 16
_DENSE_SHARE = 0.1


class TreeMembers:
    """Extremely randomised trees, each on a sample of the rows, with out-of-bag scores."""

    gives_shares, takes_unit_rows, uses_folds = True, False, False

    def __init__(self, n_trees: int | None = None) -> None:
        self._n_trees, self.names = n_trees, ["extra trees"]

    def _rows(self, X: Matrix) -> Matrix:
        return with_short_indices(sparse.csr_array(X, dtype=np.float32)[:, self._features])

    def _leaves(self, rows: Matrix, splits: tuple) -> Indices:
        return find_leaves(csr_parts(rows), rows.shape[1], splits)

    def fit(self, X: Matrix, Y: Bools, folds: Bools, seed: int) -> Iterator[Floats]:
        rng, (n_rows, n_labels) = np.random.default_rng(seed), Y.shape
        frequencies = np.ravel((X != 0).sum(axis=0))
        self._features = np.sort(np.argsort(-frequencies, kind="stable")[:MAX_FEATURES])
        rows, labels = self._rows(X), sparse.csr_array(Y, dtype=np.float32)
        is_dense = rows.nnz > _DENSE_SHARE * n_rows * rows.shape[1]
        size = min(max(1, int(0.7 * n_rows)), MAX_ROWS_PER_TREE)
        self._trees, totals, counts = [], np.zeros(Y.shape), np.zeros((n_rows, 1))
        for _ in range(self._n_trees or (300 if n_rows < 2500 else 100)):
            seen = rng.permutation(n_rows) < size
            targets = Y[seen].astype(np.float64)
            if n_labels > MAX_TARGETS:
                targets = labels[seen] @ rng.standard_normal((n_labels, MAX_TARGETS))
            tree = ExtraTreeRegressor(
                max_features=max(0.3 if is_dense else 0.05, rows.shape[1] ** -0.5),
                min_samples_split=2 if n_rows < 2500 else 6,
                random_state=rng.integers(2**31),
            )
            sample = rows[seen].toarray(order="F") if is_dense else rows[seen].tocsc()
            found = tree.fit(sample, targets).tree_
            parts = (found.children_left, found.children_right, found.feature, found.threshold)
            splits = tuple(part.copy() for part in parts)
            leaves = self._leaves(rows, splits)
            own = leaves[seen]
            shares = 1 / np.bincount(own).astype(np.float32)[own]
            means = sparse.csr_array((shares, (own, np.arange(size))), (found.node_count, size))
            self._trees.append((splits, means @ labels[seen]))
            _add_rows(totals, np.flatnonzero(~seen), self._trees[-1][1][leaves[~seen]])
            counts[~seen] += 1
        yield np.where(counts > 0, totals / np.maximum(counts, 1), 0)

    def scores(self, X: Matrix) -> Iterator[Floats]:
        rows, totals = self._rows(X), np.zeros((X.shape[0], self._trees[0][1].shape[1]))
        for splits, values in self._trees:
            _add_rows(totals, np.arange(len(totals)), values[self._leaves(rows, splits)])
        yield totals / len(self._trees)


def _add_rows(totals: Floats, rows: Indices, values: Matrix) -> None:
    totals[np.repeat(rows, np.diff(values.indptr)), values.indices] += values.data
