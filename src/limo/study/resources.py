"""Memory and time to ask a cluster for. Generous guesses, doubled at each retry."""

import math
from dataclasses import dataclass

from limo.study.config import MethodEntry

_BASE_MB, _BASE_MINUTES = 1000, 10
# The per-instance threshold's kernel matrix stops growing here.
_KERNEL_ROWS = 10_000
_NYSTROEM_FEATURES = 1000


@dataclass(frozen=True)
class Size:
    """A dataset's shape, and the bytes of its features."""

    rows: int
    features: int
    labels: int
    feature_bytes: float


def candidates(method: MethodEntry) -> int:
    """How many parameter settings and pipelines a method tries."""
    return len(method.settings) * max(1, len(method.preprocessing_grid))


def fits_per_split(method: MethodEntry) -> int:
    """About how many models a method fits on one split."""
    return candidates(method) * (method.inner_folds + 1) if method.validated else 1


def work(size: Size, method: MethodEntry | None, n_splits: int) -> float:
    """A job's cost in millions of score cells, which orders the jobs and sizes their time."""
    return size.rows * size.labels / 1e6 * n_splits * (fits_per_split(method) if method else 1)


def memory_mb(size: Size, method: MethodEntry | None, attempt: int) -> int:
    """Room for the features, the solver's matrices and a kernel, or a tuned method's scores."""
    matrices, features = 12, size.feature_bytes
    if method and method.validated:
        matrices += 2 * min(candidates(method), 30)
        features += 8 * size.rows * _NYSTROEM_FEATURES
    n_bytes = 5 * features + 8 * size.labels * (matrices * size.rows + 25 * size.features)
    n_bytes += 8 * min(size.rows, _KERNEL_ROWS) ** 2
    return math.ceil(_BASE_MB + n_bytes / 1e6) * 2 ** (attempt - 1)


def runtime_minutes(size: Size, method: MethodEntry | None, n_splits: int, attempt: int) -> int:
    """A minute for each million score cells that are fitted: the slowest learner takes half."""
    return math.ceil(_BASE_MINUTES + work(size, method, n_splits)) * 2 ** (attempt - 1)
