"""Logistic binary relevance with all labels in one solve: the baseline that tuning must beat."""

import warnings
from dataclasses import KW_ONLY, dataclass
from typing import Self

from scipy.special import expit
from sklearn.exceptions import ConvergenceWarning

from limo._arrays import Floats, Matrix, check_truth
from limo.models.advice import stopping_advice
from limo.models.base import Count, Flag, Positive, Share
from limo.models.linear import LinearScorer
from limo.models.weights import rows_that_count
from limo.solvers.design import Design
from limo.solvers.logistic import CONSTANT, Correction, solve_logistic


@dataclass(eq=False, repr=False)
class LogisticRelevance(LinearScorer):
    """Logistic regression for each label, solved for all labels at once.

    It gives the model of `BinaryRelevance(LogisticRegression(C))`. NaN in `y` is an unknown label,
    and is left out of the loss.

    With `hidden_rate` or `false_rate`, the loss allows for wrong labels, and the probabilities are
    those of the true labels. That loss is not convex, so the minimum may be a local one.

    Parameters
    ----------
    C : float, default=1.0
        The weight of the loss. A higher value regularises less.
    weak_negatives : bool, default=False
        Whether each negative gets the weight 1 / (labels − 1). That suits rows with a single known
        positive.
    hidden_rate : float, default=0.0
        The chance that a true 1 is given as 0.
    false_rate : float, default=0.0
        The chance that a true 0 is given as 1.
    tol : float, default=0.0001
        It stops when its objective is certain to be within this share of the minimum.
    max_iter : int, default=5000
        The most steps.
    warm_start : bool, default=False
        Whether to start from the previous fit.

    Attributes
    ----------
    coef_ : ndarray of shape (n_labels, n_features)
        The weights.
    intercept_ : ndarray of shape (n_labels,)
        The intercepts.
    n_iter_ : int
        The number of steps that the solver took.

    Examples
    --------
    >>> from limo import LogisticRelevance
    >>> X, Y = [[1, 0], [0, 1], [1, 1]] * 20, [[1, 0, 0], [0, 1, 0], [1, 1, 1]] * 20
    >>> LogisticRelevance(C=10).fit(X, Y).predict([[1, 0]]).tolist()
    [[1, 0, 0]]
    """

    C: Positive = 1.0
    _: KW_ONLY
    weak_negatives: Flag = False
    hidden_rate: Share = 0.0
    false_rate: Share = 0.0
    tol: Positive = 1e-4
    max_iter: Count = 5000
    warm_start: bool = False

    takes_unknown_labels = True

    def fit(self, X: Matrix, y: Matrix, sample_weight: Matrix = None) -> Self:
        """Minimise ½‖W‖² + C × the logistic loss, in which each row has its weight."""
        X, Y = self._check_training(X, y)
        X, Y, known, weights = rows_that_count(X, Y, sample_weight, check_truth(y)[1])
        negative_weight = 1 / max(Y.shape[1] - 1, 1) if self.weak_negatives else 1.0
        design = Design(X, CONSTANT)
        start = self._start(design, Y.shape[1], self.warm_start)
        W, self.n_iter_, converged = solve_logistic(
            design,
            Y,
            self.C,
            tol=self.tol,
            max_iter=self.max_iter,
            start=start,
            counts=weights,
            known=known,
            correction=Correction(negative_weight, float(self.hidden_rate), float(self.false_rate)),
        )
        self._keep_weights(W, CONSTANT)
        if not converged:
            advice = stopping_advice(X, self.n_iter_, self.max_iter)
            message = f"logistic regression stopped short of tol={self.tol:g}. {advice}"
            warnings.warn(message, ConvergenceWarning, stacklevel=2)
        return self

    def predict_proba(self, X: Matrix) -> Floats:
        """Rows × labels probabilities that the label is relevant."""
        return expit(self.decision_function(X))
