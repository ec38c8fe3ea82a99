"""A method's preprocessing, fitted on the training rows of a split or an inner fold."""

import logging
from collections.abc import Sequence
from itertools import takewhile
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, clone
from sklearn.pipeline import FeatureUnion, Pipeline
from sklearn.preprocessing import MaxAbsScaler, StandardScaler
from sklearn.utils import get_tags

from limo._arrays import Matrix
from limo._scores import own_copy
from limo.datasets.dataset import WithTexts
from limo.models.base import with_short_indices
from limo.models.scaling import AutoScaler
from limo.preprocessing.steps import Standardizer

_log = logging.getLogger(__name__)


def _has_gaps(X: Matrix) -> bool:
    X = X.numbers if isinstance(X, WithTexts) else X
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


def resamples(steps: Sequence[Any]) -> bool:
    """Whether one of `steps` adds or removes training rows."""
    return any(hasattr(step, "fit_resample") for step in steps)


def _labels_for(step: Any, Y: Matrix) -> Matrix:
    """A transformer gets 0 for an unknown label, unless it says that it takes NaN."""
    if Y is None or getattr(step, "takes_unknown_labels", False):
        return own_copy(Y, step)
    return (Y == 1).astype(int)


def _scales_columns(step: Any) -> bool:
    return isinstance(step, MaxAbsScaler | StandardScaler | Standardizer | AutoScaler)


class _Steps:
    """Transformers in a row. With `impute`, missing values first take the training rows' mean."""

    def __init__(self, steps: Sequence[Any], impute: bool) -> None:
        self._steps = [clone(step, safe=False) for step in steps]
        if impute:
            from sklearn.impute import SimpleImputer

            self._steps.insert(0, SimpleImputer(keep_empty_features=True))

    def fit_resample(self, X: Matrix, Y: Matrix) -> tuple[Matrix, Matrix]:
        """Fit the steps. One with `fit_resample` changes these rows, and later applies to none."""
        fitted = []
        for step in self._steps:
            if resamples([step]):
                X, Y = step.fit_resample(own_copy(X, step), own_copy(Y, step))
                continue
            fitted.append(step.fit(own_copy(X, step), _labels_for(step, Y)))
            X = fitted[-1].transform(own_copy(X, step))
        self._steps = fitted
        return X, Y

    def transform(self, X: Matrix) -> Matrix:
        for step in self._steps:
            X = step.transform(own_copy(X, step))
        return X


def _around_text_step(steps: Sequence[Any]) -> tuple[list[Any], Any, list[Any]]:
    """The steps for the other columns, the step for the texts, and the steps for all features."""
    for at, step in enumerate(steps):
        if takes_text(step):
            # Rows can be resampled only once they are all numbers.
            late = [early for early in steps[:at] if resamples([early])]
            return [s for s in steps[:at] if s not in late], step, [*late, *steps[at + 1 :]]
    from limo.preprocessing.tfidf import Tfidf

    # Scaling each column of TF-IDF would undo its weights.
    scalers = list(takewhile(_scales_columns, steps))
    return scalers, Tfidf(), list(steps[len(scalers) :])


def _side_by_side(blocks: Sequence[Matrix]) -> Matrix:
    """The columns of all `blocks`, sparse if any is."""
    if not any(map(sparse.issparse, blocks)):
        return np.hstack(blocks)
    parts = [sparse.csr_array(block, dtype=np.float64) for block in blocks]
    return with_short_indices(sparse.hstack(parts, format="csr"))


class Preprocessor:
    """A method's steps, for features with or without text."""

    def __init__(self, steps: Sequence[Any], *, impute: bool) -> None:
        self._templates, self._impute = list(steps), impute

    def fit_resample(self, X: Matrix, Y: Matrix) -> tuple[Matrix, Matrix]:
        if not isinstance(X, WithTexts):
            self._last = _Steps([s for s in self._templates if not takes_text(s)], self._impute)
            return self._last.fit_resample(X, Y)
        before, text_step, after = _around_text_step(self._templates)
        self._first, self._last = _Steps(before, self._impute), _Steps(after, impute=False)
        self._text_steps = [clone(text_step) for _ in X.texts.T]
        blocks = [self._first.fit_resample(X.numbers, Y)[0]] if X.numbers.shape[1] else []
        for step, texts in zip(self._text_steps, X.texts.T, strict=True):
            blocks.append(step.fit_transform(list(texts), _labels_for(step, Y)))
        return self._last.fit_resample(_side_by_side(blocks), Y)

    def transform(self, X: Matrix) -> Matrix:
        if not isinstance(X, WithTexts):
            return self._last.transform(X)
        blocks = [self._first.transform(X.numbers)] if X.numbers.shape[1] else []
        for step, texts in zip(self._text_steps, X.texts.T, strict=True):
            blocks.append(step.transform(list(texts)))
        return self._last.transform(_side_by_side(blocks))

    def count_unknown_texts(self, X: Matrix) -> int:
        """How many rows have text, but get no feature from it."""
        if not isinstance(X, WithTexts):
            return 0
        pairs = zip(self._text_steps, X.texts.T, strict=True)
        weights = sum(abs(step.transform(list(texts))).sum(axis=1) for step, texts in pairs)
        return int(((np.ravel(weights) == 0) & (X.texts != "").any(axis=1)).sum())


def prepare(
    steps: Sequence[Any], X_train: Matrix, Y_train: Matrix, X_test: Matrix
) -> tuple[Matrix, Matrix, Matrix]:
    """The features and labels to fit on, and `X_test`, after imputation and `steps`.

    All is fitted on the training rows. An unknown label is NaN, and stays so in a resampler.
    """
    impute = _has_gaps(X_train) or _has_gaps(X_test)
    if impute:
        _log.info("missing features take the mean of the training rows")
    preprocessor = Preprocessor(steps, impute=impute)
    X, Y = preprocessor.fit_resample(X_train, Y_train)
    return X, Y, preprocessor.transform(X_test)


def preprocess(
    steps: Sequence[Any], X_train: Matrix, Y_train: Matrix, X_test: Matrix
) -> tuple[Matrix, Matrix]:
    """The features of `prepare`."""
    return prepare(steps, X_train, Y_train, X_test)[::2]
