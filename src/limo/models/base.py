"""What every estimator shares: input checks, tags and the shape of its outputs."""

import math
from abc import ABC, abstractmethod
from dataclasses import fields, is_dataclass
from functools import partial
from numbers import Integral, Real
from typing import Annotated, Any, get_args

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from limo._arrays import Bools, Floats, Matrix, check_predicted, check_truth
from limo._memory import require_memory
from limo.models.advice import warn_of_uneven_scales


def check_number(
    name: str, value: Any, *, zero_allowed: bool = False, most: float = math.inf
) -> None:
    """Raise a ValueError unless `value` is a finite positive number of at most `most`."""
    is_number = isinstance(value, Real) and math.isfinite(value)
    if not is_number or value < 0 or (value == 0 and not zero_allowed):
        least = "of at least 0" if zero_allowed else "above 0"
        raise ValueError(f"{name} must be a finite number {least}, not {value!r}")
    if value > most:
        raise ValueError(f"{name} must be at most {most}, not {value!r}")


def check_count(name: str, value: Any, least: int = 1) -> None:
    """Raise a ValueError unless `value` is a whole number of at least `least`."""
    if not isinstance(value, Integral) or value < least:
        raise ValueError(f"{name} must be a whole number of at least {least}, not {value!r}")


def check_flag(name: str, value: Any) -> None:
    """Raise a ValueError unless `value` is True or False; the text "False" would count as true."""
    if value not in (True, False):
        raise ValueError(f"{name} must be True or False, not {value!r}")


# The types of parameters. Each carries the check that `_check_parameters` makes.
Positive = Annotated[float, check_number]
NonNegative = Annotated[float, partial(check_number, zero_allowed=True)]
Share = Annotated[float, partial(check_number, zero_allowed=True, most=1)]
PositiveShare = Annotated[float, partial(check_number, most=1)]
Count = Annotated[int, check_count]
TwoOrMore = Annotated[int, partial(check_count, least=2)]
Flag = Annotated[bool, check_flag]


def with_short_indices(X: Matrix) -> Matrix:
    """`X` with 32-bit indices if it is CSR: liblinear, libsvm and trees take no others."""
    if sparse.issparse(X) and max(X.nnz, *X.shape) < 2**31:
        parts = (X.data, X.indices.astype(np.int32), X.indptr.astype(np.int32))
        return sparse.csr_array(parts, shape=X.shape)
    return X


class MultiLabelClassifier(ClassifierMixin, BaseEstimator):
    """A classifier of rows × labels matrices in {0, 1} or {-1, 1}. It predicts 0/1.

    A subclass declares its parameters as the fields of a `dataclass(eq=False, repr=False)`, which
    keeps scikit-learn's hash and repr. A field's type, such as `Positive`, says what it takes.

    `fit(X, y)` keeps the columns of a data frame `y` as `label_names_`.

    With the attribute `keeps_copies_together`, a model's `leave_one_out_scores()` already allow
    for copies of a row. `Tunable` says how a model can make its tuning faster.

    A model file leaves out the attributes that `not_stored` names, which only training reads.
    """

    #: Whether `fit` takes NaN in `y` for cells that are unknown.
    takes_unknown_labels: bool = False
    #: Whether one large feature spoils a fit, as for a penalty or a distance.
    _needs_even_scales = True
    #: The score above which `predict` takes a label, unless a subclass has a rule of its own.
    _boundary = 0.0

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.target_tags.single_output = False
        tags.target_tags.multi_output = True
        tags.classifier_tags.multi_class = False
        tags.classifier_tags.multi_label = True
        return tags

    def _check_parameters(self) -> None:
        """Raise a ValueError for a wrong parameter. A study calls this before it has any data."""
        for field in fields(self) if is_dataclass(self) else ():
            value, kinds = getattr(self, field.name), (field.type, *get_args(field.type))
            if value is None and type(None) in kinds:
                continue
            for kind in kinds:
                for check in filter(callable, getattr(kind, "__metadata__", ())):
                    check(field.name, value)

    def _bytes_to_fit(self, n_rows: int, n_features: int, n_labels: int) -> float:
        """Roughly the memory that a fit takes beyond its input."""
        return 10.0 * n_rows * n_labels

    def _check_features(self, X: Matrix, *, reset: bool) -> Matrix:
        X = validate_data(self, X, accept_sparse="csr", dtype=np.float64, order="C", reset=reset)
        return sparse.csr_array(X) if sparse.issparse(X) else X

    def _check_labels(self, Y: Matrix) -> Bools:
        labels, known = check_truth(Y)
        if known is not None and not self.takes_unknown_labels:
            row, column = np.unravel_index(known.argmin(), known.shape)
            raise ValueError(
                f"Y has NaN at row {row}, column {column}, but this {type(self).__name__} takes no "
                "unknown labels. Mark them as irrelevant, or use LogisticRelevance or "
                'LIMO(solver="batch").'
            )
        return labels

    def _check_training(self, X: Matrix, Y: Matrix) -> tuple[Matrix, Bools]:
        self._check_parameters()
        name = type(self).__name__
        if Y is None:
            raise ValueError(f"{name} requires y to be passed, but the target y is None")
        if getattr(X, "shape", ())[:1] == (0,):
            raise ValueError("X has no rows")
        X = self._check_features(X, reset=True)
        if getattr(Y, "ndim", 0) == 2:
            (n_rows, n_features), n_labels = X.shape, Y.shape[1]
            work = f"{name} on {n_rows:,} rows, {n_features:,} features and {n_labels:,} labels"
            require_memory(self._bytes_to_fit(n_rows, n_features, n_labels), work)
        if self._needs_even_scales and getattr(self, "estimator", None) is None:
            warn_of_uneven_scales(name, X)
        labels = self._check_labels(Y)
        if X.shape[0] != len(labels):
            raise ValueError(f"X has {X.shape[0]} rows but Y has {len(labels)}")
        # `cross_val_predict` needs an array with an entry for each label. Scorers would take a
        # vector of one or two label numbers for a binary problem, so each entry is a row.
        self.classes_ = np.tile([0, 1], (labels.shape[1], 1))
        if hasattr(Y, "columns"):
            self.label_names_ = np.fromiter(Y.columns, dtype=object)
        elif hasattr(self, "label_names_"):
            del self.label_names_
        self._label_dtype = Y.dtype if getattr(Y, "dtype", np.dtype(object)).kind in "biuf" else int
        return X, labels

    def _check_queries(self, X: Matrix) -> Matrix:
        check_is_fitted(self)
        X = self._check_features(X, reset=False)
        n_rows, n_labels = X.shape[0], len(self.classes_)
        require_memory(8.0 * n_rows * n_labels, f"Scoring {n_rows:,} rows on {n_labels:,} labels")
        return X

    def _as_labels(self, predictions: Matrix) -> Matrix:
        return predictions.astype(self._label_dtype, copy=False)

    def predict(self, X: Matrix) -> Matrix:
        """The 0/1 matrix of labels that are more likely than not, by their scores."""
        return self._as_labels(self.decision_function(X) > self._boundary)

    def score(self, X: Matrix, y: Matrix, sample_weight: Matrix = None) -> float:
        """Share of rows whose known labels are all right. See also `limo.measures.scorer`."""
        fitted, given = list(getattr(self, "label_names_", ())), list(getattr(y, "columns", ()))
        if fitted != given and set(fitted) == set(given):
            raise ValueError("y has its labels in another order; use y[model.label_names_]")
        Y, predictions, known = check_predicted(y, self.predict(X))
        rows = slice(None) if known is None else known.any(axis=1)
        weights = None if sample_weight is None else np.asarray(sample_weight)[rows]
        return float(np.average((predictions == Y).all(axis=1)[rows], weights=weights))


class HeldOutClassifier(MultiLabelClassifier):
    """A classifier whose fit also gives held-out scores of the training rows."""

    _held_out: Floats
    not_stored = ("_held_out",)

    def leave_one_out_scores(self) -> Floats:
        """Each training row's scores, from a model or members that did not train on it."""
        check_is_fitted(self)
        return self._held_out.copy()


class ProbabilityClassifier(MultiLabelClassifier, ABC):
    """A classifier whose scores are probabilities."""

    @abstractmethod
    def _probabilities(self, X: Matrix) -> Floats: ...

    def predict_proba(self, X: Matrix) -> Floats:
        """Rows × labels probabilities that the label is relevant."""
        return self._probabilities(self._check_queries(X))

    def decision_function(self, X: Matrix) -> Floats:
        """Rows × labels scores: the probabilities."""
        return self.predict_proba(X)

    def predict(self, X: Matrix) -> Matrix:
        """The 0/1 matrix of labels that are more likely than not."""
        return self._as_labels(self.predict_proba(X) > 0.5)
