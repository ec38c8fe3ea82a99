"""Other people's estimators, made to treat constant labels as limo's `BinaryRelevance` does."""

import time
import warnings
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.base import clone

from limo._arrays import Bools, Floats, Matrix
from limo._scores import own_copy, predictions_of, scores_of
from limo.models.base import MultiLabelClassifier


def learner_of(model: Any) -> Any:
    """`model`, or the last step if it is a pipeline."""
    return model.steps[-1][1] if hasattr(model, "named_steps") else model


def _needs_old_sparse_type(model: Any) -> bool:
    """scikit-multilearn's estimators take `csr_matrix`, and fail on `csr_array`."""
    kinds = type(learner_of(model)).__mro__
    return any(kind.__module__.startswith("skmultilearn.") for kind in kinds)


class Adapted:
    """`model`, fitted. A label that is constant in training gets the lowest or highest score.

    Left to itself, `OneVsRestClassifier` scores a label that it never saw as 0, which is above
    nearly all real margins.
    """

    def __init__(self, model: Any, X: Matrix, Y: Matrix) -> None:
        # NaN is unknown, and a row may have nothing else.
        positives = Y[~np.isnan(Y).all(axis=1)] == 1
        self.model, self._always = model, positives.all(axis=0)
        self._constant = self._always | ~positives.any(axis=0)
        #: The labels that `model` was fitted on.
        self._fitted = np.ones(Y.shape[1], dtype=bool)
        try:
            self._fit(X, Y)
            scores = scores_of(model, self._as_taken(X)) if self._constant.any() else np.zeros(1)
        except (ValueError, IndexError):
            if self._constant.all() or not self._constant.any():
                raise
            self.model, self._fitted = clone(model, safe=False), ~self._constant
            self._fit(X, Y[:, self._fitted])
            scores = scores_of(self.model, self._as_taken(X))
            name = type(model).__name__
            message = (
                f"{name} refuses labels that are constant in training; they got constant scores."
            )
            warnings.warn(message, stacklevel=3)
        self._extremes = np.where(self._always, scores.max(), scores.min())

    def _fit(self, X: Matrix, Y: Matrix) -> None:
        X, Y = own_copy(self._as_taken(X), self.model), own_copy(Y, self.model)
        start = time.perf_counter()
        self.model.fit(X, Y)
        self.fit_seconds = time.perf_counter() - start

    def _as_taken(self, X: Matrix) -> Matrix:
        convert = sparse.issparse(X) and _needs_old_sparse_type(self.model)
        return sparse.csr_matrix(X) if convert else X

    def _completed(self, output: Matrix, constants: Matrix, what: str) -> Matrix:
        if output.shape[1] != self._fitted.sum():
            name = type(self.model).__name__
            raise ValueError(
                f"the {what} of {name} have {output.shape[1]} columns, not {self._fitted.sum()}"
            )
        whole = np.empty((len(output), len(constants)), dtype=output.dtype)
        whole[:, self._fitted] = output
        whole[:, self._constant] = constants[self._constant]
        return whole

    def with_constants(self, scores: Floats) -> Floats:
        """Scores of `model`, for all labels."""
        return self._completed(scores, self._extremes, "scores")

    def decision_function(self, X: Matrix) -> Floats:
        return self.with_constants(scores_of(self.model, self._as_taken(X)))

    def predict(self, X: Matrix) -> Bools:
        predictions = predictions_of(self.model, self._as_taken(X))
        return self._completed(predictions, self._always, "predictions")


def fit_any(model: Any, X: Matrix, Y: Matrix) -> Any:
    """The fitted `model`, or for an estimator that is not limo's an `Adapted` one."""
    if isinstance(learner_of(model), MultiLabelClassifier):
        model.fit(own_copy(X, model), own_copy(Y, model))
        return model
    return Adapted(model, X, Y)
