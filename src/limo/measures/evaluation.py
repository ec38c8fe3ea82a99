"""The measures taken together, and by name."""

from dataclasses import dataclass
from typing import Any

from limo._arrays import Matrix, check_labels, check_predicted, check_scored
from limo._scores import scores_of
from limo.measures import ranking, sets
from limo.measures.records import MEASURES, THRESHOLDED, find_measure


def measure_value(key: str, Y: Matrix, output: Matrix) -> float:
    """The measure `key` of `output`: predictions if it is thresholded, else scores."""
    return getattr(sets if find_measure(key).thresholded else ranking, key)(Y, output)


def evaluate(Y: Matrix, scores: Matrix, predictions: Matrix = None) -> dict[str, float]:
    """All eleven measures by key, or without `predictions` the seven that need none."""
    values = {}
    if predictions is not None:
        checked = check_predicted(Y, predictions)
        values = {key: measure_value(key, *checked) for key in THRESHOLDED}
    Y, scores = check_scored(Y, scores)
    rows = ranking.rank_rows(Y, scores)
    for key, by_group in (
        ("ranking_loss", rows.misordered),
        ("one_error", rows.top_error),
        ("coverage", rows.depth),
        ("average_precision", rows.precision),
        ("instance_auc", rows.auc),
        ("macro_auc", ranking.rank_labels(Y, scores).auc),
        ("micro_auc", ranking.rank_cells(Y, scores).auc),
    ):
        values[key] = ranking.defined_mean(by_group, key)
    return {key: values[key] for key in MEASURES if key in values}


def left_out(Y: Matrix) -> dict[str, int]:
    """For each measure, how many rows (labels, for macro-AUC) it is undefined on."""
    Y = check_labels(Y)
    unlabelled = int((~Y.any(axis=1)).sum())
    unpaired = unlabelled + int(Y.all(axis=1).sum())
    return dict.fromkeys(MEASURES, 0) | {
        "ranking_loss": unpaired,
        "average_precision": unpaired,
        "instance_auc": unpaired,
        "one_error": unlabelled,
        "coverage": unlabelled,
        "macro_auc": int((~Y.any(axis=0) | Y.all(axis=0)).sum()),
    }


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
