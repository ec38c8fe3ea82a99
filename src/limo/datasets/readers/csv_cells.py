"""Delimited text, split into cells by Arrow."""

import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from limo._memory import require_memory
from limo.datasets.readers.grid import Grid
from limo.datasets.readers.text import bad_line
from limo.datasets.readers.typed import TextCells

#: The delimiter of a file that has one column.
NO_DELIMITER = "\x1f"
_MAX_ROW_BYTES = 2**24
_BYTES_PER_CELL = 16


def _parse(
    text: str,
    delimiter: str,
    quoted: bool,
    width: int,
    on_misfit: Callable[[csv.InvalidRow], object],
) -> pa.Table:
    """The rows that have `width` cells, and the blank lines. `on_misfit` gets each other row."""
    names = [str(at) for at in range(width)]
    return csv.read_csv(
        pa.BufferReader(text.encode()),
        csv.ReadOptions(column_names=names, use_threads=False, block_size=_MAX_ROW_BYTES),
        csv.ParseOptions(
            delimiter=delimiter,
            quote_char='"' if quoted else False,
            newlines_in_values=True,
            ignore_empty_lines=False,
            invalid_row_handler=lambda row: on_misfit(row) or "skip",
        ),
        csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
    )


def row_lengths(text: str, delimiter: str, quoted: bool = True) -> list[int]:
    """The number of cells in each row that is not empty, in no order."""
    longer: list[csv.InvalidRow] = []
    single = _parse(text, delimiter, quoted, 1, longer.append)[0].to_pylist()
    lengths = [row.actual_columns for row in longer if row.text.strip(f"{delimiter} \t")]
    return lengths + [1 for cell in single if cell.strip()]


def quoted_cells(text: str, delimiter: str) -> Iterator[re.Match[str]]:
    """Each cell that starts with a quote, in a text that starts and ends with a line end."""
    edge = f"[{re.escape(delimiter)}\n]"
    cell = r'(?P<cell>"[^"]*+(?:""[^"]*+)*+)'
    return re.finditer(rf'({edge}) *+{cell}(?P<end>" *(?={edge}))?', text)


def with_tidy_quotes(path: Path, text: str, delimiter: str) -> str:
    """`text` without spaces round quotes. Arrow would keep those, and pass over a stray quote."""
    text, pieces, done = f"\n{text}\n", [], 1
    for match in quoted_cells(text, delimiter):
        if not match["end"]:
            line = text.count("\n", 0, match.start("cell"))
            raise bad_line(path, line, "a quote is not closed or is misplaced")
        if match.start("cell") > match.end(1) or match["end"] != '"':
            pieces += [text[done : match.end(1)], match["cell"], '"']
            done = match.end()
    return "".join([*pieces, text[done:-1]])


def _padded_rows(
    path: Path, text: str, delimiter: str, quoted: bool, width: int
) -> tuple[pa.Table, np.ndarray]:
    """All rows, padded to the length of the longest, and the length that each had."""
    misfits: list[csv.InvalidRow] = []
    table = _parse(text, delimiter, quoted, width, misfits.append)
    lengths = np.full(len(table) + len(misfits), width)
    if not misfits:
        return table, lengths
    lengths[[row.number - 1 for row in misfits]] = [row.actual_columns for row in misfits]
    longest = int(lengths.max())
    require_memory(_BYTES_PER_CELL * len(lengths) * longest, f"{path}: rows of {longest:,} cells")
    padded = "".join(f"{row.text}{delimiter * (longest - row.actual_columns)}\n" for row in misfits)
    others = _parse(padded, delimiter, quoted, longest, misfits.append)
    both = pa.concat_tables([table, others], promote_options="default")
    places = np.argsort(lengths != width, kind="stable")
    return both.take(np.argsort(places)), lengths


def split_cells(path: Path, text: str, delimiter: str, quoted: bool, width: int) -> Grid:
    """The rows that are not empty. This is quickest if most have `width` cells."""
    try:
        table, lengths = _padded_rows(path, text, delimiter, quoted, width)
    except pa.ArrowInvalid as error:
        raise ValueError(f"{path}: a row is too long, or is damaged ({error})") from None
    heights, is_filled = np.ones(len(table), dtype=int), np.zeros(len(table), dtype=bool)
    columns = table.columns
    del table  # So that each column is freed once it is trimmed.
    for at, column in enumerate(columns):
        if quoted:
            heights += pc.count_substring(column, "\n").fill_null(0).to_numpy()
        columns[at] = pc.utf8_trim_whitespace(column.fill_null(""))
        is_filled |= pc.binary_length(columns[at]).to_numpy() > 0
    lines = np.cumsum(heights) - heights + 1
    if delimiter == NO_DELIMITER:
        # In a file of one column, an empty text is written as "".
        is_filled = np.array(list(map(bool, text.split("\n"))))[lines - 1]
    kept = pa.array(is_filled)
    cells: list[Sequence[str]] = [
        TextCells(column if is_filled.all() else column.filter(kept)) for column in columns
    ]
    return Grid(path, delimiter, cells, lines[is_filled].tolist(), lengths[is_filled].tolist())
