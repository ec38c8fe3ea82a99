"""What a caller can tell the readers."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import TypeAlias

from limo._names import check_choice
from limo.datasets.readers.registry import FORMATS

# A label file, an XML file, a glob, a column's name, or several names and globs.
Labels: TypeAlias = str | Path | Sequence[str] | None


class _NoLabels(tuple[str, ...]):
    """Tells a reader that its files hold features alone. It then gives a `Y` with no column."""


NO_LABELS = _NoLabels()

ORIENTATIONS = ("rows", "columns")
UNKNOWN_CODES = ("missing", 0, -1)


@dataclass(frozen=True)
class Options:
    """The keyword options of `load`, where they are described."""

    format: str | None = None
    encoding: str | tuple[str, ...] | None = None
    decimal: str | None = None
    tag_separator: str | None = None
    ignore: str | Sequence[str] | None = None
    categorical: str | Sequence[str] | None = None
    features: str | None = None
    orientation: str | None = None
    text: str | Sequence[str] | None = None
    header: bool | None = None
    sheet: str | None = None
    keep: str | Sequence[str] | None = None
    unknown: int | str | None = None

    def __post_init__(self) -> None:
        choices = {"format": tuple(FORMATS), "decimal": (".", ","), "orientation": ORIENTATIONS}
        for name, valid in choices.items():
            if getattr(self, name) is not None:
                check_choice(name, getattr(self, name), valid)
        if self.header not in (None, True, False):
            raise ValueError(f"header must be True or False, not {self.header!r}")
        for name in ("ignore", "categorical", "text", "keep"):
            if not isinstance(getattr(self, name), Iterable | None):
                raise ValueError(f"{name} must name columns, not be {getattr(self, name)!r}")
        if self.unknown not in (None, *UNKNOWN_CODES):
            raise ValueError(f"unknown must be 'missing', 0 or -1, not {self.unknown!r}")
        if self.tag_separator == "":
            raise ValueError("tag_separator must not be empty")
        if isinstance(self.encoding, str):
            try:
                "".encode(self.encoding)
            except LookupError:
                raise ValueError(f"unknown text encoding {self.encoding!r}") from None

    def check_apply_to(self, format: str, path: Path, also: Sequence[str] = ()) -> None:
        """Refuse an option that the reader of `format` would pass over, unless it is in `also`."""
        for field in fields(self):
            applies = field.name in ("format", "keep", "unknown", *FORMATS[format].options, *also)
            given = getattr(self, field.name)
            if (given or given is False) and not applies:
                raise ValueError(f"{path}: `{field.name}` does not apply to the {format} format")
