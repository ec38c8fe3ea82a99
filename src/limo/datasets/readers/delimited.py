"""Delimited text, as spreadsheets and scripts save it. Arrow splits it into cells."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from limo._memory import require_memory
from limo.datasets.options import Options
from limo.datasets.readers.grid import Grid, usual_length
from limo.datasets.readers.selection import as_patterns, folded
from limo.datasets.readers.text import Notice, bad_line, read_text
from limo.datasets.readers.typed import TextCells

# Of delimiters that fit equally well, the first wins: commas also occur inside numbers.
_DELIMITERS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars", " ": "spaces"}
_SAMPLE = re.compile(r"(?:.*\n?){,1000}")
# Only a program that quotes its cells writes a cell such as "say ""hi""".
_DOUBLED_QUOTE = re.compile(r'(?<![^\t\n])"[^"\t\n]*+(?:""[^"\t\n]*+)++"(?![^\t\n])')
#: The delimiter of a file that has one column.
_NO_DELIMITER = "\x1f"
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


def _row_lengths(text: str, delimiter: str, quoted: bool = True) -> list[int]:
    """The number of cells in each row that is not empty, in no order."""
    longer: list[csv.InvalidRow] = []
    single = _parse(text, delimiter, quoted, 1, longer.append)[0].to_pylist()
    lengths = [row.actual_columns for row in longer if row.text.strip(f"{delimiter} \t")]
    return lengths + [1 for cell in single if cell.strip()]


def _quoted_cells(text: str, delimiter: str) -> Iterator[re.Match[str]]:
    """Each cell that starts with a quote, in a text that starts and ends with a line end."""
    edge = f"[{re.escape(delimiter)}\n]"
    cell = r'(?P<cell>"[^"]*+(?:""[^"]*+)*+)'
    return re.finditer(rf'({edge}) *+{cell}(?P<end>" *(?={edge}))?', text)


def _with_tidy_quotes(path: Path, text: str, delimiter: str) -> str:
    """`text` without spaces round quotes. Arrow would keep those, and pass over a stray quote."""
    text, pieces, done = f"\n{text}\n", [], 1
    for match in _quoted_cells(text, delimiter):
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


def _split_cells(path: Path, text: str, delimiter: str, quoted: bool, width: int) -> Grid:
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
    if delimiter == _NO_DELIMITER:
        # In a file of one column, an empty text is written as "".
        is_filled = np.array(list(map(bool, text.split("\n"))))[lines - 1]
    kept = pa.array(is_filled)
    cells: list[Sequence[str]] = [
        TextCells(column if is_filled.all() else column.filter(kept)) for column in columns
    ]
    return Grid(path, delimiter, cells, lines[is_filled].tolist(), lengths[is_filled].tolist())


def _with_single_spaces(text: str) -> str:
    """Columns that are lined up with spaces have several between them."""
    if "  " not in text and "\n " not in text and text[0] != " ":
        return text
    return re.sub(r'("[^"]*")|^ +| +$|( ) +', r"\1\2", text, flags=re.M)


def _splits_evenly_at_tabs(text: str) -> bool:
    """Whether each line below any title has as many tabs as the others, quotes or not."""
    lengths = Counter(_row_lengths(text, "\t", quoted=False))
    n_titles = len(text[: text.find("\t")].split("\n")[:-1])
    return lengths.pop(1, 0) <= n_titles and len(lengths) == 1


def _sample_lengths(path: Path, sample: str, delimiter: str) -> list[int]:
    if delimiter not in sample:
        return []
    if delimiter == " ":
        sample = _with_single_spaces(sample)
    # The sample may end inside a quoted cell.
    with suppress(ValueError):
        sample = _with_tidy_quotes(path, sample, delimiter)
    quoted = delimiter != "\t" or not _splits_evenly_at_tabs(sample)
    return _row_lengths(sample, delimiter, quoted)


def _delimiter(path: Path, sample: str, texts: Sequence[str]) -> str:
    first_line = sample.lstrip().partition("\n")[0].strip('" ')
    # In a lone column of tags, the bars or spaces stand between the tags.
    is_lone_text = len(texts) == 1 and folded(first_line) == folded(texts[0])
    if is_lone_text or first_line in ("tags", "labels"):
        return _NO_DELIMITER
    agreeing = {}
    for delimiter in _DELIMITERS:
        lengths = _sample_lengths(path, sample, delimiter)
        # Tabs seldom stand in a cell, so every row that has one speaks for them.
        count = len(lengths) - lengths.count(1) if delimiter == "\t" else usual_length(lengths)[1]
        # Texts hold every mark, and their own lines can outnumber the rows.
        if texts and delimiter != " " and count == len(lengths) > 1:
            return delimiter
        agreeing[delimiter] = count if 2 * count >= len(lengths) or count > 1 else 0
    # Spaces also stand in titles and after commas, so they count only where nothing else does.
    spaces = agreeing.pop(" ")
    best = max(agreeing, key=agreeing.__getitem__)
    if 2 * agreeing[best] < spaces and not texts:
        return " "
    return best if agreeing[best] else ","


def _quotes_are_text(path: Path, text: str, has_texts: bool, notes: list[str]) -> bool:
    """Many TSV files quote nothing. A text's own quote must not join their rows."""
    cells = list(_quoted_cells(f"\n{text}\n", "\t"))
    stray = [cell for cell in cells if not cell["end"]]
    joining = [cell for cell in cells if "\t" in cell["cell"] and "\n" in cell["cell"]]
    if not (stray or joining) or not _splits_evenly_at_tabs(text):
        return False
    if stray and has_texts:
        notes.append(f"{path.name} does not quote its cells, so quotes are part of the texts")
        return True
    line = text.count("\n", 0, (stray or joining)[0].start("cell")) + 1
    if stray:
        cause = "a quote is not closed or is misplaced; if it is part of a text, give `text`"
        raise bad_line(path, line, cause)
    if _DOUBLED_QUOTE.search(text):
        return False
    cause = "is read as part of the text, and not as the start of a cell of several lines"
    notes.append(Notice(f"the quote in line {line} of {path.name} {cause}"))
    return True


def read_grid(path: Path, options: Options, notes: list[str]) -> Grid:
    """Find the delimiter, and split the file into cells."""
    text = unicodedata.normalize("NFC", read_text(path, options.encoding, notes))
    if hint := re.match(r'(?i)"?sep=([\t -~])"?[,;\t]*(?=\n)', text):
        text = text[hint.end() :]
    texts, sample = as_patterns(options.text), next(_SAMPLE.finditer(text))[0]
    delimiter = hint[1] if hint else _delimiter(path, sample, texts)
    if delimiter not in (",", _NO_DELIMITER):
        notes.append(f"cells are separated by {_DELIMITERS.get(delimiter, repr(delimiter))}")
    if delimiter == " ":
        text = _with_single_spaces(text)
    quoted = '"' in text
    if quoted and delimiter == "\t":
        quoted = not _quotes_are_text(path, text, bool(texts), notes)
    if quoted:
        text = _with_tidy_quotes(path, text, delimiter)
    width = usual_length(_sample_lengths(path, sample, delimiter))[0]
    return _split_cells(path, text, delimiter, quoted, width)
