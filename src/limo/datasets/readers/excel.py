"""Excel and OpenDocument workbooks, through python-calamine."""

import io
import zipfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from limo.datasets.options import Options
from limo.datasets.readers import limits
from limo.datasets.readers.compression import read_bytes, reading
from limo.datasets.readers.grid import Grid
from limo.datasets.readers.optional import require
from limo.datasets.readers.selection import ColumnFinder
from limo.datasets.readers.text import Row, listed
from limo.datasets.readers.typed import as_cell

_MEMORY_PER_BYTE = 4
# About what a cell takes when it is written out as XML.
_BYTES_PER_CELL = 40


def _check_unpacked_size(path: Path, raw: bytes) -> None:
    # An old .xls file is not packed.
    if raw.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(raw)) as archive:
            size = sum(member.file_size for member in archive.infolist())
        limits.check_size(path, size, limits.MAX_TEXT_BYTES, _MEMORY_PER_BYTE)


def _grid(path: Path, sheet: Any) -> Grid:
    # Every cell up to the farthest is held in memory, even if it is empty.
    size = _BYTES_PER_CELL * sheet.height * sheet.width
    limits.check_size(path, size, limits.MAX_TEXT_BYTES, _MEMORY_PER_BYTE)
    numbered = enumerate(sheet.to_python(), sheet.start[0] + 1 if sheet.start else 1)
    rows = {Row(number): cells for number, row in numbered if any(cells := list(map(as_cell, row)))}
    columns: list[Sequence[str]] = list(zip(*rows.values(), strict=True))
    return Grid(path, "", columns, list(rows), [len(columns)] * len(rows))


def _sheet_name(path: Path, workbook: Any, names: list[str], wanted: str | None) -> str:
    if wanted is not None:
        if (at := ColumnFinder(path, names).find(str(wanted))) is None:
            raise ValueError(f"{path}: no sheet is named {wanted!r}; it has {listed(names, 20)}")
        return names[at]
    if len(names) > 1:
        names = [name for name in names if workbook.get_sheet_by_name(name).start]
    if not names:
        raise ValueError(f"{path}: every sheet is empty")
    if len(names) > 1:
        raise ValueError(f"{path}: the sheets {listed(names, 20)} hold data; name one in `sheet`")
    return names[0]


def read_sheet(path: Path, options: Options, notes: list[str]) -> Grid:
    """The sheet that `sheet` names, or else the only one with data."""
    calamine = require("python_calamine", path)
    raw = read_bytes(path, limits.MAX_TEXT_BYTES)
    with reading(path, "Excel or OpenDocument"):
        _check_unpacked_size(path, raw)
        workbook = calamine.CalamineWorkbook.from_filelike(io.BytesIO(raw))
        worksheet = calamine.SheetTypeEnum.WorkSheet
        names = [sheet.name for sheet in workbook.sheets_metadata if sheet.typ == worksheet]
        name = _sheet_name(path, workbook, names, options.sheet)
        grid = _grid(path, workbook.get_sheet_by_name(name))
    if len(names) > 1:
        notes.append(f"{path.name}: the sheet {name!r} is read")
    return grid
