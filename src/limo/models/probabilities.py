"""What the estimators of label probabilities share."""

from abc import ABC, abstractmethod

from limo._arrays import Floats, Matrix
from limo.models.base import MultiLabelClassifier


class ProbabilityClassifier(MultiLabelClassifier, ABC):
    """A classifier whose scores are probabilities."""

    @abstractmethod
    def _probabilities(self, X: Matrix) -> Floats: ...

    def predict_proba(self, X: Matrix) -> Floats:
        """Rows × labels probabilities that the label is relevant."""
        return self._probabilities(self._check_queries(X))

    def decision_function(self, X: Matrix) -> Floats:
        """Rows × labels scores: the probabilities."""
        return self.predict_proba(X)

    def predict(self, X: Matrix) -> Matrix:
        """The 0/1 matrix of labels that are more likely than not."""
        return self._as_labels(self.predict_proba(X) > 0.5)
