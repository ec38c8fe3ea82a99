"""What a model file holds in place of other libraries' objects: their numbers.

scikit-learn changes its private attributes between versions. So each form takes the public ones
of an estimator, with the settings that limo gives it, and computes the same result from them.
"""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.preprocessing import normalize

from limo._arrays import Floats, Matrix
from limo.models.binary_relevance import SolvedSVM

#: Not `input`: with another one, a vectorizer would read the files that the texts name.
_TEXT_SETTINGS = ("analyzer", "token_pattern", "ngram_range", "lowercase", "sublinear_tf", "norm")


@dataclass
class PlainSparse:
    """A CSR matrix. skops would put it in an inner archive, which hides its size."""

    #: The data, the indices and the row starts.
    parts: Sequence[Any]
    shape: Sequence[int]

    def restored(self) -> Any:
        matrix = sparse.csr_array(tuple(self.parts), shape=tuple(self.shape))
        # Our kernels check no bounds.
        matrix.check_format(full_check=True)
        return matrix


@dataclass
class PlainBooster:
    """A LightGBM model, in the text format that later versions of LightGBM read."""

    text: str

    def restored(self) -> Any:
        try:
            import lightgbm
        except ImportError:
            raise ImportError('this model needs LightGBM: pip install ".[boosting]"') from None
        return lightgbm.Booster(model_str=self.text)


class PlainVectorizer:
    """A `TfidfVectorizer`'s terms and weights, and the rule for words that found the terms."""

    def __init__(self, vectorizer: Any) -> None:
        self.params = {name: getattr(vectorizer, name) for name in _TEXT_SETTINGS}
        self.idf = vectorizer.idf_
        # One string, as skops would take minutes to write each term by itself.
        self.terms = json.dumps(sorted(vectorizer.vocabulary_, key=vectorizer.vocabulary_.get))

    def restored(self) -> TfidfVectorizer:
        settings = {name: self.params[name] for name in _TEXT_SETTINGS}
        vectorizer = TfidfVectorizer(vocabulary=json.loads(self.terms), **settings)
        vectorizer.idf_ = self.idf
        return vectorizer


class PlainImputer:
    """Fills each column's gaps with its mean in training."""

    def __init__(self, imputer: Any) -> None:
        self.means = imputer.statistics_

    def transform(self, X: Matrix) -> Matrix:
        if not sparse.issparse(X):
            return np.where(np.isnan(X), self.means, X)
        rows = sparse.csr_array(X, copy=True)
        rows.data = np.where(np.isnan(rows.data), self.means[rows.indices], rows.data)
        return rows


class PlainScaler:
    """Subtracts a centre from each column, and divides by a scale. Sparse data has no centre."""

    def __init__(self, scaler: Any) -> None:
        self.centres = scaler.mean_ if getattr(scaler, "with_mean", False) else 0.0
        self.scales = scaler.scale_

    def transform(self, X: Matrix) -> Matrix:
        if sparse.issparse(X):
            return sparse.csr_array(X.multiply(1 / self.scales))
        return (X - self.centres) / self.scales


class PlainNormalizer:
    """Gives each row length 1."""

    def transform(self, X: Matrix) -> Matrix:
        return normalize(X)


class PlainQuantiles:
    """Maps each value to its rank in training, from 0 to 1, by interpolating between quantiles."""

    def __init__(self, transformer: Any) -> None:
        self.quantiles, self.ranks = transformer.quantiles_, transformer.references_

    def _ranks_of(self, values: Floats, quantiles: Floats) -> Floats:
        # A value that several quantiles share gets the middle of their ranks, unless it is an end.
        highest = np.interp(values, quantiles, self.ranks)
        lowest = -np.interp(-values, -quantiles[::-1], -self.ranks[::-1])
        ends = [values == quantiles[0], values == quantiles[-1]]
        return np.select(ends, [0, 1], (highest + lowest) / 2)

    def transform(self, X: Floats) -> Floats:
        return np.column_stack(list(map(self._ranks_of, X.T, self.quantiles.T)))


class PlainNystroem:
    """Nyström features: the RBF kernel with some training rows, times a matrix."""

    def __init__(self, nystroem: Any) -> None:
        self.rows, self.gamma = nystroem.components_, nystroem.gamma
        self.normalization = nystroem.normalization_

    def transform(self, X: Matrix) -> Floats:
        return rbf_kernel(X, self.rows, self.gamma) @ self.normalization.T


class PlainRegression:
    """A linear function of each row."""

    def __init__(self, regression: Any) -> None:
        self.weights, self.intercept = regression.coef_, regression.intercept_

    def predict(self, X: Matrix) -> Floats:
        return X @ self.weights + self.intercept


#: The plain form of each class of scikit-learn that a trained method can hold.
FORMS: dict[str, Callable[[Any], Any]] = {
    "LinearRegression": PlainRegression,
    "LinearSVC": lambda svm: SolvedSVM(np.append(svm.coef_, svm.intercept_)),
    "MaxAbsScaler": PlainScaler,
    "Normalizer": lambda _: PlainNormalizer(),
    "Nystroem": PlainNystroem,
    "QuantileTransformer": PlainQuantiles,
    "SimpleImputer": PlainImputer,
    "StandardScaler": PlainScaler,
    "TfidfVectorizer": PlainVectorizer,
}


def plain_estimator(name: str, estimator: Any) -> Any:
    """The plain form of an `estimator` of scikit-learn's class `name`.

    It is None for one that was never fitted, which only training reads.
    """
    if name not in FORMS:
        raise ValueError(f"a model file cannot hold the type {name!r}")
    is_fitted = any(attribute.endswith("_") for attribute in vars(estimator))
    return FORMS[name](estimator) if is_fitted else None
