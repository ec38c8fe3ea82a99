"""The runs that a study does not rank: those of its sweep, and those on the true labels.

A run that the sweep does not change is the study's own run.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from limo._names import check_choice
from limo.datasets.weak import TRUE_LABELS, Weakening
from limo.study.config import DatasetEntry
from limo.study.config.sweep import Sweep
from limo.study.paths import VARIANT_MARK, slug
from limo.training.entry import MethodEntry


class Point(NamedTuple):
    """`dataset` and `method` are names in paths, which may be those of variants."""

    kind: str
    setting: str
    dataset: str
    method: str


class Variants:
    """The datasets with other training labels, and the methods with other parameters."""

    def __init__(
        self,
        sweep: Sweep | None,
        datasets: Mapping[str, DatasetEntry],
        methods: Mapping[str, MethodEntry],
    ) -> None:
        self.weakenings: dict[str, list[Weakening]] = {}
        self.methods: dict[str, MethodEntry] = {}
        self._datasets = datasets
        self._methods = {key: method for key, method in methods.items() if not method.true_labels}
        self.points: list[Point] = []
        if sweep:
            self.points = list(
                self._of_labels(sweep) if sweep.varies_labels else self._of_methods(sweep)
            )
        for name in sorted(methods.keys() - self._methods.keys()):
            self.methods[key := f"{name}{VARIANT_MARK}true"] = methods[name]
            self.points += [Point(TRUE_LABELS, "none", dataset, key) for dataset in datasets]

    def _of_labels(self, sweep: Sweep) -> Iterator[Point]:
        # Scores from elsewhere were trained on one set of labels.
        trained = [key for key, method in self._methods.items() if not method.scores]
        for dataset, entry in self._datasets.items():
            for (kind, value), steps in sweep.weakenings(entry.training_labels).items():
                key = dataset
                if steps != entry.training_labels.steps:
                    key += VARIANT_MARK + (f"{kind or 'share'}-{value}" if steps else "clean")
                    self.weakenings[key] = steps
                yield from (Point(kind, str(value), key, method) for method in trained)

    def _of_methods(self, sweep: Sweep) -> Iterator[Point]:
        for name in sweep.methods:
            check_choice("method", name, [method.name for method in self._methods.values()])
        for value in sweep.values:
            for key, method in self._methods.items():
                if (variant := sweep.variant(method, value)) is not method:
                    key += VARIANT_MARK + slug(str(value))
                    self.methods[key] = variant
                yield from (Point("", str(value), dataset, key) for dataset in self._datasets)
        if not self.methods:
            raise ValueError(
                f"sweep: no method has {sweep.parameter!r}; name some in its `methods`"
            )
