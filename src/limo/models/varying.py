"""Other people's estimators on data where some labels are constant, as rare ones often are."""

import warnings
from typing import Any

import numpy as np
from sklearn.base import clone

from limo._arrays import Floats, Matrix, check_labels
from limo._scores import scores_of
from limo.models.base import MultiLabelClassifier


class _VaryingLabelsOnly:
    """`model` fitted on the labels that vary; the others rank first or last."""

    def __init__(self, model: Any, X: Matrix, Y: Matrix) -> None:
        self._always, self._varying = Y.all(axis=0), Y.any(axis=0) & ~Y.all(axis=0)
        self._model = clone(model, safe=False)
        self._model.fit(X, Y[:, self._varying])
        scores = scores_of(self._model, X)
        self._constants = np.where(self._always, scores.max(), scores.min())

    def decision_function(self, X: Matrix) -> Floats:
        scores = np.tile(self._constants, (X.shape[0], 1))
        scores[:, self._varying] = scores_of(self._model, X)
        return scores

    def predict(self, X: Matrix) -> Matrix:
        predictions = np.tile(self._always, (X.shape[0], 1))
        predictions[:, self._varying] = check_labels(self._model.predict(X), "predictions")
        return predictions


def fit_any(model: Any, X: Matrix, Y: Matrix) -> Any:
    """The fitted `model`; if it refuses constant labels, fitted on the others, with a warning."""
    has_constant = not (Y.any(axis=0) & ~Y.all(axis=0)).all()
    if isinstance(model, MultiLabelClassifier) or not has_constant:
        model.fit(X, Y)
        return model
    try:
        model.fit(X, Y)
        scores_of(model, X[:1])
    except ValueError:
        name, model = type(model).__name__, _VaryingLabelsOnly(model, X, Y)
        message = f"{name} refuses labels that are constant in training; they got constant scores."
        warnings.warn(message, stacklevel=2)
    return model
