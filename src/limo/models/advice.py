"""Warnings for fits that end without an error, but are likely to be poor."""

import warnings

import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning

from limo._arrays import Floats, Matrix

#: How many times larger than the median column a column may be.
MAX_SCALE_RATIO = 1000
#: Steps × step size. Below it, the result varies widely with the seed.
MIN_SGD_LENGTH = 25
_LARGE_FEATURE = 1e3


def _column_scales(X: Matrix) -> Floats:
    """The root mean square of each column's non-zero values, or 0 if it has none."""
    with np.errstate(over="ignore"):
        if sparse.issparse(X):
            squares = np.bincount(X.indices, X.data**2, minlength=X.shape[1])
            counts = np.bincount(X.indices, minlength=X.shape[1])
        else:
            squares, counts = np.einsum("ij,ij->j", X, X), np.count_nonzero(X, axis=0)
    return np.sqrt(squares / np.maximum(counts, 1))


def warn_of_uneven_scales(name: str, X: Matrix) -> None:
    scales = _column_scales(X)
    used = np.sort(scales[scales > 0])
    if len(used) < 2:
        return
    ratio = used[-1] / used[(len(used) - 1) // 2]
    if ratio > MAX_SCALE_RATIO:
        warnings.warn(
            f"feature {scales.argmax()} is {ratio:.2g} times as large as the median feature, so "
            f"{name} will hardly use the others. Scale the features, as `StandardScaler` does.",
            stacklevel=4,
        )


def warn_of_short_sgd(n_steps: int, step_size: float, epochs: int) -> None:
    length = n_steps * step_size
    if length < MIN_SGD_LENGTH:
        enough = int(np.ceil(epochs * MIN_SGD_LENGTH / length))
        warnings.warn(
            f"the SGD takes only {n_steps:,} steps, too few to forget its random start. "
            f'Use solver="batch", or at least epochs={enough}.',
            ConvergenceWarning,
            stacklevel=4,
        )


def stopping_advice(X: Matrix, n_iter: int, max_iter: int) -> str:
    """Why a batch solver did not reach its tolerance, and what helps."""
    largest = _column_scales(X).max()
    if largest > _LARGE_FEATURE:
        return f"Features as large as {largest:.2g} are the cause: scale them."
    if n_iter < max_iter:
        return "Rounding allows no more progress: raise tol, or lower the weight of the loss."
    return "Raise max_iter or tol, lower the weight of the loss, or scale the features."
