"""Where a study's files are: the user's own, and those that the workflow writes."""

import hashlib
import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from limo.datasets.catalog import CATALOG, river_yeast_path
from limo.datasets.companions import companion_files
from limo.study.builtin import RIVER_YEAST
from limo.study.checksums import sha256
from limo.study.config import DatasetEntry

_AUTHORS_REPEATS, _AUTHORS_TEST_SHARE = 10, 0.3


def slug(name: str) -> str:
    """A file name for any name. Unusual ones get a hash, so two never share a file."""
    if re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,59}", name):
        return name
    plain = re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-")[:40]
    return f"{plain or 'x'}-{hashlib.sha256(name.encode()).hexdigest()[:8]}"


def local_path(path: str | Path, folder: Path) -> str:
    """`path` read from the config's `folder`; relative if it can be, so that a study can move."""
    full = Path(os.path.normpath(folder.absolute() / Path(path).expanduser()))
    return str(full.relative_to(Path.cwd()) if full.is_relative_to(Path.cwd()) else full)


def content_mark(path: Path) -> str:
    """Changes when a file does: its checksum, or its size and date if reading it would be slow."""
    status = path.stat()
    return sha256(path) if status.st_size < 2**28 else f"{status.st_size} {status.st_mtime_ns}"


def check_no_braces(path: str | Path) -> None:
    """Raise a ValueError for a path that Snakemake would read as a pattern."""
    if re.search("[{}]", str(path)):
        raise ValueError(f"Snakemake cannot use a path with braces; rename {path}")


@dataclass(frozen=True)
class Source:
    """A dataset's files, how to read them and how to split them."""

    parts: list[str]
    labels: Any
    #: The parts and the label file.
    inputs: list[str]
    split_kind: str
    n_splits: int
    authors_file: list[str]


def _own_files(entry: DatasetEntry, folder: Path) -> tuple[list[str], Any, list[str]]:
    given = [river_yeast_path() if entry.path == RIVER_YEAST else entry.path, entry.test_path]
    parts, labels = [local_path(path, folder) for path in given if path], entry.labels
    if isinstance(labels, str) and labels.lower().endswith((".xml", ".xml.gz")):
        labels = local_path(labels, folder)
    inputs = [*parts, *map(str, companion_files(Path(parts[0]), labels))]
    for path in inputs:
        check_no_braces(path)
        if not Path(path).is_file():
            raise ValueError(f"datasets: {entry.name!r}: the file {path} does not exist")
    return parts, labels, inputs


def find_source(entry: DatasetEntry, folder: Path, downloads: str) -> Source:
    """The files of `entry`: beside the config in `folder`, or those to fetch into `downloads`."""
    splits, kind = entry.splits, entry.splits.kind
    authors_file: list[str] = []
    count = {"holdout": splits.repeats, "given": 1}.get(kind, splits.folds)
    if entry.path:
        return Source(*_own_files(entry, folder), kind, count, authors_file)
    known, raw = CATALOG[entry.name], f"{downloads}/{entry.name}"
    names = known.train_test if kind == "given" and known.train_test else known.parts
    parts, labels = [f"{raw}/{name}" for name in names], f"{raw}/{known.labels}"
    as_in_paper = count <= _AUTHORS_REPEATS and splits.test_share == _AUTHORS_TEST_SHARE
    if kind == "holdout" and splits.authors and known.authors_splits and as_in_paper:
        kind, authors_file = "authors", [f"{raw}/{known.authors_splits}"]
    return Source(parts, labels, [*parts, labels], kind, count, authors_file)
