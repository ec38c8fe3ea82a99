"""A random forest whose trees each predict all labels."""

import math
from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.tree import DecisionTreeRegressor
from sklearn.utils.parallel import Parallel, delayed

from limo._arrays import Floats, Indices, Matrix
from limo._seeding import draw_seed
from limo.models.base import Count, HeldOutClassifier, ProbabilityClassifier
from limo.solvers.products import csr_parts
from limo.solvers.splitting import Cells, Sample, grow, sorted_cells
from limo.solvers.trees import CompactTree


def _single_precision_rows(X: Matrix) -> Matrix:
    rows = sparse.csr_array(X, dtype=np.float32, copy=True)
    rows.sum_duplicates()
    return rows


@dataclass(eq=False, repr=False)
class RandomForest(HeldOutClassifier, ProbabilityClassifier):
    """A random forest whose trees each predict all labels.

    Each tree gets a bootstrap sample, and splits by the Gini impurity summed over the labels.
    `leave_one_out_scores` gives the out-of-bag scores, in which a row that every tree saw gets the
    labels' frequencies.

    Parameters
    ----------
    n_estimators : int, default=100
        The number of trees.
    max_features : int, float, str or None, default="sqrt"
        How many features a split tries, as in scikit-learn's `RandomForestClassifier`.
    min_samples_leaf : int, default=1
        The fewest rows in a leaf.
    n_jobs : int, default=1
        The number of threads. It does not change the result.
    random_state : int, RandomState or None, default=None
        Seeds the samples and the features.

    Examples
    --------
    >>> from limo import RandomForest
    >>> X, Y = [[1, 0], [0, 1], [1, 1]] * 20, [[1, 0, 0], [0, 1, 0], [1, 1, 1]] * 20
    >>> RandomForest(random_state=0).fit(X, Y).predict([[1, 0]]).tolist()
    [[1, 0, 0]]
    """

    n_estimators: Count = 100
    _: KW_ONLY
    max_features: float | str | None = "sqrt"
    min_samples_leaf: int = 1
    n_jobs: Count = 1
    random_state: Any = None

    validates_itself = True
    _needs_even_scales = False

    def _features_per_node(self, n_features: int) -> int:
        """scikit-learn checks both parameters, and says what `max_features` comes to."""
        tree = DecisionTreeRegressor(
            max_features=self.max_features, min_samples_leaf=self.min_samples_leaf, random_state=0
        )
        return int(tree.fit(np.zeros((1, n_features)), [0]).max_features_)

    def _check_parameters(self) -> None:
        super()._check_parameters()
        self._features_per_node(1)

    def _bytes_to_fit(self, n_rows: int, n_features: int, n_labels: int) -> float:
        return n_rows * (32.0 * n_labels + 100 * self.n_estimators)

    def _grow(self, X: Matrix, cells: Cells, Y: Matrix, seed: int) -> tuple[CompactTree, Indices]:
        """A tree, and the rows that it did not see."""
        rng, (n_rows, n_features) = np.random.default_rng(seed), X.shape
        least = self.min_samples_leaf
        counts = np.bincount(rng.integers(n_rows, size=n_rows), minlength=n_rows)
        sample = Sample(
            *csr_parts(Y)[:2],
            counts=counts,
            n_labels=Y.shape[1],
            n_features=n_features,
            max_features=self._features_per_node(n_features),
            min_samples_leaf=math.ceil(least * n_rows if least < 1 else least),
        )
        splits = grow(sample, cells.compress((counts > 0)[cells["row"]]), rng)
        return CompactTree(splits, X, Y, counts), np.flatnonzero(counts == 0)

    def fit(self, X: Matrix, y: Matrix) -> Self:
        """Grow the trees, and score each row by those that did not see it."""
        X, Y = self._check_training(X, y)
        if max(X.max(), -X.min()) > np.finfo(np.float32).max:
            raise ValueError("X is too large in magnitude for single precision; scale the features")
        rows, labels = _single_precision_rows(X), sparse.csr_array(Y, dtype=np.int64)
        cells = sorted_cells(rows)
        rng = np.random.default_rng(draw_seed(self.random_state))
        grown = Parallel(self.n_jobs, prefer="threads")(
            delayed(self._grow)(rows, cells, labels, seed)
            for seed in rng.integers(2**31, size=self.n_estimators)
        )
        self._trees = [tree for tree, _ in grown]
        totals, n_trees = np.zeros(Y.shape), np.zeros((len(Y), 1))
        for tree, unseen in grown:
            totals[unseen] += tree.predict(rows[unseen])
            n_trees[unseen] += 1
        self._held_out = np.where(n_trees > 0, totals / np.maximum(n_trees, 1), Y.mean(axis=0))
        return self

    def _probabilities(self, X: Matrix) -> Floats:
        rows, totals = _single_precision_rows(X), np.zeros((X.shape[0], len(self.classes_)))
        for tree in self._trees:
            totals += tree.predict(rows)
        return totals / len(self._trees)
