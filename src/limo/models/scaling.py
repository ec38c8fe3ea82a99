"""The scaling that the tuned baselines and AutoStack share."""

from typing import Self

import numpy as np
from scipy import sparse
from sklearn import config_context
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.preprocessing import QuantileTransformer, normalize

from limo._arrays import Matrix

#: Data with this many features, and a lower share of non-zeros, is treated as words are.
_MANY_FEATURES, _DENSE_SHARE = 100, 0.3
#: A column whose non-zero values are larger than this on average is taken to be in large units.
_USUAL_SIZE = 2.0
#: In rows with fewer words, a common word still says much, and gets half of IDF's discount.
_MANY_WORDS = 30


class AutoScaler(TransformerMixin, BaseEstimator):
    """A scaling that suits the data, after which a row has a length of about 1.

    Wide, mostly-zero counts become their square roots times the IDF: dividing by each one's largest
    value would give the rarest words the most weight. Other such features keep their weights.
    Dense or few features become their centred quantiles, which no outlier can distort.
    """

    @config_context(transform_output="default")
    def fit(self, X: Matrix, Y: Matrix = None) -> Self:
        self.quantiles_, rows = None, sparse.csr_array(X, dtype=np.float64)
        counts, n_rows = np.ravel((rows != 0).sum(axis=0)), X.shape[0]
        if len(counts) < _MANY_FEATURES or counts.mean() >= _DENSE_SHARE * n_rows:
            self.quantiles_ = QuantileTransformer(n_quantiles=min(n_rows, 100), subsample=None)
            ranks = self.quantiles_.fit_transform(rows.toarray())
            self.centre_, self.length_ = ranks.mean(axis=0), ranks.var(axis=0).sum() ** 0.5 or 1.0
            return self
        # A few fractions among counts may be the means that filled gaps.
        are_counts = (rows.data != np.rint(rows.data)).sum() <= 0.1 * rows.nnz
        self.power_ = 0.5 if are_counts else 1.0
        sizes = abs(rows).power(self.power_).sum(axis=0) / np.maximum(counts, 1)
        self.factors_ = 1 / np.maximum(sizes / _USUAL_SIZE, 1)
        if are_counts:
            idf = 1 - np.log((counts + 1) / (n_rows + 1))
            self.factors_ *= idf if counts.sum() >= _MANY_WORDS * n_rows else np.sqrt(idf)
        return self

    @config_context(transform_output="default")
    def transform(self, X: Matrix) -> Matrix:
        if self.quantiles_ is not None:
            ranks = self.quantiles_.transform(X.toarray() if sparse.issparse(X) else X)
            return (ranks - self.centre_) / self.length_
        rows = sparse.csr_array(X, dtype=np.float64, copy=True)
        rows.data = np.sign(rows.data) * abs(rows.data) ** self.power_ * self.factors_[rows.indices]
        return normalize(rows if sparse.issparse(X) else rows.toarray())
