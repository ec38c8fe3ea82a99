"""The top level of a config, and its errors in one line."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BeforeValidator,
    Field,
    ValidationError,
    field_validator,
    model_validator,
)

from limo._config_keys import Count, Keys, as_list, one_of
from limo._names import check_choice
from limo.datasets.catalog import CATALOG
from limo.measures.records import MEASURES, find_cut
from limo.report.registry import OPTIONAL
from limo.study.config.datasets import KEYS_OF_ANY_KIND, DatasetEntry, Splits
from limo.study.config.measures import MeasureEntry
from limo.study.config.sweep import Sweep
from limo.study.config.weak import TrainingLabels
from limo.study.config.yaml_file import read_yaml
from limo.study.reuse.finished import find_finished, with_defaults_of
from limo.training import builtin
from limo.training.entry import MethodEntry
from limo.training.inheritance import inherit_within_study
from limo.training.recipe import Measures, OwnMeasure


def _entries(given: Any) -> Any:
    if isinstance(given, Mapping):
        raise ValueError("must be a list: start each entry with `- `")
    if not isinstance(given := as_list(given), list | tuple):
        return given
    return [entry if isinstance(entry, Mapping) else {"name": entry} for entry in given]


def _method_entries(given: Any) -> Any:
    entries = _entries(given)
    return inherit_within_study(entries) if isinstance(entries, list) else entries


def _check_distinct(key: str, names: list[str]) -> None:
    if twice := [name for name in names if names.count(name) > 1]:
        raise ValueError(f"{key}: {twice[0]!r} is listed twice")


class StudyConfig(Keys):
    """A study: its datasets, its methods, its measures and its report."""

    study: str = Field(default="paper", coerce_numbers_to_str=True)
    """The name of its folders under `reports/` and `results/`. By default it is the name of the
    config file."""
    title: str | None = Field(default=None, coerce_numbers_to_str=True)
    """The report's title. By default it is `Multi-label study:` and the study's name."""
    summary: str | None = None
    """A few sentences under the title, which say what the study is."""
    seed: int = Field(0, ge=0)
    """The seed of each split and of each fit follows from this number, and from the names of the
    dataset and the method."""
    seeds: Count = 1
    """How many times each method is fitted on each split, each time with another seed. The value of
    a split is the mean of these fits."""
    datasets: Annotated[list[DatasetEntry], BeforeValidator(_entries)] = Field(
        list(builtin.DEFAULT_DATASETS), min_length=1, validate_default=True
    )
    """Names from the catalog, or dataset entries for your own files. The default is the paper's
    five datasets."""
    methods: Annotated[list[MethodEntry], BeforeValidator(_method_entries)] = Field(
        list(builtin.DEFAULT_METHODS), min_length=1, validate_default=True
    )
    """Names of built-in methods, or method entries. The default is the seven methods of the paper's
    study."""
    measures: Annotated[list[MeasureEntry], BeforeValidator(_entries)] = Field(
        list(MEASURES), min_length=1, validate_default=True
    )
    """Keys of built-in measures, or measure entries for your own functions. Tuning, thresholds,
    ranks and figures all follow this list. The default is the paper's eleven."""
    zero_division: Literal[0, 1] = 0
    """What 0/0 counts as in F1, precision, recall and the Jaccard index. Thresholds and the method
    `gfm` aim at the same value."""
    out_of_fold: bool = True
    """With `false`, the thresholds of all untuned methods are fitted on their training scores, as
    in the paper."""
    splits: Splits = Splits()
    """How each dataset is divided into training and test rows. The default is ten random splits,
    each with 30% test rows."""
    training_labels: TrainingLabels = TrainingLabels()
    """Makes the training labels weak, which means missing or wrong. By default they are the true
    ones."""
    sweep: Sweep | None = None
    """One quantity to vary. The report then has a curve for each measure."""
    reuse: str | None = None
    """A finished study whose splits and results to take, so that only new methods are trained. It
    is `field`, `weak`, or the path of a report folder."""
    retrain: bool = False
    """With `reuse`, take the splits of that study, but train every method again."""
    rank_by: Annotated[list[str], BeforeValidator(as_list)] = Field([])
    """The measures that the headline, the leaderboard and other counts over measures use. The other
    measures keep their tables. By default all measures count."""
    ranking: Literal["protocol", "like_for_like"] = "protocol"
    """The thresholds of the whole report. `protocol` is each method's own thresholds.
    `like_for_like` is shared thresholds: one rule for all methods."""
    control: str | None = None
    """The method that all others are tested against. By default it is the first one."""
    sections: Annotated[
        list[Annotated[str, one_of("section", OPTIONAL)]], BeforeValidator(as_list)
    ] = Field([])
    """Optional parts of the report: `reproduction`, `theory`, `synthetic`, `fidelity`, `solver`,
    `published` and `fixed_splits`."""
    solver_dataset: str | None = None
    """The dataset on which the section `solver` traces convergence and maps the two λ. By default
    it is the first one."""
    publish: Literal["whole", "compact", "minimal"] = "whole"
    """How much of the report the target `publish` copies. `whole` is all of it. `compact` has the
    pages, the figures as PDF and PNG, and the tables as LaTeX. `minimal` has only the results,
    their provenance and a short README."""
    mirror: str | None = None
    """A folder or a base URL to try first for downloads. It holds `<dataset>/<file>`. The default
    is the environment variable `LIMO_MIRROR`."""
    cache: str = "downloads"
    """Where downloads are kept, starting from the working folder. Several studies can share it."""

    @field_validator("study")
    @classmethod
    def _folder_name(cls, name: str) -> str:
        if not re.fullmatch(r"\w([\w .+-]{0,98}\w)?", name) or name.lower() == "published":
            raise ValueError(
                f"{name!r} cannot name a report's folder: use letters, digits, spaces and . _ + -, "
                "and not 'published'"
            )
        return name

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        datasets, methods = [d.name for d in self.datasets], [m.name for m in self.methods]
        for key in ("datasets", "methods", "measures"):
            _check_distinct(key, [entry.name for entry in getattr(self, key)])
            _check_distinct(key, [entry.label or entry.name for entry in getattr(self, key)])
        if self.retrain and not self.reuse:
            raise ValueError("`retrain` goes with `reuse`")
        for key in self.rank_by:
            check_choice("measure for `rank_by`", key, [measure.name for measure in self.measures])
        own_thresholded = {m.name for m in self.measures if m.function and m.thresholded}
        for method in self.methods:
            if "seeds" not in method.model_fields_set and not method.scores:
                method.seeds = self.seeds
            if method.variant_of:
                check_choice("method for `variant_of`", method.variant_of, methods)
            predicts = method.predictions or method.train_scores or not method.scores
            if not predicts and all(measure.thresholded for measure in self.measures):
                raise ValueError(
                    f"methods: {method.name!r}: every measure needs `predictions` or `train_scores`"
                )
            named = method.threshold if isinstance(method.threshold, dict) else {}
            for measure in named.keys() - own_thresholded:
                try:
                    find_cut(measure)
                except ValueError as error:
                    raise ValueError(f"methods: {method.name!r}: {error}") from None
        if not (ranked := [method.name for method in self.methods if not method.true_labels]):
            raise ValueError("methods: one with `true_labels` is not ranked, so add another")
        self.control = self.control or ranked[0]
        self.solver_dataset = (self.solver_dataset or datasets[0]).lower()
        check_choice("control method", self.control, ranked)
        check_choice("solver_dataset", self.solver_dataset, datasets)
        self.splits.check_keys_apply(self.splits.model_fields_set)
        for dataset in self.datasets:
            own = dataset.splits.model_dump(exclude_unset=True)
            if dataset.test_path and not own.get("path"):
                own.setdefault("kind", "given")
            if set(own) - KEYS_OF_ANY_KIND:
                own.setdefault("path", None)
            # Ten holdout splits do not ask for ten cross-validations.
            kinds = {own.get("kind", self.splits.kind), self.splits.kind}
            reset = {"repeats": None} if len(kinds) > 1 and "holdout" in kinds else {}
            dataset.splits = self.splits.model_copy(update=reset | own)
            dataset.splits.check_keys_apply(own)
            if "training_labels" not in dataset.model_fields_set:
                dataset.training_labels = self.training_labels
            reads_more = dataset.splits.groups or dataset.training_labels.file_unknown is not None
            if reads_more and not dataset.path:
                needy = "`groups` and a file's own training labels"
                raise ValueError(f"datasets: {dataset.name!r}: {needy} go with a `path`")
            # One file of the user's may hold both parts, which only a look at it can show.
            has_pair = dataset.path or CATALOG[dataset.name].train_test
            if dataset.splits.kind == "given" and not dataset.splits.path and not has_pair:
                raise ValueError(f"datasets: {dataset.name!r} has no test file for `kind: given`")
        return self

    @property
    def measure_recipes(self) -> Measures:
        own = {
            entry.name: OwnMeasure(
                entry.function, str(entry.input), bool(entry.higher_is_better), entry.cut
            )
            for entry in self.measures
            if entry.function
        }
        return Measures([entry.name for entry in self.measures], own, self.zero_division)


def _describe(problem: Mapping[str, Any]) -> str:
    place = "".join(f"[{at}]" if isinstance(at, int) else f".{at}" for at in problem["loc"])
    cause = problem["msg"].removeprefix("Value error, ")
    if problem["type"] == "model_type":
        cause = "must be a mapping of keys to values"
    if problem["type"] == "string_type" and not isinstance(problem["input"], dict | list):
        cause = "must be text; put it in quotes"
    if problem["type"] not in ("value_error", "missing"):
        cause += f" (got {problem['input']!r:.60})"
    return f"{place.removeprefix('.').removesuffix('.[key]')}: {cause}" if place else cause


def parse_config(given: Mapping[str, Any], source: Path | None = None) -> StudyConfig:
    """Validate a config, or raise a ValueError that names `source`, the key and the cause."""
    # A file that names no study must not overwrite the paper's.
    defaults = {"study": source.stem} if source else {}
    if isinstance(given.get("reuse"), str):
        try:
            finished = find_finished(given["reuse"], source.parent if source else Path())
        except ValueError as error:
            raise ValueError(f"{source or 'config'}: reuse: {error}") from None
        given = with_defaults_of(finished, given)
    try:
        return StudyConfig.model_validate(defaults | dict(given))
    except ValidationError as error:
        problems = "; ".join(map(_describe, error.errors()))
        raise ValueError(f"{source or 'config'}: {problems}") from None


def read_config(path: Path) -> StudyConfig:
    """Read and validate a config file."""
    return parse_config(read_yaml(path), path)
