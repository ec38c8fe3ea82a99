"""A method as a config or a built-in declares it, and the recipe that follows from that."""

from collections.abc import Mapping
from itertools import product
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, field_validator, model_validator

from limo._config_keys import Choices, Count, Folds, Keys, LatexName, Name, as_list
from limo._names import check_choice
from limo.measures.records import THRESHOLDED, find_measure
from limo.thresholds.policy import AUTHORS, AUTO, CHOICES, OWN, PER_INSTANCE, PER_LABEL
from limo.training import builtin
from limo.training.inheritance import COSMETIC_KEYS, inherit
from limo.training.rates import RATES, rates_in
from limo.training.recipe import Entry, Measures, Thresholds, Training, Tuning


class Step(Keys):
    """One preprocessing step. A name alone is enough if it needs no parameters."""

    estimator: str
    """A built-in step, or any transformer as `package.Class` or `file.py:Class`."""
    params: dict[str, Any] = Field({})
    """Its arguments."""


def _named_step(step: Any) -> Any:
    if isinstance(step, str):
        step = {"estimator": step}
    name = step.get("estimator") if isinstance(step, Mapping) else None
    if isinstance(name, str) and "." not in name:
        check_choice("preprocessing step", name, builtin.STEPS)
    return step


Steps = Annotated[list[Annotated[Step, BeforeValidator(_named_step)]], BeforeValidator(as_list)]


_OUTSIDE_KEYS = COSMETIC_KEYS - {"threads", "seeds"} | {"threshold", "shrinkage"}
_OUTSIDE_FILES = {"scores", "predictions", "train_scores"}
COMMAND_KEYS = {"command", "format", "time_limit", "depends_on", "takes_unknown_labels"}
COMMAND = "limo.training.command.Command"


class MethodEntry(Keys):
    """One method: a built-in one, an estimator, a command, or files of scores."""

    name: Name
    """Any text. With the name of a built-in method, the entry starts from that method, unless it
    has `estimator`, `command`, `scores` or `base`."""
    label: Name | None = None
    """The name that the report shows. Changing it trains nothing again."""
    latex_label: LatexName | None = None
    """The name in LaTeX tables. Write it in single quotes."""
    base: str | None = None
    """A method to start from: another entry with that name, or else a built-in method. A parameter
    that you set is taken out of the inherited grid."""
    variant_of: str | None = None
    """The method beside which the ablation table shows this one. By default it is the `base`.
    Nothing is inherited from it."""
    estimator: str = ""
    """The class to fit, as `package.Class` or `file.py:Class`. A function that returns an estimator
    works too."""
    params: dict[str, Any] = Field({})
    """The arguments of the estimator, or the values of the command's placeholders. A value may
    itself be `{estimator: ..., params: ...}`. A `random_state` that you leave open is seeded.
    `"{rate}"` stands for the rate of the weak labels."""
    preprocessing: Steps = Field([Step(estimator="max_abs", params={})])
    """Preprocessing steps, which are fitted on the training rows. The default is `[max_abs]`, and
    `[]` is none."""
    threshold: str | dict[str, str] = OWN
    """How scores become predictions. `own` is the estimator's `predict`. `global`, `per_label` and
    `per_instance` fit that kind of threshold for each measure. `auto` is `per_label` for the macro
    measures, and else `global`. `authors` is the rule of LIMO's original code. A mapping from
    measures to these works too; a measure that it leaves out gets `own`."""
    shrinkage: float = Field(0, ge=0)
    """Moves the `per_label` thresholds of rare labels towards the global one. With the value s, a
    label with n positives moves s / (n + s) of the way."""
    grid: Annotated[list[dict[str, Choices]], BeforeValidator(as_list)] = Field([])
    """The parameters to tune, each with a list of values. A list of such grids works too. `{}`
    turns off the tuning of a built-in method."""
    preprocessing_grid: list[Steps] = Field([])
    """Several lists of preprocessing steps to tune over, in place of `preprocessing`."""
    out_of_fold: bool | None = None
    """Whether thresholds are fitted on out-of-fold scores, which costs `inner_folds` more fits. By
    default they are, unless the model has held-out scores of its own, or `threshold` is `authors`.
    A tuned method always has held-out scores."""
    inner_folds: Folds = 3
    """The number of stratified folds of the training rows, for tuning and thresholds."""
    seeds: Count = 1
    """How many times this method is fitted on each split. By default it is the study's `seeds`.
    Leave the estimator's `random_state` open."""
    threads: Count = 1
    """The number of cores for each of its training jobs. With more than one, rounding may depend on
    `--cores`."""
    description: str | None = None
    """A line about the method, for the report."""
    designed_on: Annotated[
        list[Annotated[str, AfterValidator(str.lower)]], BeforeValidator(as_list)
    ] = Field([])
    """The datasets of the catalog that you used to design it. The report says so, and also gives
    the ranks without them."""
    command: str | None = None
    """A program to run in place of an estimator, with the placeholders `{train}`, `{test}` and
    `{scores}`."""
    format: Literal["mat", "npz", "csv"] = "mat"
    """The format of the files that a command gets. Sparse features stay sparse only in `mat`. A CSV
    file has a header, with the features `x0`, `x1`, … before the labels `y0`, `y1`, …"""
    time_limit: float | None = Field(default=None, gt=0)
    """The most seconds for one call of a command."""
    depends_on: Annotated[list[str], BeforeValidator(as_list)] = Field([])
    """The files, folders or globs that a command reads, or an estimator that starts other
    processes. A change to one of them trains it again. By default, every file in the study's folder
    counts."""
    takes_unknown_labels: bool | None = None
    """With `false`, the method gets 0 for an unknown label. With `true`, a command gets NaN. By
    default an estimator's attribute of this name decides, and a command gets 0."""
    true_labels: bool = False
    """Train it on the true labels, as a reference for a study with weak ones. It is shown, and
    never ranked or tested."""
    scores: str | None = None
    """The files with the test scores of a method that ran elsewhere, such as
    `ext/{dataset}-{split}.csv`."""
    predictions: str | None = None
    """The files with that method's own predictions, if it has any."""
    train_scores: str | None = None
    """The files with that method's scores of the training rows, to fit thresholds on."""

    @model_validator(mode="before")
    @classmethod
    def _start_from_builtin(cls, given: Any) -> Any:
        if not isinstance(given, Mapping):
            return given
        cls._known_keys(given)  # type: ignore[operator]
        return inherit(given)

    @field_validator("threshold", mode="before")
    @classmethod
    def _known_rules(cls, given: Any) -> Any:
        for rule in given.values() if isinstance(given, Mapping) else [given]:
            check_choice("threshold", rule, CHOICES)
        return given

    @model_validator(mode="after")
    def _no_key_is_idle(self) -> Self:
        if any("preprocessing" in grid for grid in self.grid):
            raise ValueError("list the choices of preprocessing under `preprocessing_grid`")
        if self.preprocessing_grid and "preprocessing" in self.model_fields_set:
            raise ValueError("give `preprocessing` or `preprocessing_grid`, not both")
        rules = {self.threshold} if isinstance(self.threshold, str) else {*self.threshold.values()}
        if self.shrinkage and not {PER_LABEL, AUTHORS, AUTO} & rules:
            raise ValueError("`shrinkage` needs a `per_label` threshold")
        predicts = any(self.threshold_for(key) == OWN for key in THRESHOLDED)
        if "threshold" in self.params and self.estimator == "limo.LIMO" and not predicts:
            raise ValueError("`params.threshold` counts only with `threshold: own` beside `params`")
        if self.scores is None:
            for key in _OUTSIDE_FILES & self.model_fields_set:
                raise ValueError(f"`{key}` goes with a file of `scores`")
            if self.takes_unknown_labels and not self.command:
                raise ValueError(
                    "`takes_unknown_labels: true` goes with a `command`. An estimator says so by "
                    "an attribute of that name"
                )
            if any(rates_in(self.grid)):
                raise ValueError("a rate's placeholder goes in `params`, and not in `grid`")
            commands_own = {"format", "time_limit"} & self.model_fields_set
            for key in () if self.command else commands_own:
                raise ValueError(f"`{key}` goes with a `command`")
            if self.command and self.estimator:
                raise ValueError("give `estimator` or `command`, not both")
            if not (self.estimator or self.command):
                raise ValueError("`estimator` is empty")
            return self
        for key in sorted(self.model_fields_set - _OUTSIDE_KEYS - _OUTSIDE_FILES):
            raise ValueError(f"`{key}` does not go with `scores`: this method is not trained here")
        if rules != {OWN} and not self.train_scores:
            raise ValueError("`threshold` needs `train_scores`, as it is fitted on training rows")
        return self

    def threshold_for(self, measure: str) -> str:
        """One of the policy's `CHOICES`."""
        rule = (
            self.threshold if isinstance(self.threshold, str) else self.threshold.get(measure, OWN)
        )
        gives_only_scores = self.command or (self.scores and not self.predictions)
        return AUTO if rule == OWN and gives_only_scores else rule

    @property
    def settings(self) -> list[dict[str, Any]]:
        """Each candidate's parameters. What a grid leaves out keeps its value in `params`."""
        return [
            dict(zip(grid, values, strict=True))
            for grid in self.grid or [{}]
            for values in product(*grid.values())
        ]

    @property
    def command_params(self) -> dict[str, Any]:
        """What a command's estimator gets besides `params`."""
        keys = self.model_dump(include=COMMAND_KEYS)
        keys["takes_unknown_labels"] = bool(self.takes_unknown_labels)
        # A placeholder that the method fills itself is no rate of the study's.
        own = {name for grid in (self.params, *self.grid) for name in grid}
        told = [name for name in RATES if f"{{{name}}}" in str(self.command) and name not in own]
        return {"command": keys} | {name: f"{{{name}}}" for name in told}

    @property
    def told_rates(self) -> set[str]:
        """Those of `RATES` that it asks for."""
        steps = self.model_dump(include={"preprocessing", "preprocessing_grid"})
        return set(rates_in([self.params, self.command_params, steps]))

    @property
    def tuned(self) -> bool:
        return bool(self.grid or self.preprocessing_grid)

    @property
    def validated(self) -> bool:
        """Whether the config asks for inner folds."""
        return self.tuned or bool(self.out_of_fold)


def is_builtin(method: MethodEntry) -> bool:
    """Whether `method` is a built-in one, unchanged."""
    if method.name not in builtin.METHODS:
        return False
    original = MethodEntry.model_validate({"name": method.name})
    ours, theirs = (entry.model_dump(exclude=COSMETIC_KEYS) for entry in (method, original))
    for dump, entry in ((ours, method), (theirs, original)):
        dump["threshold"] = [entry.threshold_for(key) for key in THRESHOLDED]
    return ours == theirs


def compares_families(method: MethodEntry) -> bool:
    """Whether the scores of `method` are evaluated under every threshold family."""
    return is_builtin(method) and builtin.METHODS[method.name].all_families


def needs_all_rows(method: MethodEntry) -> bool:
    """Whether a threshold for each row is fitted, whose regressor takes all training rows."""
    return any(method.threshold_for(key) in (PER_INSTANCE, AUTHORS) for key in THRESHOLDED)


def thresholds_of(method: MethodEntry, measures: Measures) -> Thresholds:
    def is_thresholded(key: str) -> bool:
        record = measures.own.get(key) or find_measure(key)
        return record.input == "predictions"

    choices = {key: method.threshold_for(key) for key in measures.keys if is_thresholded(key)}
    return Thresholds(choices, float(method.shrinkage))


def _as_named(step: Step) -> Entry:
    return {"estimator": step.estimator, "params": step.params}


def _as_imported(step: Step) -> Entry:
    return {"estimator": builtin.STEPS.get(step.estimator, step.estimator), "params": step.params}


def out_of_fold_of(method: MethodEntry, study_allows: bool = True) -> bool | None:
    """The method's `out_of_fold`. The paper's protocol, `threshold: authors`, implies false."""
    if method.out_of_fold is not None or method.tuned or method.scores:
        return method.out_of_fold
    return None if study_allows and method.threshold != AUTHORS else False


def training_of(method: MethodEntry, measures: Measures, out_of_fold: bool = True) -> Training:
    """All that a method's scores depend on. Measures and thresholds count only for tuning."""
    pipelines, tuning = method.preprocessing_grid or [method.preprocessing], None
    if method.tuned:
        names = [list(map(_as_named, steps)) for steps in pipelines]
        tuning = Tuning(method.settings, names, thresholds_of(method, measures), measures)
    params = method.params
    if method.estimator == "limo.GFM" and measures.zero_division:
        # It must maximise the F1 that is reported.
        params = {"zero_division": measures.zero_division} | params
    if method.command:
        params = method.command_params | params
    return Training(
        method.name,
        {"estimator": method.estimator or COMMAND, "params": params},
        [list(map(_as_imported, steps)) for steps in pipelines],
        tuning,
        method.inner_folds,
        out_of_fold_of(method, out_of_fold),
    )
