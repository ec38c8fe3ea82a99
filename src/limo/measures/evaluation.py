"""The measures taken together, and by name."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from limo._arrays import Bools, Matrix, check_labels, check_predicted, check_truth, with_gaps
from limo._deferred import Deferred
from limo._scores import scores_of
from limo.measures.ranking import Ranked, ranked
from limo.measures.records import MEASURES, Measure, configured, find_measure

Measures = str | Measure | Iterable[str | Measure] | None


def measure_value(measure: str | Measure, Y: Matrix, output: Matrix) -> float:
    """A measure of `output`: predictions if it is thresholded, else scores."""
    record = find_measure(measure)
    if record.function is None:
        raise ValueError(f"the measure {record.key!r} has no function")
    if isinstance(record.function, Deferred):
        return record.function(Y, output)
    # A user's function gets plain arrays of its own, with labels that it can add and subtract.
    if record.thresholded:
        (Y, _, known), output = check_predicted(Y, output), check_labels(output).astype(int)
    else:
        found = ranked(Y, output)
        Y, known, output = found.Y, found.known, found.given.copy()
    Y = Y.astype(int) if known is None else with_gaps(Y, ~known)
    try:
        value = record.function(Y, output)
    except Exception as error:
        cause = f"{type(error).__name__}: {error}"
        raise ValueError(f"the measure {record.key!r} failed: {cause}") from error
    try:
        return float(value)
    except (TypeError, ValueError):
        raise ValueError(f"the measure {record.key!r} gave {value!r:.60}, not a number") from None


def for_training(record: Measure) -> Measure:
    """A user's measure that never gets NaN: an unknown cell is a negative that is got right."""
    function = record.function
    if function is None or isinstance(function, Deferred):
        return record

    def without_gaps(Y: Matrix, output: Matrix) -> float:
        lowest = 0 if record.thresholded else output.min() - 1
        return function((Y == 1).astype(int), np.where(np.isnan(Y), lowest, output))

    return replace(record, function=without_gaps)


def _records(measures: Measures) -> list[Measure]:
    if measures is None:
        return list(MEASURES.values())
    return list(map(find_measure, [measures] if isinstance(measures, str | Measure) else measures))


def evaluate(
    Y: Matrix,
    scores: Matrix,
    predictions: Matrix = None,
    *,
    measures: Measures = None,
    zero_division: float = 0,
    Y_train: Matrix = None,
) -> dict[str, float]:
    """Several measures of one model's output.

    The matrices may be NumPy arrays, data frames or PyTorch tensors. If some true labels are
    unknown, each measure uses the known ones.

    Parameters
    ----------
    Y : array-like or sparse matrix of shape (n_rows, n_labels)
        The true labels, as 0 and 1 or as −1 and 1. NaN is an unknown label.
    scores : array-like of shape (n_rows, n_labels) or None
        The model's scores. A higher score means that the label is more relevant. It may be None if
        no measure needs it.
    predictions : array-like or sparse matrix of shape (n_rows, n_labels), default=None
        The predicted labels. Without them, the default measures are the seven that need only
        scores.
    measures : list of str or None, default=None
        The keys of the measures, such as "micro_f1" or "precision_at_5". By default they are the
        paper's eleven.
    zero_division : {0, 1}, default=0
        What 0/0 counts as.
    Y_train : array-like or sparse matrix of shape (n_rows, n_labels), default=None
        The training labels, which give `psp_at_K` its propensities.

    Returns
    -------
    dict
        The value of each measure, by its key.

    Examples
    --------
    >>> from limo.measures import evaluate
    >>> evaluate([[1, 0, 0]], [[0.5, 0.9, 0.1]], measures=["coverage", "precision_at_2"])
    {'coverage': 1.0, 'precision_at_2': 0.5}
    """
    records = [configured(record, zero_division, Y_train) for record in _records(measures)]
    if measures is None and predictions is None:
        records = [record for record in records if not record.thresholded]
    outputs = {}
    for record in records:
        kind, given = record.input, predictions if record.thresholded else scores
        if given is None:
            raise ValueError(f"{record.key} needs `{kind}`")
        if kind not in outputs:
            outputs[kind] = check_predicted(Y, given)[1] if record.thresholded else Ranked(Y, given)
    Y, known = check_truth(Y)
    Y = Y if known is None else with_gaps(Y, ~known)
    return {record.key: measure_value(record, Y, outputs[record.input]) for record in records}


def _of_one_class(positives: Bools, negatives: Bools, axis: int) -> int:
    return int((~positives.any(axis=axis) | ~negatives.any(axis=axis)).sum())


def left_out(Y: Matrix, *, measures: Measures = None) -> dict[str, int]:
    """For each measure, count the rows or labels on which it is undefined.

    A measure leaves these out of its mean. For example, a row with no label has no ranking loss.

    Parameters
    ----------
    Y : array-like or sparse matrix of shape (n_rows, n_labels)
        The true labels, as 0 and 1 or as −1 and 1. NaN is an unknown label.
    measures : list of str or None, default=None
        The keys of the measures, such as "micro_f1" or "precision_at_5". By default they are the
        paper's eleven.

    Returns
    -------
    dict
        For each key, the number of rows, or for a macro measure the number of labels.

    Examples
    --------
    >>> from limo.measures import left_out
    >>> left_out([[1, 0], [0, 0]], measures=["one_error"])
    {'one_error': 1}
    """
    Y, known = check_truth(Y)
    negatives = ~Y if known is None else known & ~Y
    counts = {
        None: 0,
        "rows with no label": int((~Y.any(axis=1)).sum()),
        "rows of one class": _of_one_class(Y, negatives, axis=1),
        "labels with no positive": int((~Y.any(axis=0)).sum()),
        "labels of one class": _of_one_class(Y, negatives, axis=0),
    }
    return {record.key: counts[record.leaves_out] for record in _records(measures)}


@dataclass(frozen=True)
class _Scorer:
    record: Measure

    def __call__(self, estimator: Any, X: Matrix, Y: Matrix) -> float:
        output = estimator.predict(X) if self.record.thresholded else scores_of(estimator, X)
        value = measure_value(self.record, Y, output)
        return value if self.record.higher_is_better else -value

    def __getattr__(self, name: str) -> Any:
        # scikit-learn asks each scorer in a dict what only its own can answer, such as whether it
        # takes weights. One of its own cannot do the scoring: it would give a label that was never
        # positive the probability 1.
        if name.startswith("__") or not name.startswith("_"):
            raise AttributeError(name)
        from sklearn.metrics import make_scorer

        return getattr(make_scorer(measure_value), name)


def scorer(name: str | Measure, *, zero_division: float = 0, Y_train: Matrix = None) -> _Scorer:
    """Make a `scoring` argument for scikit-learn's `GridSearchCV` and `cross_validate`.

    Parameters
    ----------
    name : str
        The key of a measure.
    zero_division : {0, 1}, default=0
        What 0/0 counts as.
    Y_train : array-like or sparse matrix of shape (n_rows, n_labels), default=None
        The training labels, which give `psp_at_K` its propensities.

    Returns
    -------
    callable
        It takes an estimator, `X` and `Y`. A loss is negated, so that higher is always better.

    Examples
    --------
    >>> from sklearn.model_selection import cross_val_score
    >>> import limo
    >>> X, Y = [[1, 0], [0, 1], [1, 1]] * 20, [[1, 0, 0], [0, 1, 0], [1, 1, 1]] * 20
    >>> cross_val_score(limo.MLkNN(), X, Y, scoring=limo.measures.scorer("micro_f1"), cv=3)
    array([1., 1., 1.])
    """
    return _Scorer(configured(name, zero_division, Y_train))
