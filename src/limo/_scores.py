"""One score matrix out of the many forms in which scikit-learn estimators give scores."""

from typing import Any

import numpy as np

from limo._arrays import Floats, Matrix, check_scores


def positive_probability(probabilities: Matrix, classes: Any) -> Floats:
    """The column of class 1, which is absent for a label that was never positive."""
    probabilities = np.asarray(probabilities, dtype=np.float64)
    if probabilities.ndim == 1:
        return probabilities
    if classes is None:
        classes = [0, 1] if probabilities.shape[1] == 2 else [0]
    return probabilities[:, np.asarray(classes) == 1].sum(axis=1)


def scores_of(estimator: Any, X: Matrix) -> Floats:
    """Rows × labels scores, from `decision_function` or else `predict_proba`."""
    name = type(estimator).__name__
    if hasattr(estimator, "decision_function"):
        scores = estimator.decision_function(X)
    elif hasattr(estimator, "predict_proba"):
        scores = estimator.predict_proba(X)
        if isinstance(scores, list) and hasattr(scores[0], "shape"):
            classes = getattr(estimator, "classes_", None)
            per_label = classes if isinstance(classes, list) else [None] * len(scores)
            scores = np.column_stack(list(map(positive_probability, scores, per_label)))
    else:
        raise ValueError(f"{name} gives no scores: it has no decision_function or predict_proba")
    return check_scores(scores, f"the scores of {name}")
