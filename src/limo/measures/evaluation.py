"""The measures taken together, and by name."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from limo._arrays import (
    Bools,
    Matrix,
    check_labels,
    check_predicted,
    check_scored,
    check_scores,
    check_truth,
    with_gaps,
)
from limo._deferred import Deferred
from limo._scores import scores_of
from limo.measures.ranking import Ranked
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
    if isinstance(output, Ranked):
        (Y, known), output = (output.Y, output.known), output.given.copy()
    elif record.thresholded:
        (Y, _, known), output = check_predicted(Y, output), check_labels(output).astype(int)
    else:
        (Y, _, known), output = check_scored(Y, output), check_scores(output).copy()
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
    """The values of `measures` by key.

    By default these are the eleven, or without `predictions` the seven that need none. `scores`
    may be None if no measure needs them. `zero_division` settles 0/0 in the measures of
    predictions, and `psp_at_K` needs the training labels `Y_train`. NaN in `Y` is an unknown
    label, and each measure uses the known cells. The matrices may be PyTorch tensors.

    >>> from limo.measures import evaluate
    >>> evaluate([[1, 0, 0]], [[0.5, 0.9, 0.1]], measures=["coverage", "precision_at_2"])
    {'coverage': 1.0, 'precision_at_2': 0.5}
    """
    records = _records(measures)
    if measures is None and predictions is None:
        records = [record for record in records if not record.thresholded]
    outputs = {}
    for record in records:
        kind, given = ("predictions", predictions) if record.thresholded else ("scores", scores)
        if given is None:
            raise ValueError(f"{record.key} needs `{kind}`")
        if kind not in outputs:
            outputs[kind] = check_predicted(Y, given)[1] if record.thresholded else Ranked(Y, given)
    Y, known = check_truth(Y)
    Y = Y if known is None else with_gaps(Y, ~known)
    return {
        record.key: measure_value(
            configured(record, zero_division, Y_train),
            Y,
            outputs["predictions" if record.thresholded else "scores"],
        )
        for record in records
    }


def _of_one_class(positives: Bools, negatives: Bools, axis: int) -> int:
    return int((~positives.any(axis=axis) | ~negatives.any(axis=axis)).sum())


def left_out(Y: Matrix, *, measures: Measures = None) -> dict[str, int]:
    """For each measure, how many rows (labels, for a macro measure) it is undefined on.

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
    """A `scoring=` for `GridSearchCV` and `cross_validate`. A loss is negated, as is usual.

    >>> from sklearn.model_selection import cross_val_score
    >>> import limo
    >>> X, Y = [[1, 0], [0, 1], [1, 1]] * 20, [[1, 0, 0], [0, 1, 0], [1, 1, 1]] * 20
    >>> cross_val_score(limo.MLkNN(), X, Y, scoring=limo.measures.scorer("micro_f1"), cv=3)
    array([1., 1., 1.])
    """
    return _Scorer(configured(name, zero_division, Y_train))
