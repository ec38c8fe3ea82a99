"""What chains and label powersets share: a logistic base learner, or the user's own."""

import warnings
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning

from limo._arrays import Floats, Indices, Matrix
from limo._seeding import draw_seed, seeded
from limo.models.base import ProbabilityClassifier, with_short_indices
from limo.models.linear import batch_bytes
from limo.solvers.logistic import Solution


def check_label_numbers(name: str, given: Any, n_labels: int) -> Indices:
    """`given` as an array, if it lists different columns of Y."""
    numbers = np.asarray(given)
    is_list = numbers.ndim == 1 and numbers.size > 0 and numbers.dtype.kind in "iu"
    if not is_list or len(np.intersect1d(numbers, np.arange(n_labels))) < len(numbers):
        raise ValueError(
            f"{name} must list different label numbers from 0 to {n_labels - 1}, not {given!r}"
        )
    return numbers


class BaseLearner:
    """A copy of the user's classifier, fitted on classes 0, 1, ...; there may be only one."""

    def __init__(self, template: Any, X: Matrix, classes: Indices, n_classes: int) -> None:
        self._n_classes, self._first = n_classes, classes[0]
        self.model = None
        if (classes != self._first).any():
            self.model = clone(template).fit(with_short_indices(X).copy(), classes.copy())

    def decide(self, X: Matrix) -> tuple[Indices, Floats]:
        """Each row's class, and rows × classes probabilities: 0 or 1 if the model has none."""
        X, n_rows = with_short_indices(X), X.shape[0]
        chosen = (
            np.full(n_rows, self._first) if self.model is None else self.model.predict(X.copy())
        )
        if self.model is not None and hasattr(self.model, "predict_proba"):
            return chosen, self.model.predict_proba(X.copy())
        return chosen, (chosen[:, None] == np.arange(self._n_classes)).astype(np.float64)


def with_labels(X: Matrix, Y: Matrix) -> Matrix:
    """`X` with the columns of `Y` as further features."""
    if sparse.issparse(X):
        return sparse.hstack([X, sparse.csr_array(Y, dtype=np.float64)], format="csr")
    return np.hstack([X, Y])


class Reduction(ProbabilityClassifier):
    """Turns a multi-label problem into single-label ones."""

    estimator: Any
    C: float
    tol: float
    max_iter: int
    random_state: Any
    warm_start: bool = False

    def _check_parameters(self) -> None:
        super()._check_parameters()
        if self.estimator is None:
            return
        if not (hasattr(self.estimator, "fit") and hasattr(self.estimator, "predict")):
            raise ValueError(f"estimator must be a classifier, not {self.estimator!r}")
        if self.C != 1:
            raise ValueError("C is for the default base learner: set it on your `estimator`")

    def _bytes_to_fit(self, n_rows: int, n_features: int, n_labels: int) -> float:
        return batch_bytes(n_rows, n_features, n_labels)

    def _template(self) -> Any:
        return seeded(clone(self.estimator), draw_seed(self.random_state))

    def _note_steps(self, solutions: list[Solution]) -> None:
        # As in scikit-learn, the check that finds the start optimal counts as a step.
        self.n_iter_ = max([1, *(solution.n_iter for solution in solutions)])
        if not all(solution.converged for solution in solutions):
            message = f"{type(self).__name__} stopped short of tol={self.tol:g}"
            warnings.warn(message, ConvergenceWarning, stacklevel=4)
