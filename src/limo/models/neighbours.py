"""What ML-kNN and GFM share."""

from abc import ABC, abstractmethod

from sklearn.utils.validation import check_is_fitted

from limo._arrays import Bools, Floats, Indices, Matrix
from limo.models.base import MultiLabelClassifier, check_count
from limo.solvers.neighbours import nearest_rows


class NeighbourClassifier(MultiLabelClassifier, ABC):
    """Scores a row from the labels of its `k` nearest training rows."""

    k: int

    @abstractmethod
    def _scores(self, nearest: Indices) -> Floats: ...

    def _bytes_to_fit(self, n_rows: int, n_features: int, n_labels: int) -> float:
        return 30.0 * n_rows * n_labels

    def _keep_rows(self, X: Matrix, Y: Matrix) -> Bools:
        check_count("k", self.k)
        X, Y = self._check_training(X, Y)
        if len(Y) < 2:
            raise ValueError(f"{type(self).__name__} needs neighbours, but X has only 1 sample")
        self._rows, self._labels = X, Y
        self.k_ = min(self.k, len(Y) - 1)
        return Y

    def _nearest(self, X: Matrix) -> Indices:
        X = self._check_queries(X)
        return nearest_rows(self._rows, self.k_, X)

    def decision_function(self, X: Matrix) -> Floats:
        """Rows × labels scores between 0 and 1."""
        return self._scores(self._nearest(X))

    def predict_proba(self, X: Matrix) -> Floats:
        """Rows × labels probabilities that the label is relevant: the scores."""
        return self.decision_function(X)

    def leave_one_out_scores(self) -> Floats:
        """The training rows' scores, none being its own neighbour. Fit thresholds on these."""
        return self._scores(self._nearest_others())

    def _nearest_others(self) -> Indices:
        check_is_fitted(self)
        return nearest_rows(self._rows, self.k_)
