"""A method's preprocessing, fitted on the training rows of a split or an inner fold."""

import logging
from collections.abc import Sequence
from itertools import takewhile
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin, clone
from sklearn.pipeline import FeatureUnion, Pipeline
from sklearn.preprocessing import MaxAbsScaler, StandardScaler
from sklearn.utils import get_tags

from limo._arrays import Floats, Matrix
from limo._memory import require_memory
from limo.models.base import with_short_indices
from limo.solvers.products import squared_norms
from limo.study.texts import WithTexts

_log = logging.getLogger(__name__)


class Standardizer(TransformerMixin, BaseEstimator):
    """Unit variance for each feature, and zero mean unless that would make sparse data dense."""

    def fit(self, X: Matrix, Y: Matrix = None) -> Self:
        self.scaler_ = StandardScaler(with_mean=not sparse.issparse(X)).fit(X)
        return self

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

    def transform(self, X: Matrix) -> Floats:
        return self.nystroem_.transform(X)


class Densifier(TransformerMixin, BaseEstimator):
    """Makes sparse features dense, for an estimator that refuses sparse input."""

    def fit(self, X: Matrix, Y: Matrix = None) -> Self:
        return self

    def transform(self, X: Matrix) -> Floats:
        if not sparse.issparse(X):
            return X
        require_memory(8.0 * X.shape[0] * X.shape[1], "The step `dense`")
        return X.toarray()


def _has_gaps(X: Matrix) -> bool:
    return bool(np.isnan(X.data if sparse.issparse(X) else X).any())


def takes_text(step: Any) -> bool:
    """Whether `step` is a transformer of texts, as scikit-learn's vectorizers are."""
    if isinstance(step, Pipeline):
        return takes_text(step.steps[0][1])
    if isinstance(step, FeatureUnion):
        return takes_text(step.transformer_list[0][1])
    if not isinstance(step, BaseEstimator):
        return False
    inputs = get_tags(step).input_tags
    return inputs.string and not inputs.two_d_array


def _scales_columns(step: Any) -> bool:
    return isinstance(step, MaxAbsScaler | StandardScaler | Standardizer)


def _apply(
    steps: Sequence[Any], X_train: Matrix, Y_train: Matrix, X_test: Matrix
) -> tuple[Matrix, Matrix]:
    if _has_gaps(X_train) or _has_gaps(X_test):
        from sklearn.impute import SimpleImputer

        _log.info("missing features take the mean of the training rows")
        steps = [SimpleImputer(keep_empty_features=True), *steps]
    for template in steps:
        step = clone(template, safe=False).fit(X_train, Y_train)
        X_train, X_test = step.transform(X_train), step.transform(X_test)
    return X_train, X_test


def around_text_step(steps: Sequence[Any]) -> tuple[list[Any], Any, list[Any]]:
    """The steps for the other columns, the step for the texts, and the steps for all features."""
    for at, step in enumerate(steps):
        if takes_text(step):
            return list(steps[:at]), step, list(steps[at + 1 :])
    from limo.study.tfidf import Tfidf

    # Scaling each column of TF-IDF would undo its weights.
    scalers = list(takewhile(_scales_columns, steps))
    return scalers, Tfidf(), list(steps[len(scalers) :])


def side_by_side(blocks: Sequence[Matrix]) -> Matrix:
    """The columns of all `blocks`, sparse if any is."""
    if not any(map(sparse.issparse, blocks)):
        return np.hstack(blocks)
    parts = [sparse.csr_array(block, dtype=np.float64) for block in blocks]
    return with_short_indices(sparse.hstack(parts, format="csr"))


def preprocess(
    steps: Sequence[Any], X_train: Matrix, Y_train: Matrix, X_test: Matrix
) -> tuple[Matrix, Matrix]:
    """Impute any missing features, then apply `steps`, all fitted on the training rows."""
    if not isinstance(X_train, WithTexts):
        return _apply([step for step in steps if not takes_text(step)], X_train, Y_train, X_test)
    before, text_step, after = around_text_step(steps)
    blocks = []
    if X_train.numbers.shape[1]:
        blocks.append(_apply(before, X_train.numbers, Y_train, X_test.numbers))
    for train_texts, test_texts in zip(X_train.texts.T, X_test.texts.T, strict=True):
        step = clone(text_step)
        blocks.append(
            (step.fit_transform(list(train_texts), Y_train), step.transform(list(test_texts)))
        )
    X_train, X_test = map(side_by_side, zip(*blocks, strict=True))
    return _apply(after, X_train, Y_train, X_test)
