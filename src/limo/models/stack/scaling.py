"""The scaling that lets the stack take features as they come."""

from typing import Self

import numpy as np
from scipy import sparse
from sklearn.preprocessing import MaxAbsScaler, StandardScaler, normalize

from limo._arrays import Matrix
from limo.solvers.products import squared_norms

_DENSE_SHARE = 0.3


class UnitRows:
    """Scales the columns, and then gives each row length 1.

    Features that are mostly zero are divided by their largest value, and others standardised.
    Mostly-zero rows that already have length 1, as TF-IDF has, keep their weights.
    """

    def _stored(self, X: Matrix) -> Matrix:
        if self._is_dense:
            return X.toarray() if sparse.issparse(X) else X
        return sparse.csr_array(X)

    def fit(self, X: Matrix) -> Self:
        self._is_dense = bool((X != 0).sum() > _DENSE_SHARE * X.shape[0] * X.shape[1])
        X, self._scaler = self._stored(X), None
        norms = squared_norms(X)
        if self._is_dense:
            self._scaler = StandardScaler().fit(X)
        elif np.mean(np.isclose(norms, 1) | (norms == 0)) < 0.9:
            self._scaler = MaxAbsScaler().fit(X)
        return self

    def transform(self, X: Matrix) -> Matrix:
        X = self._stored(X)
        return normalize(self._scaler.transform(X) if self._scaler else X)
