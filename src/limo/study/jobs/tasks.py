"""What each stage is asked to do: its named files and its settings.

Every field that is not marked as a file or as `no_effect` is a setting, and part of the result's
identity. This module holds no logic and no default that could change a number.
"""

from collections.abc import Mapping
from dataclasses import Field, dataclass, field, fields, replace
from pathlib import Path
from typing import Any, ClassVar, Self

from limo.datasets.weak import Weakening
from limo.training.recipe import Measures, Thresholds, Training


def reads(*, arrays_only: bool = False, **default: Any) -> Any:
    """An input. With `arrays_only`, the names and notes in a stored file do not count."""
    return field(metadata={"role": "input", "arrays_only": arrays_only}, **default)


def writes() -> Any:
    return field(metadata={"role": "output"})


def no_effect(**default: Any) -> Any:
    """A field that says where or how, and never changes the result."""
    return field(metadata={"role": "no effect"}, **default)


@dataclass(frozen=True)
class UserCode:
    """What a task runs of the user's. Paths start at `folder`, which is the config's."""

    folder: Path
    #: Classes and functions.
    references: list[str]
    #: The words of its command, and its parameters' values. Any of them may name a file.
    words: list[str] = field(default_factory=list)
    is_command: bool = False
    depends_on: list[str] = field(default_factory=list)
    #: The config, the results and the cache of downloads, which no method reads.
    ignored: list[str] = field(default_factory=list)
    #: Globs of the files that the config gives to any dataset or method.
    configured: list[str] = field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class Task:
    """One job's result, and all that it depends on."""

    #: The word after `limo job`.
    stage: ClassVar[str]
    #: The file that says what made the outputs. None for a stored archive, which says it inside.
    origin: Path | None = no_effect(default=None)
    user_code: UserCode | None = no_effect(default=None)
    #: The settings files of earlier jobs, whose results must be up to date for this one to run.
    verifies: list[Path] = no_effect(default_factory=list)

    @property
    def folder(self) -> Path:
        return self.user_code.folder if self.user_code else Path()

    @property
    def output(self) -> Path:
        """The first output. A task that writes an archive has no other."""
        return next(iter(self.outputs().values()))

    def fields_with(self, role: str | None) -> list[Field[Any]]:
        """The inputs, the outputs, or for None the settings."""
        return [item for item in fields(self) if item.metadata.get("role") == role]

    def files_in(self, name: str) -> dict[str, Path]:
        value = getattr(self, name)
        if isinstance(value, Path):
            return {name: value}
        named = value.items() if isinstance(value, Mapping) else enumerate(value or ())
        return {f"{name}[{key}]": path for key, path in named}

    def _files(self, role: str) -> dict[str, Path]:
        lists = [self.files_in(item.name) for item in self.fields_with(role)]
        return {name: path for files in lists for name, path in files.items()}

    def inputs(self) -> dict[str, Path]:
        return self._files("input")

    def outputs(self) -> dict[str, Path]:
        return self._files("output")

    def with_files(self, given: Mapping[str, list[str]]) -> Self:
        """The same work on other files, which are given by the name of their field."""
        changes: dict[str, Any] = {}
        for name, names in given.items():
            planned, paths = getattr(self, name), list(map(Path, names))
            if len(paths) != (count := len(self.files_in(name))):
                raise ValueError(f"the job's settings ask for {count} {name}, not {len(paths)}")
            if isinstance(planned, Mapping):
                changes[name] = dict(zip(planned, paths, strict=True))
            else:
                changes[name] = paths[0] if isinstance(planned, Path) else paths
        return replace(self, **changes)


@dataclass(frozen=True, kw_only=True)
class Download(Task):
    stage = "download"
    copy: Path = writes()
    dataset: str
    file: str
    sha256: str
    mirror: str | None = no_effect()
    cache: Path = no_effect()


@dataclass(frozen=True, kw_only=True)
class Prepare(Task):
    stage = "prepare"
    parts: list[Path] = reads()
    #: A Mulan XML file, or the labels of each part.
    label_files: list[Path] = reads()
    data: Path = writes()
    #: A file's name can decide its format.
    file_names: list[str]
    labels: str | list[str] | None
    options: dict[str, Any]
    #: For a public dataset: its name, and whether its own training and test files are read.
    catalog_name: str | None
    given_split: bool
    #: The weak training labels that the data comes with, as a file or by name.
    weak_file: Path | None = reads()
    weak_labels: str | list[str] | None
    #: Those that the config names for other datasets. If the file has them, they are no features.
    other_weak_labels: list[str]
    #: How unknown label cells are coded, if there may be any.
    unknown: int | str | None
    #: The column whose values group the rows.
    groups: str | None


@dataclass(frozen=True, kw_only=True)
class MakeSplits(Task):
    stage = "split"
    data: Path = reads()
    authors_file: Path | None = reads()
    #: Someone else's splits: one file, or the training and test labels of each split in turn.
    split_files: list[Path] = reads()
    #: A finished study's table of splits, to take them from.
    split_table: Path | None = reads()
    splits: Path = writes()
    dataset: str
    seed: int
    kind: str
    count: int
    test_share: float
    #: Of a cross-validation, whose `count` is then that of all its folds.
    repeats: int
    weakenings: list[Weakening]
    clean_share: float | None
    #: If `split_files` have weak training labels: how they code an unknown one.
    weak_in_files: int | str | None
    group_duplicates: bool


@dataclass(frozen=True, kw_only=True)
class Train(Task):
    stage = "train"
    data: Path = reads(arrays_only=True)
    splits: Path = reads(arrays_only=True)
    scores: Path = writes()
    dataset: str
    seed: int
    #: Which of the method's `seeds` this is, from 0.
    seed_number: int
    split_numbers: list[int]
    method: Training
    #: The rate of the weak labels, if the method asks for it.
    rate: float | None
    true_labels: bool
    #: Whether it gets 0 for an unknown label, even if it could take NaN.
    assumes_negative: bool
    #: For its inner folds.
    group_duplicates: bool
    one_inner_fold: bool


@dataclass(frozen=True, kw_only=True)
class ImportScores(Task):
    """The outputs of a method that ran elsewhere. Each kind has a file for each split, or none."""

    stage = "import_scores"
    data: Path = reads()
    splits: Path = reads(arrays_only=True)
    test_scores: list[Path] = reads()
    predictions: list[Path] = reads()
    train_scores: list[Path] = reads()
    scores: Path = writes()
    dataset: str
    method: str
    split_numbers: list[int]
    #: A file's name decides its format.
    suffixes: list[str]


@dataclass(frozen=True)
class ScoredMethod:
    name: str
    thresholds: Thresholds
    #: Whether to evaluate the scores under every threshold family too.
    all_families: bool


@dataclass(frozen=True, kw_only=True)
class Evaluate(Task):
    """One job for all methods, as they share each split's kernel matrix."""

    stage = "evaluate"
    data: Path = reads(arrays_only=True)
    splits: Path = reads(arrays_only=True)
    #: By "<method>/<splits>".
    scores: dict[str, Path] = reads()
    evaluation: Path = writes()
    dataset: str
    #: By their names in paths, so also those that a sweep adds.
    methods: dict[str, ScoredMethod]
    #: Those of them that were trained on the true labels.
    true_labels: list[str]
    measures: Measures
