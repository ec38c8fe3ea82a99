"""The delimiter and the quoting of a text file, as spreadsheets and scripts save it."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from limo.datasets.options import Options
from limo.datasets.readers import csv_cells
from limo.datasets.readers.grid import Grid, usual_length
from limo.datasets.readers.selection import as_patterns, folded
from limo.datasets.readers.text import Notice, read_text

# Of delimiters that fit equally well, the first wins: commas also occur inside numbers.
_DELIMITERS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars", " ": "spaces"}
_SAMPLE = re.compile(r"(?:.*\n?){,1000}")
# Only a program that quotes its cells writes a cell such as "say ""hi""".
_DOUBLED_QUOTE = re.compile(r'(?<![^\t\n])"[^"\t\n]*+(?:""[^"\t\n]*+)++"(?![^\t\n])')


def _with_single_spaces(text: str) -> str:
    """Columns that are lined up with spaces have several between them."""
    if "  " not in text and "\n " not in text and text[0] != " ":
        return text
    return re.sub(r'("[^"]*")|^ +| +$|( ) +', r"\1\2", text, flags=re.M)


def _splits_evenly_at_tabs(text: str) -> bool:
    """Whether each line below any title has as many tabs as the others, quotes or not."""
    lengths = Counter(csv_cells.row_lengths(text, "\t", quoted=False))
    n_titles = len(text[: text.find("\t")].split("\n")[:-1])
    return lengths.pop(1, 0) <= n_titles and len(lengths) == 1


def _sample_lengths(path: Path, sample: str, delimiter: str) -> list[int]:
    if delimiter not in sample:
        return []
    if delimiter == " ":
        sample = _with_single_spaces(sample)
    # The sample may end inside a quoted cell.
    with suppress(ValueError):
        sample = csv_cells.with_tidy_quotes(path, sample, delimiter)
    quoted = delimiter != "\t" or not _splits_evenly_at_tabs(sample)
    return csv_cells.row_lengths(sample, delimiter, quoted)


def _delimiter(path: Path, sample: str, texts: Sequence[str]) -> str:
    first_line = sample.lstrip().partition("\n")[0].strip('" ')
    # In a lone column of tags, the bars or spaces stand between the tags.
    if first_line in ("tags", "labels") or (
        len(texts) == 1 and folded(first_line) == folded(texts[0])
    ):
        return csv_cells.NO_DELIMITER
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
    cells = list(csv_cells.quoted_cells(f"\n{text}\n", "\t"))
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
        raise ValueError(f"{path}, line {line}: {cause}")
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
    if delimiter not in (",", csv_cells.NO_DELIMITER):
        notes.append(f"cells are separated by {_DELIMITERS.get(delimiter, repr(delimiter))}")
    if delimiter == " ":
        text = _with_single_spaces(text)
    quoted = '"' in text
    if quoted and delimiter == "\t":
        quoted = not _quotes_are_text(path, text, bool(texts), notes)
    if quoted:
        text = csv_cells.with_tidy_quotes(path, text, delimiter)
    width = usual_length(_sample_lengths(path, sample, delimiter))[0]
    return csv_cells.split_cells(path, text, delimiter, quoted, width)
