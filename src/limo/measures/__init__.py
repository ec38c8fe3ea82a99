"""The measures and the two margins: arrays in, numbers out.

`Y` and `predictions` are rows × labels matrices in {0, 1} or {-1, 1}; `scores` are real.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from limo.measures.records import MEASURES, Measure

if TYPE_CHECKING:
    from limo.measures.evaluation import evaluate, left_out, scorer
    from limo.measures.margins import Effectiveness, effectiveness, instance_margins, label_margins
    from limo.measures.ranking import (
        average_precision,
        coverage,
        instance_auc,
        macro_auc,
        macro_average_precision,
        micro_auc,
        one_error,
        ranking_loss,
    )
    from limo.measures.sets import (
        hamming_loss,
        instance_f1,
        jaccard,
        macro_f1,
        macro_precision,
        macro_recall,
        micro_f1,
        micro_precision,
        micro_recall,
        subset_accuracy,
    )
    from limo.measures.top_k import ndcg_at_k, precision_at_k, psp_at_k, recall_at_k

__all__ = [
    "MEASURES",
    "Effectiveness",
    "Measure",
    "average_precision",
    "coverage",
    "effectiveness",
    "evaluate",
    "hamming_loss",
    "instance_auc",
    "instance_f1",
    "instance_margins",
    "jaccard",
    "label_margins",
    "left_out",
    "macro_auc",
    "macro_average_precision",
    "macro_f1",
    "macro_precision",
    "macro_recall",
    "micro_auc",
    "micro_f1",
    "micro_precision",
    "micro_recall",
    "ndcg_at_k",
    "one_error",
    "precision_at_k",
    "psp_at_k",
    "ranking_loss",
    "recall_at_k",
    "scorer",
    "subset_accuracy",
]


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that reading the records costs no import of Numba.
    if name in __all__:
        for part in ("margins", "sets", "ranking", "top_k", "evaluation"):
            if found := getattr(import_module(f"{__name__}.{part}"), name, None):
                return found
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
