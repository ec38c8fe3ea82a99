"""What the linear rankers share: scores, a threshold rule, and the call of the batch solver."""

import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from limo._arrays import Floats, Matrix, with_gaps
from limo.models.advice import stopping_advice
from limo.models.base import MultiLabelClassifier
from limo.models.weights import Rows
from limo.solvers.batch import Solution, minimise_hinge
from limo.solvers.design import Design, linear_scores
from limo.solvers.pairwise import PairwiseHinge
from limo.thresholds.families import Threshold


def batch_bytes(n_rows: int, n_features: int, n_labels: int) -> float:
    """The batch solver holds about 7 score matrices and, with its history, 20 of weights."""
    return 8.0 * n_labels * (7 * n_rows + 20 * n_features)


class LinearScorer(MultiLabelClassifier):
    """Scores are `X @ coef_.T + intercept_`."""

    def _bytes_to_fit(self, n_rows: int, n_features: int, n_labels: int) -> float:
        return batch_bytes(n_rows, n_features, n_labels)

    def _keep_weights(self, W: Floats, constant: float) -> None:
        self.coef_ = np.ascontiguousarray(W[:-1]).T
        self.intercept_ = constant * W[-1]

    def _start(self, design: Design, n_labels: int, warm: bool) -> Floats:
        W = np.zeros((design.n_weights, n_labels))
        if warm and hasattr(self, "coef_") and self.coef_.T.shape == W[:-1].shape:
            W[:-1] = self.coef_.T
            W[-1] = self.intercept_ / design.constant if design.constant else 0
        return W

    def _scores(self, X: Matrix) -> Floats:
        return linear_scores(X, self.coef_.T, self.intercept_)

    def decision_function(self, X: Matrix) -> Floats:
        """Rows × labels scores; higher is more relevant."""
        return self._scores(self._check_queries(X))


class LinearRanker(LinearScorer):
    """A linear scorer that predicts through the fitted rule `threshold_`."""

    tol: float
    max_iter: int
    threshold_: Threshold

    def _solve(
        self, design: Design, loss: PairwiseHinge, start: Floats, smoothing: float | None = None
    ) -> None:
        if not loss.has_pairs:
            warnings.warn(
                f"{type(self).__name__} has nothing to learn: no relevant label can be compared "
                "with an irrelevant one, as with a single label or only positives. "
                "All its scores are 0.",
                stacklevel=3,
            )
        solution = minimise_hinge(
            design, loss, start, tol=self.tol, max_iter=self.max_iter, smoothing=smoothing
        )
        self._keep_solution(solution, design)

    def _keep_solution(self, solution: Solution, design: Design) -> None:
        self._keep_weights(solution.W, design.constant)
        self.objective_, self.duality_gap_ = solution.objective, solution.gap
        # As in scikit-learn, the check that finds the start optimal counts as a step.
        self.n_iter_ = max(solution.n_iter, 1)
        if not solution.converged:
            warnings.warn(
                f"{type(self).__name__} stopped short of tol={self.tol:g} after {solution.n_iter} "
                f"steps, at a duality gap of {solution.gap:.2g}. "
                + stopping_advice(design.X, solution.n_iter, self.max_iter),
                ConvergenceWarning,
                stacklevel=4,
            )

    def _fit_threshold(self, rule: Threshold, rows: Rows) -> None:
        Y = rows.Y if rows.known is None else with_gaps(rows.Y, ~rows.known)
        self.threshold_ = rule.fit(Y, self._scores(rows.X), rows.X)

    def predict(self, X: Matrix) -> Matrix:
        """The 0/1 matrix of labels whose score is above the fitted threshold."""
        X = self._check_queries(X)
        return self._as_labels(self.threshold_._above(self._scores(X), X))
