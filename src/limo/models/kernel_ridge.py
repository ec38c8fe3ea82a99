"""RBF kernel ridge regression on the centred labels."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np

from limo._arrays import Floats, Matrix
from limo._seeding import draw_seed
from limo.models.base import Count, HeldOutClassifier, Positive, check_count
from limo.solvers import kernel_ridge


@dataclass(eq=False, repr=False)
class KernelRidgeClassifier(HeldOutClassifier):
    """Kernel ridge regression on the labels, with an RBF kernel.

    It regresses the centred 0/1 labels, adds their means back, and predicts the labels whose score
    is above ½. `leave_one_out_scores` gives each training row's scores from a fit without it, but
    with the same kernel.

    Parameters
    ----------
    alpha : float, default=1.0
        The weight of the ridge penalty.
    sharpness : float, default=1.0
        The kernel is exp(−sharpness · ‖a − b‖² / the mean of ‖a − b‖²).
    max_exact_rows : int, default=12000
        The most rows for the exact solution, which takes 8 × rows² bytes.
    n_components : int, default=4000
        With more rows than that, the number of random rows in a Nyström approximation.
    random_state : int, RandomState or None, default=None
        Seeds the choice of those rows.

    Attributes
    ----------
    dual_coef_ : ndarray
        The weight of each kept training row, for each label.
    intercept_ : ndarray of shape (n_labels,)
        The intercepts.
    gamma_ : float
        The factor of the squared distance in the kernel.

    Examples
    --------
    >>> from limo import KernelRidgeClassifier
    >>> X, Y = [[1, 0], [0, 1], [1, 1]] * 20, [[1, 0, 0], [0, 1, 0], [1, 1, 1]] * 20
    >>> KernelRidgeClassifier(alpha=0.3).fit(X, Y).predict([[1, 0]]).tolist()
    [[1, 0, 0]]
    """

    alpha: Positive = 1.0
    sharpness: Positive = 1.0
    _: KW_ONLY
    max_exact_rows: int = 12_000
    n_components: Count = 4000
    random_state: Any = None

    validates_itself = True
    _boundary = 0.5

    def _check_parameters(self) -> None:
        super()._check_parameters()
        check_count("max_exact_rows", self.max_exact_rows, least=0)

    def _is_exact(self, n_rows: int) -> bool:
        return n_rows <= max(self.max_exact_rows, self.n_components)

    def _bytes_to_fit(self, n_rows: int, n_features: int, n_labels: int) -> float:
        kernel_cells = n_rows**2 if self._is_exact(n_rows) else 4 * self.n_components**2
        return 8.0 * (kernel_cells + 6 * n_rows * n_labels)

    def fit(self, X: Matrix, y: Matrix) -> Self:
        """Solve for the dual weights and the leave-one-out scores."""
        X, Y = self._check_training(X, y)
        self.gamma_ = gamma = kernel_ridge.rbf_gamma(X, self.sharpness)
        targets = kernel_ridge.centred_targets(Y)
        if self._is_exact(len(Y)):
            self._rows = X
            kernel = kernel_ridge.rbf_kernel(X, gamma)
            solution = kernel_ridge.solve_exact(kernel, targets, self.alpha)
        else:
            rng = np.random.default_rng(draw_seed(self.random_state))
            self._rows = X[np.sort(rng.choice(len(Y), self.n_components, replace=False))]
            solution = kernel_ridge.solve_nystroem(X, self._rows, gamma, targets, self.alpha)
        self.dual_coef_ = np.ascontiguousarray(solution.weights[:, :-1])
        self.intercept_ = Y.mean(axis=0)
        self._held_out = kernel_ridge.leave_one_out(Y, solution.residuals)
        return self

    def decision_function(self, X: Matrix) -> Floats:
        """Rows × labels estimates of the 0/1 labels. They can lie outside that range."""
        X = self._check_queries(X)
        scores = kernel_ridge.rbf_scores(X, self._rows, self.gamma_, self.dual_coef_)
        return scores + self.intercept_
