"""A validated config, with the files that it refers to."""

import os
import sys
from collections.abc import Mapping, Sequence
from itertools import product
from pathlib import Path
from typing import Any

from limo.report.outline import Outline
from limo.report.registry import sections_of
from limo.store.written import check_tables_unedited
from limo.study import methods
from limo.study.config import StudyConfig, parse_config
from limo.study.config.check import check_code
from limo.study.config.sweep import TRAINING_SHARE
from limo.study.config.yaml_file import read_yaml
from limo.study.paths import Paths, original, slug
from limo.study.reuse.finished import find_finished
from limo.study.reuse.matching import Reuse, match
from limo.study.sources import find_source
from limo.study.variants import Point, Variants
from limo.training.builtin import DEFAULT_METHODS
from limo.training.entry import is_builtin, training_of


class Study:
    """The study `config`, whose relative paths start at `folder`. It writes under `root`.

    Datasets and methods are keyed by their names in paths.
    """

    def __init__(
        self,
        config: StudyConfig,
        folder: Path,
        root: Path = Path(),
        config_files: Sequence[Path] = (),
    ) -> None:
        self.config, self.folder, self.paths = config, folder, Paths(config.study, root)
        self.datasets = {slug(entry.name): entry for entry in config.datasets}
        entries = {slug(entry.name): entry for entry in config.methods}
        #: Those that are ranked.
        self.methods = {key: entry for key, entry in entries.items() if not entry.true_labels}
        self.sources = {
            key: find_source(entry, folder, self.paths) for key, entry in self.datasets.items()
        }
        self.measures = config.measure_recipes
        common = methods.study_code(
            config, folder, [*config_files, self.paths.work, self.paths.report]
        )
        self.measures_code = methods.measures_code(self.measures, common)
        self.variants = Variants(config.sweep, self.datasets, entries)
        #: With the variants of a sweep, and those on the true labels.
        self.all_methods = self.methods | self.variants.methods
        self.trainings = {
            key: training_of(entry, self.measures, config.out_of_fold)
            for key, entry in self.all_methods.items()
            if not entry.scores
        }
        self.user_code = {
            key: methods.training_code(self.all_methods[key], training, common)
            for key, training in self.trainings.items()
        }
        estimators = tuple(entry.estimator for entry in config.methods)
        self.sections = sections_of(Outline(tuple(config.sections), estimators))
        self.solver_dataset = slug(str(config.solver_dataset))
        self.reuse = self._match(config.reuse) if config.reuse else None
        #: Each dataset with each method, without what a sweep adds, as an ordered set.
        self.own_runs = dict.fromkeys(product(self.datasets, self.methods)).keys()
        #: For each dataset and method that has a result: whether a finished study gives it.
        self.runs = {run: self._is_reused(*run) for run in self.own_runs}
        for point in self.variants.points:
            # Several kinds share the run at the rate 0.
            if (run := (point.dataset, point.method)) not in self.own_runs:
                self.runs[run] = self.runs.get(run, True) and self._is_point_reused(point)
        #: Those that no finished study gives.
        self.new_runs = [run for run, is_reused in self.runs.items() if not is_reused]
        if self.reuse and any(self._is_reused(*run) for run in self.new_runs):
            self.reuse.refuse("it has another `sweep` or `ranking`", "some values of the curves")
        for dataset, method in self.runs:
            self._check_rate(dataset, method)

    def _match(self, reuse: str) -> Reuse:
        finished = find_finished(reuse, self.folder)
        if finished.folder.resolve() == self.paths.report.resolve():
            raise ValueError(f"reuse: this study would overwrite {reuse}; give it another `study`")
        check_tables_unedited(finished.folder)
        sources = {entry.name: self.sources[key] for key, entry in self.datasets.items()}
        with_own_code = {self.all_methods[key].name for key, code in self.user_code.items() if code}
        return match(finished, self.config, sources, with_own_code)

    def _is_reused(self, dataset: str, method: str) -> bool:
        names = self.datasets[original(dataset)].name, self.all_methods[method].name
        return bool(self.reuse and self.reuse.takes(*names))

    def _is_point_reused(self, point: Point) -> bool:
        if not (self.reuse and self._is_reused(point.dataset, point.method)):
            return False
        entry = self.datasets[original(point.dataset)]
        return self.reuse.takes_point(self.config, entry, point)

    def rate(self, dataset: str) -> float | None:
        """That of a dataset's weak labels, or of a variant's. None if they have none."""
        own = self.datasets[original(dataset)].training_labels
        steps = self.variants.weakenings.get(dataset, own.steps)
        # A share of the training rows leaves the labels as weak as they were.
        if self.config.sweep and self.config.sweep.parameter == TRAINING_SHARE:
            steps = own.steps
        if steps:
            return steps[0].rate
        return None if own.labels or own.from_splits or own.unknown is not None else 0.0

    def _check_rate(self, dataset: str, method: str) -> None:
        entry = self.all_methods[method]
        if "rate" in entry.told_rates and not entry.true_labels and self.rate(dataset) is None:
            raise ValueError(
                f"methods: {entry.name!r} asks for {{rate}}, but the weak labels of "
                f"{self.datasets[original(dataset)].name!r} have no `rate`. Every kind has a "
                "{hidden_rate} and a {false_rate}"
            )


def _check_own_code(config: StudyConfig, folder: Path) -> None:
    own = [entry for entry in config.methods if not (entry.scores or is_builtin(entry))]
    variables = dict(os.environ)
    try:
        check_code(config, own, folder)
    finally:
        # Jobs must not inherit the variables that the user's code sets as it is imported.
        os.environ.clear()
        os.environ.update(variables)


def _check_builtins(study: Study) -> None:
    """Only one that is trained needs its libraries, and the default methods need no extra ones."""
    keys = dict.fromkeys(key for _, key in study.new_runs)
    trained = [
        study.all_methods[key]
        for key in keys
        if key not in study.methods
        or (is_builtin(study.methods[key]) and key not in DEFAULT_METHODS)
    ]
    check_code(study.config, trained, study.folder)


def load_study(
    config: Mapping[str, Any],
    files: Sequence[Path],
    *,
    check: bool,
    root: Path = Path(),
    parents_files: Sequence[Path] = (),
) -> Study:
    """Validate the merged `config` of `files`, and with `check` also build each own method.

    A workflow that has limo's as a module may have `parents_files` of config, and another `root`.
    """
    source = Path(files[-1]) if files else None
    for file in files:
        read_yaml(Path(file))
    parsed, folder = parse_config(config, source), source.parent if source else Path()
    try:
        if check:
            _check_own_code(parsed, folder)
        study = Study(parsed, folder, root, [*files, *parents_files])
        if check:
            _check_builtins(study)
    except (ValueError, OSError) as error:
        raise ValueError(f"{source or 'config'}: {error}") from None
    for refusal in study.reuse.refusals if check and study.reuse else ():
        print(refusal, file=sys.stderr)
    return study
