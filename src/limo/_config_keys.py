"""What all parts of a config share."""

import re
from collections.abc import Iterable, Mapping
from itertools import accumulate
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    model_validator,
)

from limo._names import check_choice


def one_of(kind: str, valid: Iterable[str]) -> AfterValidator:
    def check(name: str) -> str:
        check_choice(kind, name, valid)
        return name

    return AfterValidator(check)


def _printable(name: str) -> str:
    if not name.strip() or not name.isprintable():
        raise ValueError(f"a name must be one line of printable text, not {name!r}")
    return name.strip()


def _whole_latex(label: str) -> str:
    """Refuse the slips that would break every table, far from their cause."""
    if not label.isprintable():
        raise ValueError("write it on one line in single quotes, where YAML keeps backslashes")
    bare = re.sub(r"\\.", "", label)
    for sign in "%&#":
        if sign in bare:
            raise ValueError(f"write {sign} as \\{sign} in LaTeX")
    depths = [0, *accumulate((sign == "{") - (sign == "}") for sign in bare)]
    if min(depths) < 0 or depths[-1] or bare.count("$") % 2 or bare.endswith("\\"):
        raise ValueError(f"{label} has an unmatched brace, $ or backslash")
    return label


def as_list(value: Any) -> Any:
    return [value] if isinstance(value, str | Mapping) else value


Name = Annotated[str, AfterValidator(_printable)]
LatexName = Annotated[str, AfterValidator(_whole_latex), AfterValidator(_printable)]
Count = Annotated[int, Field(ge=1, le=10_000)]
Choices = Annotated[
    list[Any], Field(min_length=1), BeforeValidator(lambda v: v if isinstance(v, list) else [v])
]
Folds = Annotated[int, Field(ge=2, le=10_000)]


class Keys(BaseModel):
    # The docstring of each key goes into the JSON schema and the manual.
    model_config = ConfigDict(allow_inf_nan=False, use_attribute_docstrings=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        for key in given if isinstance(given, Mapping) else ():
            check_choice("key", key, cls.model_fields)
        return given
