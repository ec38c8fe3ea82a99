"""CAMEL: collaboration-based multi-label learning (Feng, An and He 2019)."""

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from scipy import linalg
from sklearn.base import clone

from limo._arrays import Bools, Floats, Matrix
from limo.models.base import Count, MultiLabelClassifier, NonNegative, Positive, Share
from limo.models.tunable import Settings
from limo.solvers.collaboration import label_lassos
from limo.solvers.kernel_ridge import rbf_scores
from limo.solvers.products import product_blocks


class _Shared:
    """What fits on the same rows have in common, whatever their parameters."""

    def __init__(self, X: Matrix, Y: Bools) -> None:
        self.signs = np.where(Y, 1.0, -1.0)
        self.lassos = label_lassos(self.signs)
        kernel, total = np.empty((len(Y), len(Y))), 0.0
        for block, products, own, others in product_blocks(X, X):
            kernel[block] = np.maximum(own[:, None] - 2 * products + others, 0)
            total += np.sqrt(kernel[block]).sum()
        sigma = total / max(len(Y) * (len(Y) - 1), 1)
        self.gamma = 1 / (2 * sigma**2) if sigma > 0 else 1.0
        kernel *= -self.gamma
        self._kernel = np.exp(kernel, out=kernel)
        self._factor: tuple[float, Any] | None = None

    def factor(self, penalty: float) -> Any:
        """The Cholesky factor of the kernel with this ridge. The latest is kept."""
        if self._factor is None or self._factor[0] != penalty:
            self._factor, ridged = None, self._kernel.copy().T
            ridged[np.diag_indices_from(ridged)] += penalty
            self._factor = penalty, linalg.cho_factor(ridged, overwrite_a=True, check_finite=False)
        return self._factor[1]


@dataclass(eq=False, repr=False)
class CAMEL(MultiLabelClassifier):
    """Kernel ridge regression in which each label's score also uses the other labels' scores.

    This is the method of Feng, An and He (2019). The kernel is Gaussian, and its σ is the mean
    distance between training rows. It predicts the labels with a positive score.

    Parameters
    ----------
    alpha : float, default=0.1
        The share of a score that comes from the other labels, from 0 to 1.
    lambda2 : float, default=0.2
        The ridge penalty.
    tol : float, default=0.003
        It stops when no target moves by this much in a step.
    max_iter : int, default=50
        The most steps.

    Attributes
    ----------
    collaboration_ : ndarray of shape (n_labels, n_labels)
        Column j is the lasso fit of label j from the other labels.
    dual_coef_ : ndarray
        The weight of each kept training row, for each label.
    intercept_ : ndarray of shape (n_labels,)
        The intercepts.
    gamma_ : float
        The factor of the squared distance in the kernel.
    n_iter_ : int
        The number of steps that the solver took.

    Examples
    --------
    >>> from limo import CAMEL
    >>> X, Y = [[1, 0], [0, 1], [1, 1]] * 20, [[1, 0, 0], [0, 1, 0], [1, 1, 1]] * 20
    >>> CAMEL().fit(X, Y).predict([[1, 0]]).tolist()
    [[1, 0, 0]]
    """

    alpha: Share = 0.1
    lambda2: Positive = 0.2
    _: KW_ONLY
    tol: NonNegative = 0.003
    max_iter: Count = 50

    def _bytes_to_fit(self, n_rows: int, n_features: int, n_labels: int) -> float:
        return 8.0 * (2 * n_rows**2 + 8 * n_labels * (n_rows + n_labels))

    def _fit(self, X: Matrix, y: Matrix, shared: _Shared | None) -> _Shared:
        X, Y = self._check_training(X, y)
        shared, identity = shared or _Shared(X, Y), np.eye(Y.shape[1])
        factor = shared.factor(self.lambda2)
        G = (1 - self.alpha) * identity + self.alpha * shared.lassos
        shrink = np.linalg.inv(identity + G @ G.T)
        of_ones = linalg.cho_solve(factor, np.ones(len(Y)))
        targets, pull = shared.signs, shared.signs @ G.T
        for step in range(1, self.max_iter + 1):
            self.n_iter_ = step
            intercept = of_ones @ targets / of_ones.sum()
            dual = linalg.cho_solve(factor, targets - intercept, check_finite=False)
            previous, targets = targets, (targets - self.lambda2 * dual + pull) @ shrink
            if np.abs(targets - previous).max() <= self.tol:
                break
        self._rows, self.gamma_, self.collaboration_ = X, shared.gamma, shared.lassos
        self.dual_coef_, self.intercept_ = dual @ G, intercept @ G
        return shared

    def fit(self, X: Matrix, y: Matrix) -> Self:
        """Alternate between the kernel ridge fit and its targets."""
        self._fit(X, y, None)
        return self

    def fits_along(self, X: Matrix, Y: Matrix, path: Settings) -> Iterator[Self]:
        """For tuning: a fit for each of `path`, with one kernel."""
        shared = None
        for params in path:
            model = clone(self).set_params(**params)
            shared = model._fit(X, Y, shared)
            yield model

    def decision_function(self, X: Matrix) -> Floats:
        """Rows × labels estimates of the labels as −1 and 1."""
        X = self._check_queries(X)
        return rbf_scores(X, self._rows, self.gamma_, self.dual_coef_) + self.intercept_
