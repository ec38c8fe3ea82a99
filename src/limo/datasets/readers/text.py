"""A file's text, however it was compressed and encoded, and messages that point into it."""

import codecs
import sys
from collections.abc import Iterable
from pathlib import Path

from limo.datasets.readers import limits
from limo.datasets.readers.compression import unpacked_bytes

# UTF-32 first, as its little-endian mark begins with that of UTF-16.
_ENCODING_OF_MARK = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8",
}
_NOT_TEXT = {
    b"PK\x03\x04": "a workbook, or a zip archive of several files; name it .xlsx, or unpack it",
    b"\xd0\xcf\x11\xe0": "an Excel workbook; name it .xls",
    b"PAR1\x15": "a Parquet file; name it .parquet",
}
# Python's strings and lists take about this many bytes for each byte of a file.
_MEMORY_PER_BYTE = 12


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
    names = list(names)
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(map(shown, names[:most])) + more


def printable(text: str) -> str:
    """Text with escapes for the characters that standard output cannot encode."""
    encoding = sys.stdout.encoding or "utf-8"
    return text.encode(encoding, "backslashreplace").decode(encoding)


def read_bytes(path: Path, most: int) -> bytes:
    """A file's bytes after any decompression. More than `most` are refused."""
    return unpacked_bytes(path, most, memory_per_byte=2)


def _likely_encodings(raw: bytes) -> tuple[str, ...]:
    for mark, encoding in _ENCODING_OF_MARK.items():
        if raw.startswith(mark):
            return (encoding,)
    start = raw[:400]
    for zeros, encoding in ((start[1::2], "utf-16-le"), (start[::2], "utf-16-be")):
        if zeros.count(0) > len(start) / 4 and start.count(0) < 1.5 * zeros.count(0):
            return (encoding,)
    return ("utf-8", "windows-1252")


def _decode(path: Path, raw: bytes, encoding: str | None, notes: list[str]) -> str:
    for candidate in (encoding,) if encoding else _likely_encodings(raw):
        try:
            text = raw.decode(candidate)
        except UnicodeDecodeError as error:
            line = raw.count(b"\n", 0, error.start) + 1
            continue
        if candidate == "windows-1252" and not encoding:
            notes.append(f"{path.name} is not UTF-8, so it was read as Windows-1252 (`encoding`)")
        return text
    raise bad_line(path, line, f"this is not {candidate} text; if it is text, give its `encoding`")


def read_text(path: Path, encoding: str | None, notes: list[str], most: int | None = None) -> str:
    """The text of a plain or compressed file, with "\\n" for every kind of line end."""
    raw = unpacked_bytes(path, most or limits.MAX_TEXT_BYTES, _MEMORY_PER_BYTE)
    for start, kind in _NOT_TEXT.items():
        if raw.startswith(start):
            raise ValueError(f"{path}: this is {kind}")
    text = _decode(path, raw, encoding, notes).lstrip("\ufeff").rstrip("\x1a")
    # Python's csv module writes \r\r\n on Windows unless it is told otherwise.
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise bad_line(path, line, "a zero byte: the file is damaged, or is not text")
    if not text or text.isspace():
        raise ValueError(f"{path}: the file is empty")
    return text
