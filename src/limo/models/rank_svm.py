"""Rank-SVM, after Elisseeff and Weston (2001)."""

from dataclasses import KW_ONLY, dataclass, replace
from typing import Self

from sklearn.linear_model import LinearRegression

from limo._arrays import Matrix
from limo.models.base import Count, Flag, Positive
from limo.models.linear import LinearRanker
from limo.models.weights import repeated, rows_that_count
from limo.solvers.batch import Solution
from limo.solvers.design import Design
from limo.solvers.dual import MAX_PASSES, maximise_dual, suits_dual
from limo.solvers.pairwise import PairwiseHinge
from limo.thresholds.families import PerInstanceThreshold


@dataclass(eq=False, repr=False)
class RankSVM(LinearRanker):
    """Linear Rank-SVM, which ranks each row's relevant labels above its irrelevant ones.

    Its objective is LIMO's label-wise term alone, with normalised weights for the pairs. Large
    sparse data is solved in the dual, and other data by LIMO's batch solver. A row's threshold is a
    least-squares fit from its scores to its best threshold for Hamming loss.

    Parameters
    ----------
    C : float, default=1.0
        The weight of the loss. A higher value regularises less.
    fit_intercept : bool, default=True
        Whether to add a constant feature. Its weights are regularised like the others.
    tol : float, default=0.001
        It stops at this relative duality gap.
    max_iter : int, default=5000
        The most steps. It warns if these do not reach `tol`.

    Attributes
    ----------
    coef_ : ndarray of shape (n_labels, n_features)
        The weights.
    intercept_ : ndarray of shape (n_labels,)
        The intercepts.
    threshold_ : threshold rule
        The fitted rule that `predict` uses.
    n_iter_ : int
        The number of steps that the solver took.
    objective_ : float
        The value of the objective.
    duality_gap_ : float
        An upper bound on the share by which `objective_` is above its minimum.

    Examples
    --------
    >>> from limo import RankSVM
    >>> X, Y = [[1, 0], [0, 1], [1, 1]] * 20, [[1, 0, 0], [0, 1, 0], [1, 1, 1]] * 20
    >>> RankSVM(C=10).fit(X, Y).predict([[1, 0]]).tolist()
    [[1, 0, 0]]
    """

    C: Positive = 1.0
    _: KW_ONLY
    fit_intercept: Flag = True
    tol: Positive = 1e-3
    max_iter: Count = 5000

    def _keep_solution(self, solution: Solution, design: Design) -> None:
        # At the optimum, a row's scores add up to 0. The threshold would fit the solver's error
        # in that sum. Taking it out lowers the weights' norm, and leaves the loss as it is.
        error = solution.W.mean(axis=1, keepdims=True)
        objective = solution.objective - solution.W.shape[1] * (error**2).sum()
        super()._keep_solution(replace(solution, W=solution.W - error, objective=objective), design)

    def fit(self, X: Matrix, y: Matrix, sample_weight: Matrix = None) -> Self:
        """Learn the weights, then the threshold from the training scores."""
        rows = rows_that_count(*self._check_training(X, y), sample_weight)
        X, Y, _, weights = rows
        design = Design(X, 1.0 if self.fit_intercept else 0.0)
        loss = PairwiseHinge(Y, self.C, 0, "normalized", counts=weights)
        solution = None
        if suits_dual(design, Y):
            passes = min(self.max_iter, MAX_PASSES)
            solution = maximise_dual(
                design, Y, float(self.C), tol=self.tol, max_passes=passes, counts=weights
            )
        if solution and solution.converged:
            self._keep_solution(solution, design)
        else:
            self._solve(design, loss, self._start(design, Y.shape[1], warm=False))
        rule = PerInstanceThreshold("hamming_loss", LinearRegression(), "scores")
        self._fit_threshold(rule, repeated(rows))
        return self
