"""ML-kNN (Zhang and Zhou 2007)."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from limo._arrays import Floats, Indices, Matrix
from limo.models.base import Count, Positive
from limo.models.neighbours import NeighbourClassifier
from limo.solvers.neighbours import count_labels, nearest_rows


@dataclass(eq=False, repr=False)
class MLkNN(NeighbourClassifier):
    """ML-kNN: each label's probability, given how many of the nearest rows have it.

    This is the method of Zhang and Zhou (2007). Distances are Euclidean, and the first training row
    wins a tie. With `k` rows or fewer, all the other rows are the neighbours.

    Parameters
    ----------
    k : int, default=10
        The number of neighbours.
    s : float, default=1.0
        The Laplace smoothing.

    Examples
    --------
    >>> from limo import MLkNN
    >>> X, Y = [[1, 0], [0, 1], [1, 1]] * 20, [[1, 0, 0], [0, 1, 0], [1, 1, 1]] * 20
    >>> MLkNN(k=5).fit(X, Y).predict([[1, 0]]).tolist()
    [[1, 0, 0]]
    """

    k: Count = 10
    s: Positive = 1.0

    def fit(self, X: Matrix, y: Matrix) -> Self:
        """Count the labels around each training row, which is never its own neighbour."""
        Y = self._keep_rows(X, y)
        self._own_neighbours = nearest_rows(self._rows, self.k_)
        (n_rows, n_labels), n_counts = Y.shape, self.k_ + 1
        cells = (Y * n_counts + count_labels(Y, self._own_neighbours)) * n_labels
        cells += np.arange(n_labels)
        table = np.bincount(cells.ravel(), minlength=2 * n_counts * n_labels)
        # Indexed by (the row has the label, neighbours with it, label).
        table = table.reshape(2, n_counts, n_labels)
        totals = table.sum(axis=1, keepdims=True)
        prior = (self.s + totals) / (2 * self.s + n_rows)
        joint = prior * (self.s + table) / (self.s * n_counts + totals)
        self.posterior_ = joint[1] / joint.sum(axis=0)
        return self

    def _nearest_others(self) -> Indices:
        return self._own_neighbours

    def _scores(self, nearest: Indices) -> Floats:
        return np.take_along_axis(self.posterior_, count_labels(self._labels, nearest), axis=0)
