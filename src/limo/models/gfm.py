"""The general F-measure maximiser (Waegeman et al. 2014), on nearest neighbours."""

from dataclasses import KW_ONLY, dataclass
from typing import Self

from limo._arrays import Floats, Indices, Matrix
from limo.models.base import Count
from limo.models.neighbours import NeighbourClassifier
from limo.solvers.neighbours import best_f1_sets, count_labels, nearest_rows


@dataclass(eq=False, repr=False)
class GFM(NeighbourClassifier):
    """The general F-measure maximiser, on nearest neighbours.

    It predicts the label set with the best mean F1 against the sets of the `k` nearest rows. Of
    equally good sets, the smallest wins. The scores are the frequencies of the labels among those
    rows.

    Parameters
    ----------
    k : int, default=10
        The number of neighbours.
    zero_division : {0, 1}, default=0
        The F1 of two empty sets. Use the value of the measure that you report.

    Examples
    --------
    >>> from limo import GFM
    >>> X, Y = [[1, 0], [0, 1], [1, 1]] * 20, [[1, 0, 0], [0, 1, 0], [1, 1, 1]] * 20
    >>> GFM(k=5).fit(X, Y).predict([[1, 0]]).tolist()
    [[1, 0, 0]]
    """

    k: Count = 10
    _: KW_ONLY
    zero_division: int = 0

    def _check_parameters(self) -> None:
        super()._check_parameters()
        if self.zero_division not in (0, 1):
            raise ValueError(f"zero_division must be 0 or 1, not {self.zero_division!r}")

    def fit(self, X: Matrix, y: Matrix) -> Self:
        """Keep the training rows."""
        self._keep_rows(X, y)
        return self

    def _scores(self, nearest: Indices) -> Floats:
        return count_labels(self._labels, nearest) / self.k_

    def predict(self, X: Matrix) -> Matrix:
        """The 0/1 matrix of each row's best label set."""
        X = self._check_queries(X)
        nearest = nearest_rows(self._rows, self.k_, X)
        return self._as_labels(best_f1_sets(self._labels, nearest, int(self.zero_division)))
