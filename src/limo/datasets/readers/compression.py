"""A file's bytes, whether it is plain or packed with gzip, bzip2, xz or zip.

`reading` names the file in the errors of any library that unpacks or parses those bytes.
"""

import bz2
import gzip
import lzma
import re
import warnings
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import BufferedIOBase
from pathlib import Path
from typing import IO, TypeAlias

from limo.datasets.readers.limits import check_size
from limo.datasets.readers.registry import files_in, only_file_in

Stream: TypeAlias = IO[bytes] | BufferedIOBase


@contextmanager
def reading(path: Path, kind: str) -> Iterator[None]:
    """Turn whatever a parser raises into a ValueError that names the file."""
    # These parsers raise nearly every type of exception on damaged input.
    try:
        with warnings.catch_warnings(action="error", category=UserWarning):
            yield
    except Exception as error:
        if isinstance(error, ValueError) and str(error).startswith(str(path)):
            raise
        fault = f"it is damaged or cut short, or cannot be read as {kind} data"
        raise ValueError(f"{path}: {fault} ({' '.join(str(error).split())})") from None


def _open_only_member(path: Path) -> Stream:
    with zipfile.ZipFile(path) as archive:
        names = files_in(archive)
        if len(names) != 1:
            some = f" ({', '.join(map(repr, names[:6]))}); unpack it" if names else ""
            raise ValueError(f"{path}: the zip archive must hold one file, not {len(names)}{some}")
        return archive.open(names[0])


#: Each packing's first bytes, and what opens it.
_PACKINGS: dict[str, tuple[bytes, Callable[[Path], Stream]]] = {
    "gzip": (rb"\x1f\x8b", gzip.open),
    "bzip2": (rb"BZh[1-9](1AY&SY|\x17rE8P\x90)", bz2.open),
    "xz": (rb"\xfd7zXZ\x00", lzma.open),
    "zip": (rb"PK(\x03\x04|\x05\x06)", _open_only_member),
}


def _is_only_packed(path: Path) -> bool:
    """Whether a zip archive is a wrapping, unlike a workbook or an .npz file."""
    suffix = path.suffix.lower()
    return suffix == ".zip" or (suffix != ".npz" and only_file_in(path) is not None)


def _packing(path: Path) -> str | None:
    with path.open("rb") as file:
        start = file.read(10)
    packing = next((name for name, (mark, _) in _PACKINGS.items() if re.match(mark, start)), None)
    return None if packing == "zip" and not _is_only_packed(path) else packing


def read_bytes(path: Path, most: int, memory_per_byte: int = 2) -> bytes:
    """At most `most` bytes, for a reader that needs `memory_per_byte` for each."""
    if path.exists() and not path.is_file():
        raise ValueError(f"{path}: this is a folder, a pipe or a device, not a file")
    packing = _packing(path)
    if packing is None:
        check_size(path, path.stat().st_size, most, memory_per_byte, "as it is")
        return path.read_bytes()
    with reading(path, packing), _PACKINGS[packing][1](path) as stream:
        # Seeking stops at the end and keeps no byte, whatever the file expands to.
        check_size(path, size := stream.seek(most + 1), most, memory_per_byte)
        stream.seek(0)
        return stream.read(size)
