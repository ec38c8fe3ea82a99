"""A file's text, however it was compressed and encoded, and messages that point into it."""

import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TypeAlias

from charset_normalizer import from_bytes

from limo.datasets.readers import limits
from limo.datasets.readers.compression import read_bytes

#: What a file may be in if no `encoding` is given. The detector misreads files if it has all.
UNICODE_ENCODINGS = ("utf_8", "utf_16", "utf_16_le", "utf_16_be")
_USUAL_ENCODINGS = (*UNICODE_ENCODINGS, "cp1252")
_NOT_TEXT = {
    b"PK\x03\x04": "a workbook, or a zip archive of several files; name it .xlsx, or unpack it",
    b"\xd0\xcf\x11\xe0": "an Excel workbook; name it .xls",
    b"PAR1\x15": "a Parquet file; name it .parquet",
}
# Python's strings and lists take about this many bytes for each byte of a file.
_MEMORY_PER_BYTE = 12
#: One encoding, or those to choose from.
Encoding: TypeAlias = str | tuple[str, ...] | None
#: The file and the line of each row.
Places: TypeAlias = Sequence[tuple[Path, int]]


class Notice(str):
    """A note of a likely fault in the data, which `load` also gives as a warning."""


class Row(int):
    """The number of a row, in a file that has no lines."""


def place(line: int) -> str:
    """A line or a row, for a message."""
    if isinstance(line, Row):
        return f"row {line}" if line else "the header"
    return f"line {line}"


def bad_line(path: Path, line: int, cause: str) -> ValueError:
    """The error for a fault at one line or row, counted from 1."""
    return ValueError(f"{path}, {place(line)}: {cause}")


def shown(value: object) -> str:
    """A value from a file, quoted and short enough for a message."""
    text = str(value)
    return repr(text if len(text) <= 60 else f"{text[:57]}...")


def listed(names: Iterable[object], most: int = 6) -> str:
    """The first few names, for a message."""
    names = names if isinstance(names, Sequence) else list(names)
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(map(shown, names[:most])) + more


def printable(text: str) -> str:
    """Text with escapes for the characters that standard output cannot encode."""
    encoding = sys.stdout.encoding or "utf-8"
    return text.encode(encoding, "backslashreplace").decode(encoding)


def _decode(path: Path, raw: bytes, encoding: Encoding, notes: list[str]) -> str:
    if not isinstance(encoding, str):
        found = from_bytes(raw, cp_isolation=list(encoding or _USUAL_ENCODINGS)).best()
        encoding = found.encoding if found else "utf_8"
        if encoding not in UNICODE_ENCODINGS:
            notes.append(f"{path.name} is not UTF-8, so it was read as {encoding} (`encoding`)")
    try:
        return raw.decode(encoding)
    except UnicodeDecodeError as error:
        advice = "correct it, or give its `encoding` (--encoding)"
        cause = f"this is not {error.encoding} text; {advice}"
        raise bad_line(path, raw.count(b"\n", 0, error.start) + 1, cause) from None


def read_text(path: Path, encoding: Encoding, notes: list[str], most: int | None = None) -> str:
    """The text of a plain or compressed file, with "\\n" for every kind of line end."""
    raw = read_bytes(path, most or limits.MAX_TEXT_BYTES, _MEMORY_PER_BYTE)
    for start, kind in _NOT_TEXT.items():
        if raw.startswith(start):
            raise ValueError(f"{path}: this is {kind}")
    text = _decode(path, raw, encoding, notes).lstrip("\ufeff").rstrip("\x1a")
    if "\r" in text:
        # Python's csv module writes \r\r\n on Windows unless it is told otherwise.
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise bad_line(path, line, "a zero byte: the file is damaged, or is not text")
    if not text or text.isspace():
        raise ValueError(f"{path}: the file is empty")
    return text
