"""Checksums of files that carry none themselves, so that a damaged one is never used."""

import hashlib
from pathlib import Path

from limo._files import write_text
from limo.study.archive import damaged


def sha256(path: Path) -> str:
    """A file's SHA-256, in hexadecimal."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def record_of(path: Path, folder: Path) -> Path:
    """The file in `folder` that holds what is noted of `path`."""
    return folder / hashlib.sha256(path.as_posix().encode()).hexdigest()[:16]


def record(paths: list[Path], folder: Path) -> None:
    """Note in `folder` the checksum of each of `paths` that is a file but no archive."""
    for path in paths:
        if path.is_file() and path.suffix != ".npz":
            write_text(record_of(path, folder), sha256(path))


def verify(paths: list[Path], folder: Path) -> None:
    """Raise a ValueError for the first of `paths` that has changed since `record`."""
    for path in paths:
        noted = record_of(path, folder)
        if noted.is_file() and noted.read_bytes() != sha256(path).encode():
            raise damaged(path, "it differs from what the workflow wrote")
