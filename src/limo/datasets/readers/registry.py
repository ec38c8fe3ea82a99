"""The file formats. The Snakefile imports this: keep it light."""

import re
import zipfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from limo._deferred import Deferred
from limo._memory import NotEnoughMemoryError


@dataclass(frozen=True)
class Format:
    """A kind of data file, and its reader."""

    #: `read(paths, labels, options)` gives a `Dataset`, and the number of rows in each file.
    read: Deferred
    suffixes: tuple[str, ...]
    #: The options of `load` that the reader uses. Any other is refused.
    options: tuple[str, ...]


def _reader(module: str) -> Deferred:
    return Deferred(f"limo.datasets.readers.{module}:read")


_TABLE = _reader("table_data")
_COLUMN_OPTIONS = ("ignore", "categorical", "tag_separator", "text")
_MATRIX_OPTIONS = ("features", "orientation")
_SHEET_OPTIONS = (*_COLUMN_OPTIONS, "decimal", "header")

FORMATS = {
    "arff": Format(_reader("arff"), (".arff",), ("encoding", "ignore", "text")),
    "csv": Format(_TABLE, (".csv", ".tsv", ".tab"), (*_SHEET_OPTIONS, "encoding")),
    "json": Format(_TABLE, (".json", ".jsonl", ".ndjson"), (*_COLUMN_OPTIONS, "encoding")),
    "parquet": Format(_TABLE, (".parquet", ".pq"), _COLUMN_OPTIONS),
    "excel": Format(_TABLE, (".xlsx", ".xlsm", ".xls", ".ods"), (*_SHEET_OPTIONS, "sheet")),
    "libsvm": Format(_reader("libsvm"), (".libsvm", ".svm", ".svmlight"), ("encoding",)),
    "fasttext": Format(_reader("fasttext"), (), ("encoding", "text")),
    "mat": Format(_reader("arrays"), (".mat",), _MATRIX_OPTIONS),
    "npz": Format(_reader("arrays"), (".npz",), _MATRIX_OPTIONS),
    "npy": Format(_reader("arrays"), (".npy",), ("orientation",)),
    "mldr": Format(_reader("mldr"), (".rda", ".rdata", ".rds"), ("ignore",)),
}
TABLE_FORMATS = ("csv", "json", "parquet", "excel")
MATRIX_FORMATS = ("mat", "npz", "npy")

_COMPRESSED_SUFFIXES = (".gz", ".bz2", ".xz", ".zip")


def files_in(archive: zipfile.ZipFile) -> list[str]:
    """The files that a zip archive holds, without the folder that macOS adds to each."""
    return [name for name in archive.namelist() if not re.search(r"^__MACOSX/|/$", name)]


def only_file_in(path: Path) -> str | None:
    """The name of a zip archive's file, if the archive can be read and holds no other."""
    unreadable = (OSError, ValueError, NotImplementedError, zipfile.BadZipFile)
    with suppress(*unreadable), zipfile.ZipFile(path) as archive:
        (name,) = files_in(archive)
        return name
    return None


def is_compressed(path: Path) -> bool:
    """Whether the name ends in .gz, .bz2, .xz or .zip."""
    return path.suffix.lower() in _COMPRESSED_SUFFIXES


def unpacked_name(path: Path) -> Path:
    """The name that a compressed file had before. A zip archive stores that name."""
    if path.suffix.lower() == ".zip" and (name := only_file_in(path)):
        return path.parent / Path(name).name
    return path.with_suffix("") if is_compressed(path) else path


def format_by_suffix(path: Path) -> str | None:
    """The format that a file's name promises, if any."""
    suffix = unpacked_name(path).suffix.lower()
    return next((name for name, format in FORMATS.items() if suffix in format.suffixes), None)


def holds_split(
    path: str | Path, labels: str | Path | Sequence[str] | None, options: Mapping[str, Any]
) -> bool:
    """Whether loading this one file gives a training part and a test part.

    Of a .mat or .npz file, only the names are read. A faulty file holds no split, as loading it
    will name the fault. One that is too large for this machine may load on another, so it raises.
    """
    file = Path(path).expanduser()
    format = options.get("format") or format_by_suffix(file)
    try:
        if format in ("mat", "npz"):
            check = Deferred("limo.datasets.readers.arrays:holds_split")
            return bool(check(file, format, options.get("features"), labels))
        if format == "mldr":
            return bool(Deferred("limo.datasets.readers.mldr:holds_split")(file))
    except NotEnoughMemoryError:
        raise
    except (OSError, ValueError):
        pass
    return False
