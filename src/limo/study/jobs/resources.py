"""How much a job does, and the memory and time to ask a cluster for. Each retry doubles them."""

import math
from collections.abc import Mapping
from typing import NamedTuple

from limo.datasets.catalog import CATALOG
from limo.store.archive import Reader
from limo.study.paths import original
from limo.study.study import Study
from limo.training.entry import MethodEntry

_BASE_MB, _BASE_MINUTES = 1000, 10
# The per-instance threshold's kernel matrix stops growing here.
_KERNEL_ROWS = 10_000
_NYSTROEM_FEATURES = 1000
# Of TF-IDF with character n-grams.
_TEXT_FEATURES, _TEXT_ROW_BYTES = 100_000, 5000
# Splits share a job, and so its start-up, up to this many million fitted score cells.
_WORK_PER_JOB = 25


class _Size(NamedTuple):
    rows: int
    features: int
    labels: int
    feature_bytes: float


def _size_of(study: Study, dataset: str) -> _Size:
    if not (entry := study.datasets[dataset]).path:
        known = CATALOG[entry.name]
        features = _TEXT_FEATURES if known.has_text else known.n_features
        row_bytes = _TEXT_ROW_BYTES if known.has_text else 8 * features
        return _Size(known.n_rows, features, known.n_labels, known.n_rows * row_bytes)
    try:
        prepared = study.paths.data(dataset)
        rows, features, labels = Reader(prepared, "data").meta["shape"]
        return _Size(rows, features, labels, prepared.stat().st_size)
    except (OSError, ValueError):
        # Not parsed yet. A text file grows several times over while it is read.
        parts = [part for part in study.sources[dataset].parts if part.exists()]
        return _Size(1, 1, 1, 10 * sum(part.stat().st_size for part in parts))


def _candidates(method: MethodEntry) -> int:
    return len(method.settings) * max(1, len(method.preprocessing_grid))


def _work(size: _Size, method: MethodEntry | None) -> float:
    """The cost of one split, in millions of score cells that are fitted."""
    fits = _candidates(method) * (method.inner_folds + 1) if method and method.validated else 1
    return size.rows * size.labels / 1e6 * fits


def batches(study: Study, dataset: str, method: str) -> list[list[int]]:
    """The numbers of the splits that each training job fits."""
    dataset = original(dataset)
    entry, count = study.datasets[dataset], study.sources[dataset].n_splits
    step = entry.splits.per_job or count
    if not entry.splits.per_job and not entry.path:
        work = _work(_size_of(study, dataset), study.all_methods[method])
        step = max(1, int(_WORK_PER_JOB / work))
    return [list(range(first, min(first + step, count))) for first in range(0, count, step)]


class Requests:
    """What the rules ask for. `wildcards` has some of `dataset`, `method` and `splits`."""

    def __init__(self, study: Study) -> None:
        self.study = study

    def _job(self, wildcards: Mapping[str, str]) -> tuple[_Size, MethodEntry | None]:
        size = _size_of(self.study, original(wildcards.get("dataset", self.study.solver_dataset)))
        return size, self.study.all_methods.get(wildcards.get("method", ""))

    def priority(self, wildcards: Mapping[str, str]) -> float:
        """Long jobs first, so that no core waits for one at the end."""
        first, last = map(int, wildcards.get("splits", "0-0").split("-")[:2])
        return _work(*self._job(wildcards)) * (last - first + 1)

    def memory(self, wildcards: Mapping[str, str], attempt: int) -> int:
        """Room for the features, the solver's matrices and a kernel, or a tuned method's scores."""
        size, method = self._job(wildcards)
        matrices, features = 12, size.feature_bytes
        if method and method.validated:
            matrices += 2 * min(_candidates(method), 30)
            features += 8 * size.rows * _NYSTROEM_FEATURES
        n_bytes = 5 * features + 8 * size.labels * (matrices * size.rows + 25 * size.features)
        n_bytes += 8 * min(size.rows, _KERNEL_ROWS) ** 2
        return math.ceil(_BASE_MB + n_bytes / 1e6) * 2 ** (attempt - 1)

    def runtime(self, wildcards: Mapping[str, str], attempt: int) -> int:
        """A minute for each million score cells that are fitted: the slowest learner takes half."""
        work, method = self.priority(wildcards), self._job(wildcards)[1]
        if method and method.out_of_fold is None and not method.tuned:
            # Its thresholds need inner folds too.
            work *= 1 + method.inner_folds
        return math.ceil(_BASE_MINUTES + work) * 2 ** (attempt - 1)

    def evaluation_runtime(self, wildcards: Mapping[str, str], attempt: int) -> int:
        n_splits = self.study.sources[original(wildcards["dataset"])].n_splits
        n_fits = n_splits * sum(method.seeds for method in self.study.all_methods.values())
        work = self.priority(wildcards) * n_fits
        return math.ceil(_BASE_MINUTES + work) * 2 ** (attempt - 1)

    def threads(self, wildcards: Mapping[str, str]) -> int:
        return self.study.all_methods[wildcards["method"]].threads
