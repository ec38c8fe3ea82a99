"""The measures taken together, and by name."""

from dataclasses import dataclass
from typing import Any

from limo._arrays import Bools, Matrix, check_labels, check_predicted
from limo._scores import scores_of
from limo.measures.ranking import Ranked
from limo.measures.records import MEASURES, Measure, find_measure


def measure_value(measure: str | Measure, Y: Matrix, output: Matrix) -> float:
    """A measure of `output`: predictions if it is thresholded, else scores."""
    record = find_measure(measure)
    if record.function is None:
        raise ValueError(f"the measure {record.key!r} has no function")
    return record.function(Y, output)


def evaluate(Y: Matrix, scores: Matrix, predictions: Matrix = None) -> dict[str, float]:
    """All eleven measures by key, or without `predictions` the seven that need none."""
    if predictions is not None:
        predictions = check_predicted(Y, predictions)[1]
    ranked, values = Ranked(Y, scores), {}
    for key, record in MEASURES.items():
        output = predictions if record.thresholded else ranked
        if output is not None:
            values[key] = measure_value(record, ranked.Y, output)
    return values


def _of_one_class(Y: Bools, axis: int) -> int:
    return int((~Y.any(axis=axis) | Y.all(axis=axis)).sum())


def left_out(Y: Matrix) -> dict[str, int]:
    """For each measure, how many rows (labels, for macro-AUC) it is undefined on."""
    Y = check_labels(Y)
    counts = {
        None: 0,
        "rows with no label": int((~Y.any(axis=1)).sum()),
        "rows of one class": _of_one_class(Y, axis=1),
        "labels of one class": _of_one_class(Y, axis=0),
    }
    return {key: counts[record.leaves_out] for key, record in MEASURES.items()}


@dataclass(frozen=True)
class _Scorer:
    key: str

    def __call__(self, estimator: Any, X: Matrix, Y: Matrix) -> float:
        record = MEASURES[self.key]
        output = estimator.predict(X) if record.thresholded else scores_of(estimator, X)
        value = measure_value(self.key, Y, output)
        return value if record.higher_is_better else -value


def scorer(name: str) -> _Scorer:
    """A `scoring=` for `GridSearchCV` and `cross_validate`. A loss is negated, as is usual."""
    return _Scorer(find_measure(name).key)
