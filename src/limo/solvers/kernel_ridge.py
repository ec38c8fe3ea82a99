"""Ridge regression with the kernel exp(−gamma · ‖a − b‖²), and its leave-one-out residuals."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import DTypeLike
from scipy import linalg, sparse

from limo._arrays import Bools, Floats, Matrix
from limo.solvers.products import product_blocks, squared_norms

# Keeps the landmarks' kernel positive definite where some of them are the same row.
_JITTER = 1e-8


class RidgeSolution(NamedTuple):
    #: One row for each training row, or for each landmark.
    weights: Floats
    #: Each target, less its prediction by the model fitted without its row.
    residuals: Floats


def rbf_gamma(X: Matrix, sharpness: float) -> float:
    """`sharpness` divided by the mean of ‖a − b‖² over all pairs of rows."""
    if sparse.issparse(X):
        centre = np.asarray(X.mean(axis=0)).ravel()
        spread = 2 * (squared_norms(X).mean() - centre @ centre)
    else:
        spread = 2 * X.var(axis=0).sum()
    return float(sharpness / spread) if spread > 0 else 1.0


def rbf_blocks(queries: Matrix, rows: Matrix, gamma: float) -> Iterator[tuple[slice, Floats]]:
    """Yield a slice of `queries` and its kernel with `rows`, a few megabytes at a time."""
    for block, values, query_norms, row_norms in product_blocks(queries, rows):
        values *= 2
        values -= query_norms[:, None]
        values -= row_norms
        values *= gamma
        yield block, np.exp(np.minimum(values, 0, out=values), out=values)


def rbf_kernel(X: Matrix, gamma: float, dtype: DTypeLike = np.float64) -> Floats:
    """The rows × rows kernel of `X`."""
    kernel = np.empty((X.shape[0], X.shape[0]), dtype)
    for block, values in rbf_blocks(X, X, gamma):
        kernel[block] = values
    return kernel


def rbf_scores(queries: Matrix, rows: Matrix, gamma: float, weights: Floats) -> Floats:
    """The kernel of `queries` and `rows`, times `weights`."""
    scores = np.empty((queries.shape[0], weights.shape[1]))
    for block, values in rbf_blocks(queries, rows, gamma):
        scores[block] = values @ weights
    return scores


def _factor(symmetric: Floats, ridge: float) -> Floats:
    """The lower Cholesky factor of `symmetric` + ridge·I, in the memory of `symmetric`."""
    symmetric[np.diag_indices_from(symmetric)] += ridge
    try:
        # The transpose is in LAPACK's order, so that nothing is copied.
        return linalg.cholesky(symmetric.T, lower=True, overwrite_a=True, check_finite=False)
    except linalg.LinAlgError as error:
        raise ValueError("the kernel is too close to singular: raise alpha") from error


def solve_exact(kernel: Floats, targets: Floats, alpha: float) -> RidgeSolution:
    """Solve in the precision of `kernel`, which is overwritten."""
    factor = _factor(kernel, alpha)
    weights = linalg.cho_solve((factor, True), targets.astype(factor.dtype), check_finite=False)
    invert = linalg.get_lapack_funcs("trtri", (factor,))
    inverse, _ = invert(factor, lower=True, overwrite_c=True)
    diagonal = np.einsum("ij,ij->j", inverse, inverse)
    return RidgeSolution(weights, weights / diagonal[:, None])


def _below(factor: Floats, values: Floats) -> Floats:
    return linalg.solve_triangular(factor, values, lower=True, check_finite=False)


def solve_nystroem(
    X: Matrix, landmarks: Matrix, gamma: float, targets: Floats, alpha: float
) -> RidgeSolution:
    """Solve with weights on `landmarks` only. No array is larger than landmarks × landmarks."""
    basis = _factor(rbf_kernel(landmarks, gamma), _JITTER)
    gram, moments = np.zeros(basis.shape), np.zeros((len(basis), targets.shape[1]))
    for block, values in rbf_blocks(X, landmarks, gamma):
        features = _below(basis, values.T)
        gram += features @ features.T
        moments += features @ targets[block]
    inner = _factor(gram, alpha)
    factor = np.asfortranarray(basis @ inner)
    weights = linalg.solve_triangular(factor, _below(inner, moments), lower=True, trans="T")
    residuals = np.empty(targets.shape)
    for block, values in rbf_blocks(X, landmarks, gamma):
        leverages = squared_norms(_below(factor, values.T).T)
        residuals[block] = (targets[block] - values @ weights) / (1 - leverages[:, None])
    return RidgeSolution(weights, residuals)


def centred_targets(Y: Bools) -> Floats:
    """The centred labels, and a last column of ones that `leave_one_out` needs."""
    return np.column_stack([Y - Y.mean(axis=0), np.ones(len(Y))])


def leave_one_out(Y: Bools, residuals: Floats) -> Floats:
    """Each row's scores without that row, from the residuals of `centred_targets(Y)`."""
    # Leaving a row out moves the labels' means too. The ones show how much of that reaches it.
    shifts = (Y - Y.mean(axis=0)) / max(len(Y) - 1, 1)
    return Y - residuals[:, :-1] - shifts * residuals[:, -1:]
