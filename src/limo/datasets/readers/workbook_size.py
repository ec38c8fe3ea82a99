"""A refusal for a small workbook that unpacks to more than the limits allow.

It comes before python-calamine reads a sheet, as that ends the process if memory runs out.
"""

import io
import re
import sys
import zipfile
from pathlib import Path
from xml.etree import ElementTree

from limo._memory import require_memory
from limo.datasets.readers import limits
from limo.datasets.readers.compression import UNPACKING_ERRORS, check_size, counted_size

_MEMORY_PER_BYTE = 4
_MEMORY_PER_CELL = 128
# About what a cell takes when it is written out as XML.
_BYTES_PER_CELL = 40
_ODS_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_COLUMN = re.compile(rb"""\sr=["']([A-Za-z]{1,7})\d""")
_ROW = re.compile(rb"""\sr=["'][A-Za-z]*(\d{1,12})""")
_SHARED_TEXT = re.compile(rb"<(?:\w+:)?si[\s>/]")
_SHARED_TEXT_USE = re.compile(rb"""\st=["']s["'][^<>]*>\s*<(?:\w+:)?v>(\d{1,12})""")


def _column_number(letters: bytes) -> int:
    return sum((code - ord("A") + 1) * 26**at for at, code in enumerate(letters.upper()[::-1]))


def _check_extent(path: Path, n_rows: int, n_columns: int, text_bytes: int) -> None:
    # Every cell up to the farthest is held in memory, even if it is empty.
    work = f"{path}: a sheet that reaches to row {n_rows:,} and column {n_columns:,}"
    require_memory(_MEMORY_PER_CELL * n_rows * n_columns + _MEMORY_PER_BYTE * text_bytes, work)
    check_size(path, _BYTES_PER_CELL * n_rows * n_columns + text_bytes, limits.MAX_TEXT_BYTES)


def _repeats(element: ElementTree.Element, what: str) -> int:
    count = element.get(f"{_ODS_TABLE}number-{what}-repeated", "1")
    return int(count[:18]) if count.isdecimal() else 1


def _check_open_document(path: Path, xml: bytes) -> None:
    """An .ods file can ask for any row or cell to be repeated."""
    row = n_rows = n_columns = text_bytes = 0
    for _, element in ElementTree.iterparse(io.BytesIO(xml)):
        if element.tag != f"{_ODS_TABLE}table-row":
            row = 0 if element.tag == f"{_ODS_TABLE}table" else row
            continue
        row, column = row + _repeats(element, "rows"), 0
        for cell in element:
            column += _repeats(cell, "columns")
            if len(cell) or any("value" in key for key in cell.attrib):
                n_rows, n_columns = max(n_rows, row), max(n_columns, column)
                copies = _repeats(element, "rows") * _repeats(cell, "columns")
                text_bytes += copies * sum(map(len, cell.itertext()))
        element.clear()
    _check_extent(path, n_rows, n_columns, text_bytes)


def _check_sheet(path: Path, xml: bytes, text_sizes: list[int]) -> None:
    n_rows = max(map(int, set(_ROW.findall(xml))), default=0)
    n_columns = max(map(_column_number, set(_COLUMN.findall(xml))), default=0)
    uses = map(int, _SHARED_TEXT_USE.findall(xml))
    size = sum(text_sizes[at] for at in uses if at < len(text_sizes))
    _check_extent(path, n_rows, n_columns, size)


def _check_archive(path: Path, archive: zipfile.ZipFile) -> None:
    size = 0
    for member in archive.infolist():
        # The size that the archive declares may be false.
        member.file_size = sys.maxsize
        with archive.open(member) as stream:
            size += counted_size(stream, limits.MAX_TEXT_BYTES - size)
        check_size(path, size, limits.MAX_TEXT_BYTES)
    require_memory(_MEMORY_PER_BYTE * size, f"{path}: reading it")
    if "content.xml" in archive.namelist():
        _check_open_document(path, archive.read("content.xml"))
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
    except (*UNPACKING_ERRORS, ElementTree.ParseError) as error:
        raise ValueError(f"{path}: the workbook is damaged or cut short ({error})") from None
