"""The stored scores, measured again under two other readings of the paper's baselines."""

import numpy as np
import pandas as pd

from limo._arrays import Bools, Floats
from limo.measures.evaluation import evaluate
from limo.paper.variants import DATASETS
from limo.store.data import SplitData
from limo.store.scores import StoredScores
from limo.study.jobs.report_tasks import ComputeSection
from limo.training.outputs import Outputs

UNSEEN_LABELS, BINARY_GFM, BOTH = "unseen_labels", "binary_gfm", "both"
_CELL = ["reading", "dataset", "method", "measure"]


def _lenient(Y: Bools, scores: Floats) -> dict[str, float]:
    """One-error in which a tie at the top is right if any of the tied labels is relevant."""
    is_right = (Y & (scores == scores.max(axis=1, keepdims=True))).any(axis=1)
    return {"one_error": float(1 - is_right[Y.any(axis=1)].mean())}


def changed_values(
    method: str, outputs: Outputs, Y: Bools, Y_train: Bools
) -> dict[str, dict[str, float]]:
    """For each reading, the measures of one split that it may change. No prediction changes."""
    scores = outputs.test_scores
    if method in ("br", "br-hinge"):
        # LIBSVM's MATLAB binding gives +1 for a model that saw only one class.
        as_libsvm = np.where((Y_train == Y_train[0]).all(axis=0), 1.0, scores)
        values = evaluate(Y, as_libsvm)
        return {
            UNSEEN_LABELS: values,
            BINARY_GFM: _lenient(Y, scores),
            BOTH: values | _lenient(Y, as_libsvm),
        }
    if method == "gfm":
        binary = np.asarray(outputs.predictions, dtype=np.float64)
        return dict.fromkeys((BINARY_GFM, BOTH), evaluate(Y, binary) | _lenient(Y, binary))
    return dict.fromkeys((BINARY_GFM, BOTH), _lenient(Y, scores))


def compute(task: ComputeSection) -> dict[str, pd.DataFrame]:
    """Means over the splits."""
    rows = []
    for dataset in filter(task.data.get, DATASETS):
        data = SplitData(task.data[dataset], task.splits[dataset])
        labels = [(data.test(split).Y, data.training(split).Y) for split in range(len(data))]
        for name in (name for name in task.scores if name.startswith(f"{dataset}/")):
            stored, method = StoredScores(task.scores[name]), name.split("/")[1]
            for split in stored.fits:
                changed = changed_values(method, stored.outputs(split, 0), *labels[split])
                for reading, values in changed.items():
                    rows += [(reading, dataset, method, *item) for item in values.items()]
    runs = pd.DataFrame(rows, columns=[*_CELL, "value"])
    return {"readings": runs.groupby(_CELL, sort=False, as_index=False)["value"].mean()}
