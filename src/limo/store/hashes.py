"""Hashes of files and folders."""

import hashlib
import json
import zipfile
import zlib
from pathlib import Path
from typing import Any

from limo.store.written import LISTS, file_hash, written_files

META, ORIGIN = "meta.json", "origin.json"
#: What reading a damaged zip file can raise.
ZIP_ERRORS = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    KeyError,
    OSError,
    RuntimeError,
    ValueError,
)


def text_hash(text: str) -> str:
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()


def sha256(path: Path) -> str:
    """A file's SHA-256, in hexadecimal."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _listing_hash(archive: zipfile.ZipFile) -> str:
    members = [item for item in archive.infolist() if item.filename != ORIGIN]
    return text_hash(json.dumps([(item.filename, item.file_size, item.CRC) for item in members]))


def archive_hashes(path: Path) -> dict[str, str]:
    """Hashes of a stored archive's arrays, of all its content, and of its table of CRCs."""
    hashes = {}
    with zipfile.ZipFile(path) as archive:
        for name in archive.namelist():
            with archive.open(name) as member:
                hashes[name] = hashlib.file_digest(member, "sha256").hexdigest()  # type: ignore[call-overload]
        hashes.pop(ORIGIN, None)
        arrays = {name: value for name, value in hashes.items() if name != META}
        return {
            "arrays": text_hash(json.dumps(arrays)),
            "all": text_hash(json.dumps(hashes)),
            "listing": _listing_hash(archive),
        }


def stamp_of(path: Path) -> dict[str, Any] | None:
    """A stored archive's `origin.json`, unless it has none or has changed since it got one.

    This reads no array: the zip file's CRCs stand for them, and are checked when they are read.
    """
    try:
        with zipfile.ZipFile(path) as archive:
            stamp = json.loads(archive.read(ORIGIN))
            return stamp if stamp["content"]["listing"] == _listing_hash(archive) else None
    except (*ZIP_ERRORS, TypeError):
        return None


def content_hash(path: Path, *, arrays_only: bool = False) -> str | None:
    """The hash of a file, or of all that a report's list names. None if there is no such file."""
    if not path.is_file():
        return None
    if path.parent.name == LISTS:
        files = written_files(path.parents[1], path.stem)
        return text_hash(json.dumps([(file.name, file_hash(file)) for file in files]))
    if path.suffix == ".npz" and (stamp := stamp_of(path)):
        return stamp["content"]["arrays" if arrays_only else "all"]
    return sha256(path)


def has_no_origin(path: Path) -> bool:
    """Whether `path` is a stored archive from before origins were noted."""
    try:
        with zipfile.ZipFile(path) as archive:
            return ORIGIN not in archive.namelist()
    except ZIP_ERRORS:
        return False
