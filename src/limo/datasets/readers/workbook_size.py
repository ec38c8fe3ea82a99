"""A refusal for a small workbook that unpacks to more than the limits allow.

It comes before python-calamine reads a sheet, as that ends the process if memory runs out.
"""

import io
import re
import sys
import zipfile
from pathlib import Path

from limo._memory import require_memory
from limo.datasets.readers import limits
from limo.datasets.readers.compression import UNPACKING_ERRORS, check_size, counted_size

_MEMORY_PER_BYTE = 4
_MEMORY_PER_CELL = 64
_COLUMN = re.compile(rb"""\sr=["']([A-Za-z]{1,7})\d""")
_ROW = re.compile(rb"""\sr=["'][A-Za-z]*(\d{1,12})""")
_SHARED_TEXT = re.compile(rb"<(?:\w+:)?si[\s>/]")
_SHARED_TEXT_USE = re.compile(rb"""\st=["']s["'][^<>]*>\s*<(?:\w+:)?v>(\d{1,12})""")


def _column_number(letters: bytes) -> int:
    return sum((code - ord("A") + 1) * 26**at for at, code in enumerate(letters.upper()[::-1]))


def _check_sheet(path: Path, xml: bytes, text_sizes: list[int]) -> None:
    # Every cell up to the farthest is held in memory, even if it is empty.
    n_rows = max(map(int, set(_ROW.findall(xml))), default=0)
    n_columns = max(map(_column_number, set(_COLUMN.findall(xml))), default=0)
    work = f"{path}: a sheet that reaches to row {n_rows:,} and column {n_columns:,}"
    require_memory(_MEMORY_PER_CELL * n_rows * n_columns, work)
    uses = map(int, _SHARED_TEXT_USE.findall(xml))
    size = sum(text_sizes[at] for at in uses if at < len(text_sizes))
    check_size(path, size, limits.MAX_TEXT_BYTES)
    require_memory(_MEMORY_PER_BYTE * size, f"{path}: reading it")


def _check_archive(path: Path, archive: zipfile.ZipFile) -> None:
    size = 0
    for member in archive.infolist():
        # The size that the archive declares may be false.
        member.file_size = sys.maxsize
        with archive.open(member) as stream:
            size += counted_size(stream, limits.MAX_TEXT_BYTES - size)
        check_size(path, size, limits.MAX_TEXT_BYTES)
    require_memory(_MEMORY_PER_BYTE * size, f"{path}: reading it")
    text_sizes: list[int] = []
    for name in archive.namelist():
        if name.lower().endswith("sharedstrings.xml"):
            text_sizes = [len(text) for text in _SHARED_TEXT.split(archive.read(name))[1:]]
    for name in archive.namelist():
        if name.lower().endswith(".xml") and b"sheetData" in (xml := archive.read(name)):
            _check_sheet(path, xml, text_sizes)


def check_workbook_size(path: Path, raw: bytes) -> None:
    """Refuse a workbook that is too large once unpacked. An old .xls file is not packed."""
    if not raw.startswith(b"PK"):
        return
    try:
        with zipfile.ZipFile(io.BytesIO(raw)) as archive:
            _check_archive(path, archive)
    except UNPACKING_ERRORS as error:
        raise ValueError(f"{path}: the workbook is damaged or cut short ({error})") from None
