"""The general F-measure maximiser (Waegeman et al. 2014), on nearest neighbours."""

from typing import Self

import numpy as np
from numba import njit

from limo._arrays import Bools, Floats, Indices, Matrix
from limo.models.neighbours import NeighbourClassifier
from limo.solvers.neighbours import count_labels


@njit(cache=True, nogil=True)
def _best_sets(Y: Bools, nearest: Indices) -> Bools:
    predictions = np.zeros((len(nearest), Y.shape[1]), dtype=np.bool_)
    all_sizes = Y.sum(axis=1)
    for query in range(len(nearest)):
        sets, sizes = Y[nearest[query]], all_sizes[nearest[query]]
        # A label that no neighbour has adds nothing and only dilutes the others.
        seen = np.flatnonzero(sets.sum(axis=0))
        sets = sets[:, seen]
        best, chosen = float((sizes == 0).sum()), seen[:0]
        for size in range(1, len(seen) + 1):
            gains = np.zeros(len(seen))
            for neighbour in range(len(sets)):
                share = 2 / (sizes[neighbour] + size)
                for label in range(len(seen)):
                    gains[label] += share * sets[neighbour, label]
            top = np.argsort(-gains, kind="mergesort")[:size]
            if (expected := gains[top].sum()) > best + 1e-12:
                best, chosen = expected, seen[top]
        predictions[query][chosen] = True
    return predictions


class GFM(NeighbourClassifier):
    """Predicts the label set with the best mean F1 against the `k` nearest rows' sets.

    The smallest of equally good sets wins. Scores are the neighbours' label frequencies.
    """

    def __init__(self, k: int = 10) -> None:
        self.k = k

    def fit(self, X: Matrix, Y: Matrix) -> Self:
        """Keep the training rows."""
        self._keep_rows(X, Y)
        return self

    def _scores(self, nearest: Indices) -> Floats:
        return count_labels(self._labels, nearest) / self.k_

    def predict(self, X: Matrix) -> Matrix:
        """The 0/1 matrix of each row's best label set."""
        nearest = self._nearest(X)
        return self._as_labels(_best_sets(self._labels, nearest))
