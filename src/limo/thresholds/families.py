"""Threshold rules: fit one on training rows, then predict a label where its score is above it."""

from abc import ABC, abstractmethod
from numbers import Real
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, clone
from sklearn.utils.validation import check_array, check_is_fitted

from limo._arrays import Bools, Floats, Matrix, check_scored, check_scores
from limo._names import check_choice
from limo.measures.records import find_cut, find_measure
from limo.thresholds.cuts import BestCuts
from limo.thresholds.policy import GLOBAL, PER_INSTANCE, PER_LABEL, SHRINKAGE, usual_family
from limo.thresholds.search import global_cut


class Threshold(BaseEstimator, ABC):
    """What the three families share."""

    measure: str
    cut_: Any

    @abstractmethod
    def _fit(self, best: BestCuts, scores: Matrix, X: Matrix) -> None: ...

    def _cuts(self, scores: Floats, X: Matrix) -> Floats | float:
        return self.cut_

    def fit(self, Y: Matrix, scores: Matrix, X: Matrix = None) -> Self:
        """Choose the cuts from training labels and scores. Only a per-instance rule reads `X`.

        NaN in `Y` is an unknown label, which does not count.
        """
        find_cut(self.measure)
        Y, known_scores, _ = check_scored(Y, scores)
        self._fit(BestCuts(Y, known_scores), scores, X)
        self.n_labels_ = Y.shape[1]
        return self

    def predict(self, scores: Matrix, X: Matrix = None) -> NDArray[np.int64]:
        """The 0/1 matrix of scores that are above their cut."""
        check_is_fitted(self)
        scores = check_scores(scores)
        if scores.shape[1] != self.n_labels_:
            raise ValueError(
                f"scores has {scores.shape[1]} labels, but the rule was fitted on {self.n_labels_}"
            )
        return self._above(scores, X).astype(np.int64)

    def _above(self, scores: Floats, X: Matrix) -> Bools:
        return scores > self._cuts(scores, X)


class GlobalThreshold(Threshold):
    """One threshold for all rows and labels.

    Parameters
    ----------
    measure : str, default="micro_f1"
        The key of the measure to choose the thresholds for.

    Attributes
    ----------
    cut_ : float
        The threshold with the best value of `measure` on the training scores.

    Examples
    --------
    >>> from limo.thresholds import GlobalThreshold
    >>> rule = GlobalThreshold().fit([[1, 0], [0, 1]], [[9, 2], [1, 8]])
    >>> rule.predict([[7, 3]]).tolist()
    [[1, 0]]
    """

    def __init__(self, measure: str = "micro_f1") -> None:
        self.measure = measure

    def _fit(self, best: BestCuts, scores: Matrix, X: Matrix) -> None:
        self.cut_ = global_cut(best, find_measure(self.measure))


class PerLabelThreshold(Threshold):
    """A threshold for each label.

    Each is the best for that label's F1, or for its Hamming loss. A label with no positive is never
    predicted.

    Parameters
    ----------
    measure : str, default="macro_f1"
        The key of the measure to choose the thresholds for.
    shrinkage : float, default=0.0
        With a value s above 0, the threshold of a label with n positives moves s / (n + s) of the
        way to the global threshold. That steadies rare labels.

    Attributes
    ----------
    cut_ : ndarray of shape (n_labels,)
        The thresholds.

    Examples
    --------
    >>> from limo.thresholds import PerLabelThreshold
    >>> rule = PerLabelThreshold().fit([[1, 0], [0, 1]], [[9, 1], [7, 3]])
    >>> rule.predict([[5, 5]]).tolist()
    [[0, 1]]
    """

    def __init__(self, measure: str = "macro_f1", shrinkage: float = 0.0) -> None:
        self.measure = measure
        self.shrinkage = shrinkage

    def _fit(self, best: BestCuts, scores: Matrix, X: Matrix) -> None:
        if not (isinstance(self.shrinkage, Real) and 0 <= self.shrinkage < np.inf):
            raise ValueError(f"shrinkage must be a number of at least 0, not {self.shrinkage!r}")
        self.cut_ = best.of_labels(find_cut(self.measure), self.shrinkage)


class PerInstanceThreshold(Threshold):
    """A threshold for each row, which a regressor predicts.

    The regressor learns the best thresholds of the training rows.

    Parameters
    ----------
    measure : str, default="hamming_loss"
        The key of the measure to choose the thresholds for.
    regressor : regressor or None, default=None
        The default is the authors' ε-SVR with an RBF kernel.
    inputs : {"features", "scores"}, default="features"
        What the regressor reads. For "features", give `X` to `fit` and `predict`.

    Examples
    --------
    >>> from limo.thresholds import PerInstanceThreshold
    >>> Y, scores = [[1, 0], [0, 1]], [[1.9, 1.1], [0.1, 0.9]]
    >>> rule = PerInstanceThreshold().fit(Y, scores, X=[[0], [1]])
    >>> rule.predict(scores, X=[[0], [1]]).tolist()
    [[1, 0], [0, 1]]
    """

    def __init__(
        self, measure: str = "hamming_loss", regressor: Any = None, inputs: str = "features"
    ) -> None:
        self.measure = measure
        self.regressor = regressor
        self.inputs = inputs

    def _inputs(self, scores: Floats, X: Matrix) -> Matrix:
        check_choice("inputs", self.inputs, ("features", "scores"))
        if self.inputs == "scores":
            return scores
        if X is None:
            raise ValueError("a per-instance threshold needs the features: pass X")
        X = check_array(X, accept_sparse="csr", dtype=np.float64, input_name="X")
        if X.shape[0] != len(scores):
            raise ValueError(f"X has {X.shape[0]} rows but scores has {len(scores)}")
        return X

    def _fit(self, best: BestCuts, scores: Matrix, X: Matrix) -> None:
        from limo.thresholds.svr import KernelSVR

        inputs, cuts = self._inputs(check_scores(scores), X), best.of_rows(find_cut(self.measure))
        self.regressor_ = KernelSVR() if self.regressor is None else clone(self.regressor)
        # A row with no known label has no cut.
        self.regressor_.fit(inputs[cuts > -np.inf], cuts[cuts > -np.inf])
        self.n_inputs_ = inputs.shape[1]

    def _cuts(self, scores: Floats, X: Matrix) -> Floats:
        inputs = self._inputs(scores, X)
        if inputs.shape[1] != self.n_inputs_:
            raise ValueError(
                f"X has {inputs.shape[1]} features, but the rule was fitted on {self.n_inputs_}"
            )
        return self.regressor_.predict(inputs)[:, None]


_CLASSES: dict[str, type[Threshold]] = {
    GLOBAL: GlobalThreshold,
    PER_LABEL: PerLabelThreshold,
    PER_INSTANCE: PerInstanceThreshold,
}


def make_threshold(family: str, measure: str | None = None) -> Threshold:
    """An unfitted rule of `family`, for `measure` or else for the family's usual one."""
    check_choice("threshold family", family, _CLASSES)
    if measure is None:
        return _CLASSES[family]()
    find_cut(measure)
    return _CLASSES[family](measure=measure)


def usual_threshold(measure: str) -> Threshold:
    """An unfitted rule of the measure's usual family, which steadies the cuts of rare labels."""
    if usual_family(measure) == PER_LABEL:
        return PerLabelThreshold(measure, SHRINKAGE)
    return GlobalThreshold(measure)
