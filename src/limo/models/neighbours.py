"""What ML-kNN and GFM share."""

from abc import abstractmethod

from sklearn.utils.validation import check_is_fitted

from limo._arrays import Bools, Floats, Indices, Matrix
from limo.models.base import ProbabilityClassifier
from limo.solvers.neighbours import nearest_rows


class NeighbourClassifier(ProbabilityClassifier):
    """Scores a row from the labels of its `k` nearest training rows."""

    k: int

    @abstractmethod
    def _scores(self, nearest: Indices) -> Floats: ...

    def _bytes_to_fit(self, n_rows: int, n_features: int, n_labels: int) -> float:
        return 30.0 * n_rows * n_labels

    def _keep_rows(self, X: Matrix, Y: Matrix) -> Bools:
        X, Y = self._check_training(X, Y)
        if len(Y) < 2:
            raise ValueError(f"{type(self).__name__} needs neighbours, but X has only 1 sample")
        self._rows, self._labels = X, Y
        self.k_ = min(self.k, len(Y) - 1)
        return Y

    def _probabilities(self, X: Matrix) -> Floats:
        return self._scores(nearest_rows(self._rows, self.k_, X))

    def leave_one_out_scores(self) -> Floats:
        """The training rows' scores, none being its own neighbour. Fit thresholds on these."""
        check_is_fitted(self)
        return self._scores(self._nearest_others())

    def _nearest_others(self) -> Indices:
        return nearest_rows(self._rows, self.k_)
