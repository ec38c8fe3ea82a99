"""A config's `sweep`: one quantity, and what each of its values changes."""

import re
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, ValidationError, model_validator

from limo._config_keys import Keys, as_list
from limo.datasets.weak import Weakening
from limo.study.config.weak import Kind, TrainingLabels
from limo.training.entry import MethodEntry, Step
from limo.training.inheritance import without_fixed

RATE, COUNT, TRAINING_SHARE = "rate", "count", "training_share"


class Sweep(Keys):
    """One quantity to vary, for curves."""

    parameter: str
    """`rate` or `count` varies the weak labels, and `training_share` the share of the training
    rows. Any other name is a parameter of the methods, such as `C`, or of a preprocessing step,
    such as `SelectKBest.k`."""
    values: list[bool | int | float | str] = Field(min_length=2, max_length=50)
    """The values to try."""
    kinds: Annotated[list[Kind], BeforeValidator(as_list)] = Field([])
    """The kinds of weak labels whose `rate` or `count` to vary. By default it is the `kind` under
    `training_labels`."""
    methods: Annotated[list[str], BeforeValidator(as_list)] = Field([])
    """The methods whose parameter to vary. By default, all that have it in their `params` or
    `grid`."""

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if len(set(self.values)) < len(self.values):
            raise ValueError("a value is listed twice")
        if self.kinds and (self.methods or self.parameter not in (RATE, COUNT)):
            raise ValueError(
                "`kinds` goes with `parameter: rate` or `count`, and without `methods`"
            )
        if self.varies_labels and any(isinstance(value, str) for value in self.values):
            raise ValueError(f"the values of {self.parameter} must be numbers")
        if self.parameter == TRAINING_SHARE and not all(0 < float(v) <= 1 for v in self.values):
            raise ValueError("a training_share must be above 0, and at most 1")
        return self

    @property
    def varies_labels(self) -> bool:
        return not self.methods and self.parameter in (RATE, COUNT, TRAINING_SHARE)

    def weakenings(self, own: TrainingLabels) -> dict[tuple[str, Any], list[Weakening]]:
        """For each kind and value, the steps that replace those of a dataset's `own`."""
        if self.parameter == TRAINING_SHARE:
            rates = {value: round(1 - float(value), 12) for value in self.values}
            return {
                ("", value): own.steps + [Weakening("dropped_rows", rate)] * bool(rate)
                for value, rate in rates.items()
            }
        kinds = self.kinds or [own.kind or ""]
        if not all(kinds):
            raise ValueError("sweep: give its `kinds`, or a `kind` under `training_labels`")
        return {
            (kind, value): self._steps(kind, value) if value else []
            for kind in kinds
            for value in self.values
        }

    def _steps(self, kind: str, value: Any) -> list[Weakening]:
        try:
            return TrainingLabels.model_validate({"kind": kind, self.parameter: value}).steps
        except ValidationError as error:
            cause = error.errors()[0]["msg"].removeprefix("Value error, ")
            raise ValueError(f"sweep: {kind} with {self.parameter} {value}: {cause}") from None

    def _step_with(self, step: Step, value: Any) -> Step:
        owner, _, name = self.parameter.rpartition(".")
        if re.split("[.:]", step.estimator)[-1] != owner:
            return step
        return Step(estimator=step.estimator, params=step.params | {name: value})

    def variant(self, method: MethodEntry, value: Any) -> MethodEntry:
        """`method` at `value`. One that does not have the parameter stays as it is."""
        if method.scores or (self.methods and method.name not in self.methods):
            return method
        if "." in self.parameter:
            pipelines = [method.preprocessing, *method.preprocessing_grid]
            first, *grid = ([self._step_with(step, value) for step in steps] for steps in pipelines)
            changed = {"preprocessing_grid": grid} if grid else {"preprocessing": first}
            is_same = [first, *grid] == pipelines
            return method if is_same else method.model_copy(update=changed)
        if not self.methods and all(
            self.parameter not in own for own in (method.params, *method.grid)
        ):
            return method
        params = method.params | {self.parameter: value}
        grids = [grid for grid in without_fixed(method.grid, {self.parameter: value}) if grid]
        is_same = (params, grids) == (method.params, method.grid)
        return method if is_same else method.model_copy(update={"params": params, "grid": grids})
