"""What a caller can tell the readers, and which reader a file gets."""

import codecs
from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import TypeAlias

from limo._names import check_choice

# An XML path, a glob, a column's name, or several names and globs.
Labels: TypeAlias = str | Path | Sequence[str] | None

_OPTIONS_OF_FORMAT = {
    "arff": ("encoding", "ignore"),
    "csv": ("encoding", "ignore", "categorical", "decimal", "tag_separator"),
    "libsvm": ("encoding",),
    "mat": ("features", "orientation"),
    "npz": ("features", "orientation"),
}
FORMATS = tuple(_OPTIONS_OF_FORMAT)
ORIENTATIONS = ("rows", "columns")
_FORMAT_OF_SUFFIX = {f".{name}": name for name in FORMATS} | {
    ".tsv": "csv",
    ".tab": "csv",
    ".svm": "libsvm",
    ".svmlight": "libsvm",
}


@dataclass(frozen=True)
class Options:
    """The keyword options of `load`, where they are described."""

    format: str | None = None
    encoding: str | None = None
    decimal: str | None = None
    tag_separator: str | None = None
    ignore: str | Sequence[str] | None = None
    categorical: str | Sequence[str] | None = None
    features: str | None = None
    orientation: str | None = None

    def __post_init__(self) -> None:
        choices = {"format": FORMATS, "decimal": (".", ","), "orientation": ORIENTATIONS}
        for name, valid in choices.items():
            if getattr(self, name) is not None:
                check_choice(name, getattr(self, name), valid)
        if self.tag_separator == "":
            raise ValueError("tag_separator must not be empty")
        if self.encoding is not None:
            try:
                "".encode(codecs.lookup(self.encoding).name)
            except LookupError:
                raise ValueError(f"unknown text encoding {self.encoding!r}") from None

    def check_apply_to(self, format: str, path: Path) -> None:
        """Refuse an option that the reader of `format` would pass over."""
        for field in fields(self):
            applies = field.name in ("format", *_OPTIONS_OF_FORMAT[format])
            if getattr(self, field.name) and not applies:
                raise ValueError(f"{path}: `{field.name}` does not apply to the {format} format")


def without_gz(path: Path) -> Path:
    """The name that a gzipped file had before."""
    return path.with_suffix("") if path.suffix.lower() == ".gz" else path


def format_by_suffix(path: Path) -> str | None:
    """The format that a file's name promises, if any."""
    return _FORMAT_OF_SUFFIX.get(without_gz(path).suffix.lower())
