"""A delimited text file as a header and rows of cells, as spreadsheets and scripts save it."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import dropwhile, islice
from pathlib import Path
from typing import NamedTuple

from limo.datasets.readers.cells import Column, is_value
from limo.datasets.readers.selection import repeated
from limo.datasets.readers.text import Notice, bad_line, place, read_text, shown

# Of delimiters that fit equally well, the first wins: commas also occur inside numbers.
_DELIMITERS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars", " ": "spaces"}
_SAMPLE_ROWS = 100
_MAX_CELL_LENGTH = 2**31 - 1
# Only a program that quotes its cells writes a cell such as "say ""hi""".
_DOUBLED_QUOTE = re.compile(r'(?<![^\t\n])"[^"\t\n]*+(?:""[^"\t\n]*+)++"(?![^\t\n])')
UNNAMED = re.compile(r"(Unnamed: \d+(\.\d+)?)?")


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
    #: Empty if the file is not delimited text.
    delimiter: str
    records: list[Record]
    #: Whether the first record is a header, if the format or the option `header` says.
    has_header: bool | None = None


@contextmanager
def _long_cells() -> Iterator[None]:
    before = csv.field_size_limit(_MAX_CELL_LENGTH)
    try:
        yield
    finally:
        csv.field_size_limit(before)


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


def _unquoted_tab_records(text: str) -> list[Record] | None:
    """Each line split at its tabs, if that gives every line the same number of cells."""
    rows = ([cell.strip() for cell in line.split("\t")] for line in text.split("\n"))
    records = [Record(line, cells) for line, cells in enumerate(rows, 1) if any(cells)]
    lengths = {len(record.cells) for record in dropwhile(lambda r: len(r.cells) == 1, records)}
    return records if len(lengths) == 1 else None


def _sample(path: Path, start: str, delimiter: str, strict: bool) -> list[Record]:
    sample: list[Record] = []
    with suppress(ValueError):
        sample.extend(islice(_records(path, start, delimiter, strict), _SAMPLE_ROWS))
    return sample


def _delimiter(path: Path, text: str, has_texts: bool) -> str:
    start = "\n".join(text.split("\n", 10 * _SAMPLE_ROWS)[: 10 * _SAMPLE_ROWS])
    samples = {mark: _sample(path, start, mark, strict=False) for mark in _DELIMITERS}
    tabbed = _unquoted_tab_records(start)
    if tabbed and len(tabbed[0].cells) > 1 and len(tabbed) > len(samples["\t"]):
        samples["\t"] = tabbed[:_SAMPLE_ROWS]
    agreeing = {}
    for delimiter, sample in samples.items():
        count = _usual_length(sample)[1]
        # Texts hold every mark, and their own lines can outnumber the rows.
        if has_texts and delimiter != " " and count == len(sample) > 1:
            return delimiter
        agreeing[delimiter] = count if 2 * count >= len(sample) or count > 1 else 0
    # Spaces also stand in titles and after commas, so they count only where nothing else does.
    spaces = agreeing.pop(" ")
    best = max(agreeing, key=agreeing.__getitem__)
    if 2 * agreeing[best] < spaces and not has_texts:
        return " "
    return best if agreeing[best] else ","


def _quoted_records(path: Path, text: str, delimiter: str) -> list[Record]:
    with suppress(ValueError):
        if delimiter != " ":
            return list(_records(path, text, delimiter, strict=True))
    # Spaces after a closing quote are harmless, but a strict reader refuses them.
    text = re.sub(rf'(?<=") ++(?=[{re.escape(delimiter)}\n]|\Z)', "", text)
    return list(_records(path, text, delimiter, strict=True))


def _tab_records(path: Path, text: str, has_texts: bool, notes: list[str]) -> list[Record]:
    """Many TSV files quote nothing. A text's own quote must not join their rows."""
    unquoted = _unquoted_tab_records(text)
    try:
        quoted = _quoted_records(path, text, "\t")
    except ValueError as error:
        if not unquoted:
            raise
        if not has_texts:
            raise ValueError(f"{error}; if it is part of a text, give `text`") from None
        notes.append(f"{path.name} does not quote its cells, so quotes are part of the texts")
        return unquoted
    joining = [row for row in quoted if any("\t" in cell and "\n" in cell for cell in row.cells)]
    if not unquoted or not joining or _DOUBLED_QUOTE.search(text):
        return quoted
    cause = "is read as part of the text, and not as the start of a cell of several lines"
    notes.append(Notice(f"the quote in line {joining[0].line} of {path.name} {cause}"))
    return unquoted


def _is_title(record: Record, following: Record, width: int) -> bool:
    if is_value(record.cells[0]) or not record.cells[0]:
        return False
    if record.extent == 1 < width:
        return True
    if following.extent < width:
        return record.extent < width - 1
    # What follows must be the header, or else this is a header that does not fit the rows.
    return record.extent != width and not following.has_values


def as_grid(
    path: Path, delimiter: str, records: list[Record], header: bool | None, notes: list[str]
) -> Grid:
    """Leave out any title above the header. With no header, every row is data."""
    if not records:
        raise ValueError(f"{path}: every cell is empty")
    if header is False:
        return Grid(path, delimiter, records, header)
    sample = records[:_SAMPLE_ROWS]
    length = _usual_length(sample)[0]
    width = max((record.extent for record in sample if len(record.cells) == length), default=1)
    first = 0
    while first + 1 < len(sample) and _is_title(sample[first], sample[first + 1], width):
        first += 1
    if first:
        title = shown(records[0].cells[0])
        below = place(records[first].line)
        notes.append(f"{path.name}: the title above {below} ({title}) is skipped")
    return Grid(path, delimiter, records[first:], header)


def read_grid(
    path: Path,
    encoding: str | None,
    notes: list[str],
    header: bool | None = None,
    has_texts: bool = False,
) -> Grid:
    """Find the delimiter, and leave out empty rows and any title."""
    text = unicodedata.normalize("NFC", read_text(path, encoding, notes))
    with _long_cells():
        if hint := re.match(r'"?sep=(.)"?[,;\t]*(?=\n)', text, re.I):
            delimiter, text = hint[1], text[hint.end() :]
        else:
            delimiter = _delimiter(path, text, has_texts)
        if delimiter == "\t" and '"' in text:
            records = _tab_records(path, text, has_texts, notes)
        else:
            records = _quoted_records(path, text, delimiter)
    if delimiter != ",":
        notes.append(f"cells are separated by {_DELIMITERS.get(delimiter, repr(delimiter))}")
    return as_grid(path, delimiter, records, header, notes)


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
        names = ["" if UNNAMED.fullmatch(name) else name for name in _header_names(grid)]
    else:
        width = max(row.extent for row in rows if len(row.cells) == len(first.cells))
        names = [f"column {at + 1}" for at in range(width)]
    for row in rows:
        if len(row.cells) < len(names) or any(row.cells[len(names) :]):
            cause = f"expected {len(names)} cells as in {place(first.line)}, not {len(row.cells)}"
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
