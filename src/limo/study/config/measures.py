"""A config's measures."""

import re
from collections.abc import Mapping
from typing import Any, Literal, Self

from pydantic import model_validator

from limo._config_keys import Keys, LatexName, Name
from limo.measures.records import built_in_measure, find_cut, find_measure


class MeasureEntry(Keys):
    """One measure: the key of a built-in one, or a function of your own."""

    name: str
    """Its key in the result tables, made of lower-case letters, digits and `_`. By default it is
    the name of the function."""
    function: str | None = None
    """Your function, as `file.py:name` or `package.name`. It gets the true labels and its `input`,
    as NumPy arrays of rows × labels."""
    input: Literal["scores", "predictions"] | None = None
    """What the function judges."""
    higher_is_better: bool | None = None
    """Its direction."""
    cut: str | None = None
    """For a function of predictions, a built-in measure whose thresholds it takes. Without one,
    limo tries your function at about 120 global thresholds, whatever the method's `threshold`
    says."""
    label: Name | None = None
    """The name that the report shows."""
    latex_label: LatexName | None = None
    """The name in LaTeX tables. Write it in single quotes."""

    @model_validator(mode="before")
    @classmethod
    def _named_after_its_function(cls, given: Any) -> Any:
        if not isinstance(given, Mapping):
            return given
        if ":" in str(given.get("name")) and "function" not in given:
            given = {**given, "function": given["name"]}
            del given["name"]
        if isinstance(given.get("function"), str):
            return {"name": re.split("[.:]", given["function"])[-1].lower(), **given}
        return given

    @model_validator(mode="after")
    def _built_in_or_fully_described(self) -> Self:
        if self.function is None:
            if self.model_fields_set - {"name"}:
                raise ValueError("a built-in measure is given by its key alone")
            if built_in_measure(self.name) is None:
                find_measure(self.name)
                raise ValueError(f"{self.name!r} needs its `function`")
            return self
        if self.input is None or self.higher_is_better is None:
            raise ValueError(
                f"write it as {{function: {self.function}, input: scores or predictions, "
                "higher_is_better: true or false}"
            )
        if built_in_measure(self.name):
            raise ValueError(f"{self.name!r} is a built-in measure; give yours another `name`")
        if not re.fullmatch(r"[a-z][a-z0-9_]{0,59}", self.name):
            raise ValueError(
                f"the name {self.name!r} goes into file names: use a to z, digits and _, "
                "and put any other text in `label`"
            )
        if self.cut and self.input == "scores":
            raise ValueError("`cut` goes with `input: predictions`")
        if self.cut:
            find_cut(self.cut)
        return self

    @property
    def thresholded(self) -> bool:
        return self.input == "predictions" if self.function else find_measure(self.name).thresholded
