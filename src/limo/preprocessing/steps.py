"""The built-in steps for numeric features."""

from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn import config_context
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.preprocessing import MaxAbsScaler, StandardScaler

from limo._arrays import Floats, Matrix
from limo._memory import require_memory
from limo.solvers.products import squared_norms


class Standardizer(TransformerMixin, BaseEstimator):
    """Unit variance for each feature, and zero mean unless that would make sparse data dense."""

    def fit(self, X: Matrix, Y: Matrix = None) -> Self:
        self.scaler_ = StandardScaler(with_mean=not sparse.issparse(X)).fit(X)
        return self

    @config_context(transform_output="default")
    def transform(self, X: Matrix) -> Matrix:
        return self.scaler_.transform(X)


class Scaler(Standardizer):
    """Standardises dense data, and divides sparse data by each feature's largest absolute value.

    Unit variance would blow up the rarest features of sparse data.
    """

    def fit(self, X: Matrix, Y: Matrix = None) -> Self:
        self.scaler_ = (MaxAbsScaler() if sparse.issparse(X) else StandardScaler()).fit(X)
        return self


class RbfFeatures(TransformerMixin, BaseEstimator):
    """Nyström features of the kernel exp(−sharpness · ‖a − b‖² / the mean of ‖a − b‖²)."""

    def __init__(
        self, n_components: int = 1000, sharpness: float = 1.0, random_state: Any = None
    ) -> None:
        self.n_components = n_components
        self.sharpness = sharpness
        self.random_state = random_state

    def fit(self, X: Matrix, Y: Matrix = None) -> Self:
        from sklearn.kernel_approximation import Nystroem

        centre = np.asarray(X.mean(axis=0)).ravel()
        spread = 2 * (squared_norms(X).mean() - centre @ centre)
        self.nystroem_ = Nystroem(
            gamma=self.sharpness / spread if spread > 0 else 1.0,
            n_components=min(self.n_components, X.shape[0]),
            random_state=self.random_state,
        ).fit(X)
        return self

    @config_context(transform_output="default")
    def transform(self, X: Matrix) -> Floats:
        return self.nystroem_.transform(X)


class Densifier(TransformerMixin, BaseEstimator):
    """Makes sparse features dense, for an estimator that refuses sparse input."""

    def fit(self, X: Matrix, Y: Matrix = None) -> Self:
        return self

    def transform(self, X: Matrix) -> Floats:
        if not sparse.issparse(X):
            return X
        require_memory(8.0 * X.shape[0] * X.shape[1], "The preprocessing step `dense`")
        return X.toarray()
