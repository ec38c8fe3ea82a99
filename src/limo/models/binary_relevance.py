"""Binary relevance: one binary classifier a label."""

import logging
from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from sklearn.base import ClassifierMixin, clone
from sklearn.svm import LinearSVC
from sklearn.utils import check_array
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import has_fit_parameter

from limo._arrays import Bools, Floats, Matrix
from limo._scores import own_copy, positive_probability
from limo._seeding import draw_seed, seeded
from limo.models.base import MultiLabelClassifier, Positive, with_short_indices
from limo.models.weights import rows_that_count

# Non-zeros × labels.
_SLOW_WORK = 2**21
_log = logging.getLogger(__name__)


class SolvedSVM(ClassifierMixin):
    """One label's linear SVM, from the weights that our solver found. The last is the intercept."""

    def __init__(self, weights: Floats) -> None:
        self.coef_, self.intercept_ = weights[None, :-1], weights[-1:]
        self.classes_ = np.array([0, 1])

    def decision_function(self, X: Matrix) -> Floats:
        """Each row's margin."""
        return check_array(X, accept_sparse="csr") @ self.coef_[0] + self.intercept_

    def predict(self, X: Matrix) -> Matrix:
        """1 for each row with a positive margin, else 0."""
        return (self.decision_function(X) > 0).astype(int)


def _fit_label(template: Any, X: Matrix, label: Bools, solver: Any, **fit_params: Any) -> Any:
    weights = solver and solver.solve(label)
    if weights is not None:
        return SolvedSVM(weights)
    # The default SVM leaves X as it is, and a copy for each label would slow it.
    rows = X if type(template) is LinearSVC else own_copy(X, template)
    return clone(template).fit(rows, label.astype(int), **fit_params)


@dataclass(eq=False, repr=False)
class BinaryRelevance(MultiLabelClassifier):
    """One binary classifier for each label.

    Scores come from the classifier's `decision_function`, or else from its `predict_proba`.
    Predictions come from its `predict`. A label that is constant in training gets the lowest or the
    highest training score.

    Parameters
    ----------
    estimator : binary classifier or None, default=None
        It is copied for each label. The default is a linear SVM with the squared hinge loss, as
        `LinearSVC(C=C)`.
    C : float, default=1.0
        The weight of the default SVM's loss. You can also set it as `estimator__C`.
    random_state : int, RandomState or None, default=0
        Seeds a classifier that has no seed of its own.

    Attributes
    ----------
    estimators_ : list
        The classifier of each label, or None if the label is constant. A default SVM has `coef_`,
        `intercept_`, `decision_function` and `predict`. On large sparse data it is not a
        `LinearSVC`.

    Examples
    --------
    >>> from limo import BinaryRelevance
    >>> X, Y = [[1, 0], [0, 1], [1, 1]] * 20, [[1, 0, 0], [0, 1, 0], [1, 1, 1]] * 20
    >>> BinaryRelevance(C=10).fit(X, Y).predict([[1, 0]]).tolist()
    [[1, 0, 0]]
    """

    estimator: Any = None
    _: KW_ONLY
    C: Positive = 1.0
    random_state: Any = 0

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The parameters. For the default SVM, `estimator__C` is another name for `C`."""
        params = super().get_params(deep)
        if deep and self.estimator is None:
            params["estimator__C"] = self.C
        return params

    def set_params(self, **params: Any) -> Self:
        """Set parameters. For the default SVM, `estimator__C` is another name for `C`."""
        if params.get("estimator", self.estimator) is None and "estimator__C" in params:
            value = params.pop("estimator__C")
            # Given both names, as after `get_params`, the one that changes counts.
            if value != self.C:
                params["C"] = value
        return super().set_params(**params)

    def _check_parameters(self) -> None:
        super()._check_parameters()
        if self.estimator is not None and self.C != 1:
            raise ValueError("C is for the default SVM: set it on your `estimator`")

    def _bytes_to_fit(self, n_rows: int, n_features: int, n_labels: int) -> float:
        return n_labels * (n_rows + 8.0 * n_features)

    def _template(self) -> Any:
        # The usual limit of 1,000 passes can stop well short of the optimum.
        default = LinearSVC(C=self.C, max_iter=100_000)
        template = default if self.estimator is None else clone(self.estimator)
        if not (hasattr(template, "decision_function") or hasattr(template, "predict_proba")):
            raise ValueError(
                f"{type(template).__name__} gives no scores: it has no decision_function "
                "or predict_proba"
            )
        return seeded(template, draw_seed(self.random_state))

    def _shared_solver(self, X: Matrix, n_labels: int) -> Any:
        """Our solver of the default SVM, where liblinear would be slow: on large data."""
        # The size of a sparse matrix is its number of non-zeros.
        if self.estimator is not None or X.size * n_labels < _SLOW_WORK:
            return None
        from limo.solvers import svm

        return svm.make_solver(X, self.C)

    def fit(self, X: Matrix, y: Matrix, sample_weight: Matrix = None) -> Self:
        """Fit a classifier for each label that has both classes; `estimators_` has None else."""
        template = self._template()
        if sample_weight is not None and not has_fit_parameter(template, "sample_weight"):
            raise ValueError(f"{type(template).__name__} takes no sample_weight")
        X, Y, _, weights = rows_that_count(*self._check_training(X, y), sample_weight)
        X = with_short_indices(X)
        self._always, self._has_margins = Y.all(axis=0), hasattr(template, "decision_function")
        solver = self._shared_solver(X, Y.shape[1]) if weights is None else None
        fit_params = {} if weights is None else {"sample_weight": weights}
        self.estimators_: list[Any] = []
        for done, label in enumerate(Y.T, start=1):
            varies = label.any() and not label.all()
            model = _fit_label(template, X, label, solver, **fit_params) if varies else None
            self.estimators_.append(model)
            if done % 100 == 0:
                _log.info("label %d of %d", done, Y.shape[1])
        self._constants = np.where(self._always, 1.0, -1.0 if self._has_margins else 0.0)
        if self._has_margins and None in self.estimators_:
            # Many margins lie below -1, which would rank a label never seen above them.
            scores = self._scores(X)
            self._constants = np.where(self._always, scores.max(), scores.min())
        return self

    def decision_function(self, X: Matrix) -> Floats:
        """Rows × labels scores."""
        return self._scores(with_short_indices(self._check_queries(X)))

    def _linear_scores(self, X: Matrix) -> Floats:
        """The default SVMs' scores in one product, which spares a check of `X` for each label."""
        W, intercepts = np.zeros((X.shape[1], len(self._constants))), self._constants.copy()
        for label, model in enumerate(self.estimators_):
            if model is not None:
                W[:, label], intercepts[label] = model.coef_[0], model.intercept_[0]
        return X @ W + intercepts

    def _probabilities(self, X: Matrix) -> Floats:
        probabilities = np.tile(self._always.astype(np.float64), (X.shape[0], 1))
        for label, model in enumerate(self.estimators_):
            if model is not None:
                by_class = model.predict_proba(own_copy(X, model))
                probabilities[:, label] = positive_probability(by_class, [0, 1])
        return probabilities

    def _scores(self, X: Matrix) -> Floats:
        if self.estimator is None:
            return self._linear_scores(X)
        if not self._has_margins:
            return self._probabilities(X)
        scores = np.tile(self._constants, (X.shape[0], 1))
        for label, model in enumerate(self.estimators_):
            if model is not None:
                scores[:, label] = np.ravel(model.decision_function(own_copy(X, model)))
        return scores

    @available_if(lambda self: hasattr(self.estimator, "predict_proba"))
    def predict_proba(self, X: Matrix) -> Floats:
        """Rows × labels probabilities, if the classifier has them; 0 or 1 for a constant label."""
        return self._probabilities(with_short_indices(self._check_queries(X)))

    def predict(self, X: Matrix) -> Matrix:
        """The 0/1 matrix of the classifiers' own decisions."""
        X = with_short_indices(self._check_queries(X))
        if self.estimator is None:
            fitted = [model is not None for model in self.estimators_]
            return self._as_labels(np.where(fitted, self._scores(X) > 0, self._always))
        predictions = np.tile(self._always, (X.shape[0], 1))
        for label, model in enumerate(self.estimators_):
            if model is not None:
                predictions[:, label] = model.predict(own_copy(X, model)) == 1
        return self._as_labels(predictions)
