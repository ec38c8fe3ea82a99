"""LLSF: learning label-specific features (Huang, Li, Huang and Wu 2015)."""

from dataclasses import KW_ONLY, dataclass
from typing import Self

import numpy as np
from scipy import linalg, sparse
from scipy.sparse.linalg import eigsh

from limo._arrays import Floats, Matrix
from limo.models.base import Count, NonNegative, Positive
from limo.models.linear import LinearScorer
from limo.models.weights import rows_that_count


def _cosine_distances(targets: Floats, roots: Floats) -> Floats:
    # As in the authors' code, a label with no positive points along the diagonal.
    columns = np.where(targets.any(axis=0), targets, roots)
    columns /= np.linalg.norm(columns, axis=0)
    return 1 - columns.T @ columns


def _spectral_norm(gram: Floats) -> float:
    if len(gram) < 100 or not gram.any():
        return float(linalg.norm(gram, 2))
    start = np.random.default_rng(0).random(len(gram))
    return float(eigsh(gram, 1, v0=start, return_eigenvectors=False)[0])


@dataclass(eq=False, repr=False)
class LLSF(LinearScorer):
    """Sparse least squares on the labels, in which each label finds its own features.

    This is the method of Huang et al. (2015). It descends on ½‖XW − Y‖² + (alpha / 2) tr(R WᵀW) +
    beta ‖W‖₁, where R has the cosine distances between labels. That need not have a minimum, so the
    stop is part of the method. As in the authors' code, it stops after `max_iter` steps, or once
    ‖XW − Y‖² + alpha tr(R WᵀW) + beta × the number of non-zero weights falls to 0. There is no
    intercept, and rows should have length 1. It predicts the labels whose score is above ½.

    Parameters
    ----------
    alpha : float, default=0.125
        The weight of the penalty that pushes unlike labels to other features.
    beta : float, default=0.125
        The weight of the L1 penalty.
    gamma : float, default=0.1
        The penalty of the ridge regression that gives the start.
    max_iter : int, default=100
        The most accelerated proximal steps.

    Attributes
    ----------
    coef_ : ndarray of shape (n_labels, n_features)
        The weights.
    n_iter_ : int
        The number of steps that the solver took.

    Examples
    --------
    >>> from limo import LLSF
    >>> X, Y = [[1, 0], [0, 1], [1, 1]] * 20, [[1, 0, 1], [0, 1, 1], [1, 1, 1]] * 20
    >>> LLSF().fit(X, Y).predict([[1, 0]]).tolist()
    [[1, 0, 1]]
    """

    alpha: NonNegative = 0.125
    beta: NonNegative = 0.125
    gamma: Positive = 0.1
    _: KW_ONLY
    max_iter: Count = 100

    _boundary = 0.5

    def _bytes_to_fit(self, n_rows: int, n_features: int, n_labels: int) -> float:
        return 8.0 * (3 * n_features**2 + n_labels * (2 * n_rows + 6 * n_features + 2 * n_labels))

    def fit(self, X: Matrix, y: Matrix, sample_weight: Matrix = None) -> Self:
        """Take the proximal steps from the ridge solution."""
        X, Y, _, weights = rows_that_count(*self._check_training(X, y), sample_weight)
        # Weighted least squares is the plain kind, on rows times the roots of their weights.
        roots = np.ones((len(Y), 1)) if weights is None else np.sqrt(weights)[:, None]
        if weights is not None:
            X = sparse.diags_array(roots[:, 0]) @ X
        targets = roots * Y
        gram = (X.T @ X).toarray() if sparse.issparse(X) else X.T @ X
        moments, R = X.T @ targets, self.alpha * _cosine_distances(targets, roots)
        step = 1 / (np.sqrt(2 * _spectral_norm(gram) ** 2 + 2 * linalg.norm(R, 2) ** 2) or 1)
        ridge = linalg.cho_factor(gram + self.gamma * np.eye(len(gram)), overwrite_a=True)
        W = previous = linalg.cho_solve(ridge, moments)
        # A sparse product costs about ten times as much for each number.
        uses_rows = sparse.issparse(X) and 20 * X.nnz < gram.size
        # The gradient is `bent` less the moments. It is linear in W, so one product serves a step.
        bent = last_bent = gram @ W + W @ R
        pace = last_pace = 1.0
        squares = np.vdot(targets, targets)
        for n_iter in range(1, self.max_iter + 1):
            momentum, self.n_iter_ = (last_pace - 1) / pace, n_iter
            gradient = bent + momentum * (bent - last_bent) - moments
            moved = W + momentum * (W - previous) - step * gradient
            previous, W = W, moved - np.clip(moved, -step * self.beta, step * self.beta)
            last_bent, bent = bent, (X.T @ (X @ W) if uses_rows else gram @ W) + W @ R
            last_pace, pace = pace, (1 + np.sqrt(4 * pace**2 + 1)) / 2
            if np.vdot(W, bent - 2 * moments) + squares + self.beta * np.count_nonzero(W) <= 0:
                break
        self.coef_, self.intercept_ = W.T, np.zeros(Y.shape[1])
        return self
