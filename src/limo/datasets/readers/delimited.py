"""A delimited text file as a header and rows of cells, as spreadsheets and scripts save it."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from limo.datasets.readers.cells import Column, is_value
from limo.datasets.readers.selection import repeated
from limo.datasets.readers.text import bad_line, read_text, shown

# Of delimiters that fit equally well, the first wins: commas also occur inside numbers.
_DELIMITERS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars", " ": "spaces"}
_SAMPLE_ROWS = 100
_UNNAMED = re.compile(r"(Unnamed: \d+(\.\d+)?)?")


class Record(NamedTuple):
    """A row's cells, without the spaces round them, and the line where it starts."""

    line: int
    cells: list[str]

    @property
    def extent(self) -> int:
        """The number of cells up to the last that is not empty."""
        return next(at for at in range(len(self.cells), 0, -1) if self.cells[at - 1])

    @property
    def has_values(self) -> bool:
        """Whether any cell is a number or a truth value."""
        return any(map(is_value, self.cells))


@dataclass(frozen=True)
class Grid:
    """The rows that are not empty, from the header or the first row of data onwards."""

    path: Path
    delimiter: str
    records: list[Record]


def _records(path: Path, text: str, delimiter: str, strict: bool) -> Iterator[Record]:
    reader = csv.reader(
        io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=strict
    )
    line = 1
    try:
        for row in reader:
            if any(cells := [cell.strip() for cell in row]):
                yield Record(line, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        raise bad_line(path, line, f"a quote is not closed or is misplaced ({error})") from None


def _usual_length(records: list[Record]) -> tuple[int, int]:
    """The commonest number of cells past one, and how many rows have it."""
    lengths = Counter(len(record.cells) for record in records if len(record.cells) > 1)
    return max(lengths.items(), key=lambda item: (item[1], item[0]), default=(1, 0))


def _delimiter(path: Path, text: str) -> str:
    start = "\n".join(text.split("\n", 10 * _SAMPLE_ROWS)[: 10 * _SAMPLE_ROWS])
    agreeing = {}
    for delimiter in _DELIMITERS:
        sample: list[Record] = []
        with suppress(ValueError):
            sample.extend(islice(_records(path, start, delimiter, strict=False), _SAMPLE_ROWS))
        count = _usual_length(sample)[1]
        agreeing[delimiter] = count if 2 * count >= len(sample) or count > 1 else 0
    # Spaces also stand in titles and after commas, so they count only where nothing else does.
    spaces = agreeing.pop(" ")
    best = max(agreeing, key=agreeing.__getitem__)
    return " " if 2 * agreeing[best] < spaces else best if agreeing[best] else ","


def _is_title(record: Record, following: Record, width: int) -> bool:
    if is_value(record.cells[0]) or not record.cells[0]:
        return False
    if record.extent == 1 < width:
        return True
    if following.extent < width:
        return record.extent < width - 1
    # What follows must be the header, or else this is a header that does not fit the rows.
    return record.extent != width and not following.has_values


def read_grid(path: Path, encoding: str | None, notes: list[str]) -> Grid:
    """Find the delimiter, and leave out empty rows and any title."""
    text = unicodedata.normalize("NFC", read_text(path, encoding, notes))
    if hint := re.match(r'"?sep=(.)"?[,;\t]*(?=\n)', text, re.I):
        delimiter, text = hint[1], text[hint.end() :]
    else:
        delimiter = _delimiter(path, text)
    if '"' in text:
        # Spaces after a closing quote are harmless, but a strict reader refuses them.
        text = re.sub(rf'(?<=") ++(?=[{re.escape(delimiter)}\n]|\Z)', "", text)
    records = list(_records(path, text, delimiter, strict=True))
    if not records:
        raise ValueError(f"{path}: every cell is empty")
    if delimiter != ",":
        notes.append(f"cells are separated by {_DELIMITERS.get(delimiter, repr(delimiter))}")
    sample = records[:_SAMPLE_ROWS]
    length = _usual_length(sample)[0]
    width = max((record.extent for record in sample if len(record.cells) == length), default=1)
    first = 0
    while first + 1 < len(sample) and _is_title(sample[first], sample[first + 1], width):
        first += 1
    if first:
        title = shown(records[0].cells[0])
        notes.append(
            f"{path.name}: the title above line {records[first].line} ({title}) is skipped"
        )
    return Grid(path, delimiter, records[first:])


def _are_row_names(cells: list[str]) -> bool:
    counted = any(cells == [str(at + base) for at in range(len(cells))] for base in (0, 1))
    return len(cells) > 2 and (counted or not (repeated(cells) or any(map(is_value, cells))))


def _header_names(grid: Grid) -> list[str]:
    header, *rows = grid.records
    names = header.cells[: header.extent]
    # numpy.savetxt writes its header as a comment.
    if names[0] == "#" and grid.delimiter == " ":
        del names[0]
    names[0] = names[0].removeprefix("# ")
    # R writes no header cell at all for its row names.
    one_more = all(row.extent == len(names) + 1 for row in rows)
    return ["", *names] if one_more and _are_row_names([row.cells[0] for row in rows]) else names


def read_columns(grid: Grid, has_header: bool) -> tuple[list[Column], Column | None]:
    """The columns of data, and apart from them the unnamed index column if there is one."""
    path, first = grid.path, grid.records[0]
    rows = grid.records[has_header:]
    if not rows:
        raise bad_line(path, first.line, "there are no rows below the header")
    if has_header:
        names = ["" if _UNNAMED.fullmatch(name) else name for name in _header_names(grid)]
    else:
        names = [f"column {at + 1}" for at in range(first.extent)]
    for row in rows:
        if len(row.cells) < len(names) or any(row.cells[len(names) :]):
            cause = f"expected {len(names)} cells as in line {first.line}, not {len(row.cells)}"
            raise bad_line(path, row.line, cause)
    if twice := repeated([name for name in names if name]):
        raise bad_line(path, first.line, f"two columns are named {shown(twice[0])}")
    places = [(path, row.line) for row in rows]
    cells = zip(*(row.cells[: len(names)] for row in rows), strict=True)
    columns, index = list[Column](), None
    for at, (name, values) in enumerate(zip(names, cells, strict=True)):
        if name:
            columns.append(Column(name, values, places))
        elif any(values):
            if columns or any(re.fullmatch(r"-?\d*[.,]\d*[1-9]\d*", value) for value in values):
                raise bad_line(path, first.line, f"column {at + 1} has values but no name")
            index = Column("the index", values, places)
    if not columns:
        raise bad_line(path, first.line, "no column has a name")
    return columns, index
