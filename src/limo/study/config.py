"""A study's config: the one source of its keys and defaults. config/README.md describes them."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import fields
from itertools import product
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    field_validator,
    model_validator,
)

from limo._names import check_choice
from limo.datasets.catalog import CATALOG
from limo.datasets.options import Options
from limo.measures.records import THRESHOLDED
from limo.sections.registry import OPTIONAL
from limo.study import builtin
from limo.study.yaml_file import read_yaml
from limo.thresholds.policy import AUTHORS, CHOICES, OWN, PER_LABEL


def _one_of(kind: str, valid: Iterable[str]) -> AfterValidator:
    def check(name: str) -> str:
        check_choice(kind, name, valid)
        return name

    return AfterValidator(check)


def _printable(name: str) -> str:
    if not name.strip() or not name.isprintable():
        raise ValueError(f"a name must be one line of printable text, not {name!r}")
    return name.strip()


def _as_list(value: Any) -> Any:
    return [value] if isinstance(value, str | Mapping) else value


Name = Annotated[str, AfterValidator(_printable)]
Count = Annotated[int, Field(ge=1, le=10_000)]
Choices = Annotated[
    list[Any], Field(min_length=1), BeforeValidator(lambda v: v if isinstance(v, list) else [v])
]
Folds = Annotated[int, Field(ge=2, le=10_000)]


class _Keys(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        for key in given if isinstance(given, Mapping) else ():
            check_choice("key", key, cls.model_fields)
        return given


class Splits(_Keys):
    kind: Annotated[str, _one_of("kind of split", ("holdout", "kfold", "stratified", "given"))] = (
        "holdout"
    )
    repeats: Count = 10
    test_share: float = Field(default=0.3, gt=0, lt=1)
    folds: Folds = 10
    authors: bool = True
    per_job: Count | None = None

    def check_keys_apply(self, given: Iterable[str]) -> None:
        """Refuse any of the keys `given` that this kind of split would pass over."""
        used = {"holdout": ("repeats", "test_share", "authors"), "given": ()}
        for key in set(given) - {"kind", "per_job", *used.get(self.kind, ("folds",))}:
            hint = "kfold or stratified" if key == "folds" else "holdout"
            raise ValueError(f"splits: `{key}` goes with `kind: {hint}`, not with {self.kind}")


class DatasetEntry(_Keys):
    name: Name
    path: str | None = None
    test_path: str | None = None
    labels: str | list[str] | None = None
    options: dict[Annotated[str, _one_of("option", [f.name for f in fields(Options)])], Any] = {}
    citation: str | None = None
    splits: Splits = Splits()

    @model_validator(mode="after")
    def _in_catalog_or_on_disk(self) -> Self:
        self.name = self.name.lower()
        Options(**self.options)
        if self.path is None:
            check_choice("dataset", self.name, CATALOG)
            if self.test_path or self.labels or self.options:
                raise ValueError("`test_path`, `labels` and `options` go with a `path`")
        return self


class Step(_Keys):
    estimator: str
    params: dict[str, Any] = {}


def _named_step(step: Any) -> Any:
    if isinstance(step, str):
        step = {"estimator": step}
    name = step.get("estimator") if isinstance(step, Mapping) else None
    if isinstance(name, str) and "." not in name:
        check_choice("preprocessing step", name, builtin.STEPS)
    return step


Steps = Annotated[list[Annotated[Step, BeforeValidator(_named_step)]], BeforeValidator(_as_list)]


class MethodEntry(_Keys):
    name: Name
    base: str | None = None
    estimator: str
    params: dict[str, Any] = {}
    preprocessing: Steps = [Step(estimator="max_abs")]
    threshold: dict[str, str] = dict.fromkeys(THRESHOLDED, OWN)
    shrinkage: float = Field(0, ge=0)
    grid: Annotated[list[dict[str, Choices]], BeforeValidator(_as_list)] = []
    preprocessing_grid: list[Steps] = []
    out_of_fold: bool = False
    inner_folds: Folds = 3
    threads: Count = 1
    description: str | None = None

    @model_validator(mode="before")
    @classmethod
    def _start_from_builtin(cls, given: Any) -> Any:
        if not isinstance(given, Mapping):
            return given
        cls._known_keys(given)  # type: ignore[operator]
        if "estimator" in given and "base" in given:
            raise ValueError("give `estimator` or `base`, not both")
        if "estimator" in given or "name" not in given:
            return given
        base = given.get("base", given["name"])
        check_choice("method", base, builtin.METHODS)
        start = builtin.METHODS[base]
        merged = start.entry | {"description": start.description} | dict(given)
        if isinstance(given.get("params"), Mapping):
            merged["params"] = start.entry.get("params", {}) | dict(given["params"])
        if set(given) - {"name", "base", "threads", "description"}:
            merged["description"] = given.get("description")
        return merged

    @field_validator("threshold", mode="before")
    @classmethod
    def _rule_for_each_measure(cls, given: Any) -> dict[str, str]:
        rules = dict(given) if isinstance(given, Mapping) else dict.fromkeys(THRESHOLDED, given)
        for measure, rule in rules.items():
            check_choice("thresholded measure", measure, THRESHOLDED)
            check_choice("threshold", rule, CHOICES)
        return dict.fromkeys(THRESHOLDED, OWN) | rules

    @model_validator(mode="after")
    def _no_key_is_idle(self) -> Self:
        if any("preprocessing" in grid for grid in self.grid):
            raise ValueError("list the choices of preprocessing under `preprocessing_grid`")
        if self.preprocessing_grid and "preprocessing" in self.model_fields_set:
            raise ValueError("give `preprocessing` or `preprocessing_grid`, not both")
        rules = set(self.threshold.values())
        if self.shrinkage and not {PER_LABEL, AUTHORS} & rules:
            raise ValueError("`shrinkage` needs a `per_label` threshold")
        if "threshold" in self.params and self.estimator == "limo.LIMO" and OWN not in rules:
            raise ValueError("`params.threshold` counts only with `threshold: own` beside `params`")
        return self

    @property
    def settings(self) -> list[dict[str, Any]]:
        """Each candidate's parameters. What a grid leaves out keeps its value in `params`."""
        return [
            dict(zip(grid, values, strict=True))
            for grid in self.grid or [{}]
            for values in product(*grid.values())
        ]

    @property
    def validated(self) -> bool:
        """Whether training runs inner folds."""
        return bool(self.grid or self.preprocessing_grid or self.out_of_fold)


def _entries(given: Any) -> Any:
    if isinstance(given, Mapping):
        raise ValueError("must be a list: start each entry with `- `")
    if not isinstance(given := _as_list(given), list | tuple):
        return given
    return [entry if isinstance(entry, Mapping) else {"name": entry} for entry in given]


class StudyConfig(_Keys):
    study: str = Field(default="paper", coerce_numbers_to_str=True)
    seed: int = Field(0, ge=0)
    datasets: Annotated[list[DatasetEntry], BeforeValidator(_entries)] = Field(
        list(builtin.DEFAULT_DATASETS), min_length=1, validate_default=True
    )
    methods: Annotated[list[MethodEntry], BeforeValidator(_entries)] = Field(
        list(builtin.DEFAULT_METHODS), min_length=1, validate_default=True
    )
    splits: Splits = Splits()
    control: str | None = None
    sections: Annotated[
        list[Annotated[str, _one_of("section", OPTIONAL)]], BeforeValidator(_as_list)
    ] = []
    solver_dataset: str | None = None
    mirror: str | None = None
    cache: str = "downloads"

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
        for key, names in (("datasets", datasets), ("methods", methods)):
            if twice := [name for name in names if names.count(name) > 1]:
                raise ValueError(f"{key}: {twice[0]!r} is listed twice")
        self.control = self.control or methods[0]
        self.solver_dataset = (self.solver_dataset or datasets[0]).lower()
        check_choice("control method", self.control, methods)
        check_choice("solver_dataset", self.solver_dataset, datasets)
        self.splits.check_keys_apply(self.splits.model_fields_set)
        for dataset in self.datasets:
            own = dataset.splits.model_dump(exclude_unset=True)
            if dataset.test_path:
                own.setdefault("kind", "given")
            dataset.splits = self.splits.model_copy(update=own)
            dataset.splits.check_keys_apply(own)
            has_pair = dataset.test_path if dataset.path else CATALOG[dataset.name].train_test
            if dataset.splits.kind == "given" and not has_pair:
                raise ValueError(f"datasets: {dataset.name!r} has no test file for `kind: given`")
        return self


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
    try:
        return StudyConfig.model_validate(defaults | dict(given))
    except ValidationError as error:
        problems = "; ".join(map(_describe, error.errors()))
        raise ValueError(f"{source or 'config'}: {problems}") from None


def read_config(path: Path) -> StudyConfig:
    """Read and validate a config file."""
    return parse_config(read_yaml(path), path)
