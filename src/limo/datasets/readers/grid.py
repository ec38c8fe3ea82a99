"""The cells of a delimited file or a sheet, and the title, header and columns among them."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from limo.datasets.options import Options
from limo.datasets.readers.cells import Column, is_value
from limo.datasets.readers.identifiers import counts_rows
from limo.datasets.readers.selection import folded, repeated
from limo.datasets.readers.text import Notice, bad_line, place, shown

_SAMPLE_ROWS = 100
UNNAMED = re.compile(r"(Unnamed: \d+(\.\d+)?)?")


class Record(NamedTuple):
    """A row's cells, without the spaces round them, and the line where it starts."""

    line: int
    cells: Sequence[str]

    @property
    def extent(self) -> int:
        """The number of cells up to the last that is not empty."""
        return next((at for at in range(len(self.cells), 0, -1) if self.cells[at - 1]), 1)


@dataclass(frozen=True)
class Grid:
    """The rows that are not empty. Short ones are padded with empty cells."""

    path: Path
    #: Empty if the file is not delimited text.
    delimiter: str
    columns: list[Sequence[str]]
    #: The line where each row starts.
    lines: list[int]
    #: The number of cells that each row has in the file.
    lengths: list[int]

    @cached_property
    def records(self) -> list[Record]:
        """The first few rows."""
        rows = zip(*(column[:_SAMPLE_ROWS] for column in self.columns), strict=True)
        return [Record(self.lines[at], row[: self.lengths[at]]) for at, row in enumerate(rows)]

    def without_first(self, count: int) -> "Grid":
        columns = [column[count:] for column in self.columns]
        return Grid(self.path, self.delimiter, columns, self.lines[count:], self.lengths[count:])


def usual_length(lengths: list[int]) -> tuple[int, int]:
    """The commonest number of cells past one, and how many rows have it."""
    counts = Counter(length for length in lengths if length > 1)
    return max(counts.items(), key=lambda item: (item[1], item[0]), default=(1, 0))


def _is_title(record: Record, following: Record, width: int, tags: Sequence[str]) -> bool:
    if is_value(record.cells[0]) or not record.cells[0]:
        return False
    if record.extent == 1 < width:
        return True
    if folded(record.cells[record.extent - 1]) in tags:
        return False
    if following.extent < width:
        return record.extent < width - 1
    # What follows must be the header, or else this is a header that does not fit the rows.
    return record.extent != width and not any(map(is_value, following.cells))


def without_title(grid: Grid, tags: Sequence[str], notes: list[str]) -> Grid:
    """The rows from the header onwards. One that ends in a name in `tags` is the header."""
    sample, first = grid.records, 0
    length = usual_length(grid.lengths[:_SAMPLE_ROWS])[0]
    width = max((record.extent for record in sample if len(record.cells) == length), default=1)
    while first + 1 < len(sample) and _is_title(sample[first], sample[first + 1], width, tags):
        first += 1
    if not first:
        return grid
    title = f"the title above {place(sample[first].line)} ({shown(sample[0].cells[0])})"
    notes.append(f"{grid.path.name}: {title} is skipped")
    return grid.without_first(first)


def _are_row_names(cells: list[str]) -> bool:
    are_names = not (repeated(cells) or any(map(is_value, cells)))
    return len(cells) > 2 and (are_names or counts_rows(cells))


def _header_names(grid: Grid) -> list[str]:
    header, *rows = grid.records
    names = list(header.cells[: header.extent])
    # numpy.savetxt writes its header as a comment.
    if names[0] == "#" and grid.delimiter == " " and names[1:]:
        del names[0]
    names[0] = names[0].removeprefix("# ")
    # R writes no header cell at all for its row names.
    one_more = all(row.extent == len(names) + 1 for row in rows)
    if one_more and _are_row_names([row.cells[0] for row in rows]):
        names.insert(0, "")
    return ["" if UNNAMED.fullmatch(name) else name for name in names]


def _first_misfit(body: Grid, width: int) -> int | None:
    """The first row that is too short, or that has a value past `width` cells."""
    rows = [at for at, length in enumerate(body.lengths) if length < width]
    rows += [at for column in body.columns[width:] for at, cell in enumerate(column) if cell]
    return min(rows, default=None)


def _tags_run_on(body: Grid, width: int) -> bool:
    """Whether the cells past the last column can be more of its tags."""
    if not body.delimiter or not any(map(any, body.columns[width:])):
        return False
    last = Column("", body.columns[width - 1], [])
    return not last.is_binary and not any(body.delimiter in cell for cell in last.distinct)


def _with_tags_joined(body: Grid, width: int) -> Grid:
    """The cells from the last column onwards become one cell of tags."""
    rows = zip(*body.columns[width - 1 :], strict=True)
    tags = [body.delimiter.join(filter(None, cells)) for cells in rows]
    # A row with no tag may end before that column.
    lengths = [width if length >= width - 1 else length for length in body.lengths]
    return replace(body, columns=[*body.columns[: width - 1], tags], lengths=lengths)


def read_columns(
    grid: Grid, has_header: bool, tags: Sequence[str], options: Options, notes: list[str]
) -> tuple[list[Column], Column | None]:
    """The columns of data, and apart from them the unnamed index column if there is one.

    With no header, they are named 0, 1, 2 and so on.
    """
    path, first = grid.path, grid.records[0]
    if len(grid.lines) == has_header:
        raise bad_line(path, first.line, "there are no rows below the header")
    if has_header:
        names = _header_names(grid)
    else:
        width = max(at for at in range(len(first.cells)) if at == 0 or any(grid.columns[at])) + 1
        names = [str(at) for at in range(width)]
    if twice := repeated([name for name in names if name]):
        raise bad_line(path, first.line, f"two columns are named {shown(twice[0])}")
    body, advice = grid.without_first(has_header), ""
    if folded(names[-1]) in tags and _tags_run_on(body, len(names)):
        if (options.tag_separator or "\t") == grid.delimiter:
            note = f"the cells past the last column are read as more tags of {names[-1]!r}"
            notes.append(note if options.tag_separator else Notice(f"{note} (`tag_separator`)"))
            body = _with_tags_joined(body, len(names))
        else:
            advice = f"; if the others are more tags, set `tag_separator` to {grid.delimiter!r}"
    if (at := _first_misfit(body, len(names))) is not None:
        expected = f"expected {len(names)} cells as in {place(first.line)}"
        raise bad_line(path, body.lines[at], f"{expected}, not {body.lengths[at]}{advice}")
    places = [(path, line) for line in body.lines]
    columns, index = list[Column](), None
    for at, (name, values) in enumerate(zip(names, body.columns, strict=False)):
        if name:
            columns.append(Column(name, values, places))
        elif any(values):
            if columns or any(re.fullmatch(r"-?\d*[.,]\d*[1-9]\d*", value) for value in values):
                raise bad_line(path, first.line, f"column {at + 1} has values but no name")
            index = Column("the index", values, places, is_unnamed=True)
    if not columns:
        raise bad_line(path, first.line, "no column has a name")
    return columns, index
