"""A validated config, with the files that it refers to."""

import os
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from limo._config_keys import as_list
from limo.report.outline import Outline
from limo.report.registry import sections_of
from limo.store.written import check_tables_unedited
from limo.study import methods
from limo.study.config import DatasetEntry, StudyConfig, parse_config
from limo.study.config.yaml_file import read_yaml
from limo.study.paths import Paths, slug
from limo.study.reuse.finished import find_finished
from limo.study.reuse.matching import Reuse, match
from limo.study.sources import find_source
from limo.study.variants import Variants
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
        self.methods = {slug(entry.name): entry for entry in config.methods}
        self.sources = {
            key: find_source(entry, folder, self.paths) for key, entry in self.datasets.items()
        }
        self.measures = config.measure_recipes
        common = methods.study_code(
            config, folder, [*config_files, self.paths.work, self.paths.report]
        )
        self.measures_code = methods.measures_code(self.measures, common)
        self.variants = Variants(config.sweep, self.datasets, self.methods)
        #: With the variants of a sweep.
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

    def _match(self, reuse: str) -> Reuse:
        finished = find_finished(reuse, self.folder)
        if finished.folder.resolve() == self.paths.report.resolve():
            raise ValueError(f"reuse: this study would overwrite {reuse}; give it another `study`")
        check_tables_unedited(finished.folder)
        sources = {entry.name: self.sources[key] for key, entry in self.datasets.items()}
        with_own_code = {self.all_methods[key].name for key, code in self.user_code.items() if code}
        return match(finished, self.config, sources, with_own_code)

    def other_weak_labels(self, entry: DatasetEntry) -> list[str]:
        """The columns that the study, or another entry for the same file, takes as weak labels."""
        others = [other for other in self.config.datasets if other.path == entry.path]
        weak = [self.config.training_labels, *(other.training_labels for other in others)]
        named = {name for keys in weak for name in as_list(keys.labels or [])}
        return sorted(named - {*as_list(entry.training_labels.labels or [])}) if entry.path else []

    def is_reused(self, dataset: str, method: str) -> bool:
        """Whether a finished study gives this result, so that nothing is trained."""
        if dataset not in self.datasets or method not in self.methods:
            return False
        names = self.datasets[dataset].name, self.methods[method].name
        return bool(self.reuse and self.reuse.takes(*names))


def _check_own_code(config: StudyConfig, folder: Path) -> None:
    own = [entry for entry in config.methods if not (entry.scores or is_builtin(entry))]
    if own or any(measure.function for measure in config.measures):
        from unittest.mock import patch

        from limo.study.config.check import check_code

        # Jobs must not inherit the variables that the user's code sets as it is imported.
        with patch.dict(os.environ):
            check_code(config, own, folder)


def _check_builtins(study: Study) -> None:
    """Only one that is trained needs its libraries, and the default methods need no extra ones."""
    trained = [
        entry
        for key, entry in study.methods.items()
        if is_builtin(entry)
        and entry.name not in DEFAULT_METHODS
        and not all(study.is_reused(dataset, key) for dataset in study.datasets)
    ]
    trained += study.variants.methods.values()
    # A trial build takes seconds.
    if trained:
        from limo.study.config.check import check_code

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
