"""The file formats. The Snakefile imports this: keep it light."""

from dataclasses import dataclass
from pathlib import Path

from limo._deferred import Deferred


@dataclass(frozen=True)
class Format:
    """A kind of data file, and its reader."""

    name: str
    #: `read(paths, labels, options)` gives a `Dataset`, and the number of rows in each file.
    read: Deferred
    suffixes: tuple[str, ...]
    #: The options of `load` that the reader uses. Any other is refused.
    options: tuple[str, ...]


def _reader(module: str) -> Deferred:
    return Deferred(f"limo.datasets.readers.{module}:read")


_FORMATS = (
    Format("arff", _reader("arff"), (".arff",), ("encoding", "ignore")),
    Format(
        "csv",
        _reader("table"),
        (".csv", ".tsv", ".tab"),
        ("encoding", "ignore", "categorical", "decimal", "tag_separator"),
    ),
    Format("libsvm", _reader("libsvm"), (".libsvm", ".svm", ".svmlight"), ("encoding",)),
    Format("mat", _reader("arrays"), (".mat",), ("features", "orientation")),
    Format("npz", _reader("arrays"), (".npz",), ("features", "orientation")),
)
FORMATS = {format.name: format for format in _FORMATS}


def without_gz(path: Path) -> Path:
    """The name that a gzipped file had before."""
    return path.with_suffix("") if path.suffix.lower() == ".gz" else path


def format_by_suffix(path: Path) -> str | None:
    """The format that a file's name promises, if any."""
    suffix = without_gz(path).suffix.lower()
    return next((format.name for format in _FORMATS if suffix in format.suffixes), None)
