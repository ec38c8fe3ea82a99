"""Multi-label measures, margins and the LIMO learner of Wu and Zhou (ICML 2017)."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from limo import datasets, measures, thresholds
    from limo.models.auto_stack import AutoStack
    from limo.models.binary_relevance import BinaryRelevance
    from limo.models.chain import ClassifierChain
    from limo.models.chain_ensemble import ChainEnsemble
    from limo.models.gfm import GFM
    from limo.models.kernel_ridge import KernelRidgeClassifier
    from limo.models.label_powerset import LabelPowerset
    from limo.models.limo import LIMO
    from limo.models.limo_cv import LIMOCV
    from limo.models.logistic import LogisticRelevance
    from limo.models.ml_knn import MLkNN
    from limo.models.prior import LabelPrior
    from limo.models.rakel import RAkEL
    from limo.models.rank_svm import RankSVM

__version__ = "0.2.0"
__all__ = [
    "GFM",
    "LIMO",
    "LIMOCV",
    "AutoStack",
    "BinaryRelevance",
    "ChainEnsemble",
    "ClassifierChain",
    "KernelRidgeClassifier",
    "LabelPowerset",
    "LabelPrior",
    "LogisticRelevance",
    "MLkNN",
    "RAkEL",
    "RankSVM",
    "datasets",
    "measures",
    "thresholds",
]

# Loaded on first use: scikit-learn and Numba take seconds, and most jobs need only a part.
_ESTIMATOR_MODULES = {
    "AutoStack": "limo.models.auto_stack",
    "BinaryRelevance": "limo.models.binary_relevance",
    "ChainEnsemble": "limo.models.chain_ensemble",
    "ClassifierChain": "limo.models.chain",
    "GFM": "limo.models.gfm",
    "KernelRidgeClassifier": "limo.models.kernel_ridge",
    "LabelPowerset": "limo.models.label_powerset",
    "LabelPrior": "limo.models.prior",
    "LIMO": "limo.models.limo",
    "LIMOCV": "limo.models.limo_cv",
    "LogisticRelevance": "limo.models.logistic",
    "MLkNN": "limo.models.ml_knn",
    "RAkEL": "limo.models.rakel",
    "RankSVM": "limo.models.rank_svm",
}


def __getattr__(name: str) -> Any:
    if name in _ESTIMATOR_MODULES:
        return getattr(import_module(_ESTIMATOR_MODULES[name]), name)
    if name in __all__:
        return import_module(f"limo.{name}")
    raise AttributeError(f"module 'limo' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
