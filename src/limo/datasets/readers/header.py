"""Whether a table's first row names its columns, or is already a row of data."""

import re
from fnmatch import fnmatchcase

from limo.datasets.options import Labels, Options
from limo.datasets.readers.cells import is_missing_number, is_number, is_value
from limo.datasets.readers.grid import Grid
from limo.datasets.readers.identifiers import counts_rows
from limo.datasets.readers.nominal import label_code
from limo.datasets.readers.selection import as_patterns, folded, repeated
from limo.datasets.readers.text import bad_line, listed


def _is_surely_name(head: str, below: set[str], given: list[str]) -> bool:
    if is_value(head) or is_missing_number(head):
        return False
    others = [cell for cell in below - {head} if not is_missing_number(cell)]
    if others and all(map(is_value, others)) and not re.fullmatch(r"[\d\W]+", head):
        return True
    words = (folded(name) for name in given if re.search(r"[^\W\d]", name))
    is_given = any(folded(head) == word or fnmatchcase(folded(head), word) for word in words)
    return is_given and head not in below


def _numbers_are_names(columns: list[tuple[str, set[str]]]) -> bool:
    """Whether numbers in the first row count the columns, or are the codes of labels."""
    numbered = [(head, below) for head, below in columns if is_number(head)]
    heads = [head for head, _ in numbered]
    if repeated(heads):
        return False
    above_fractions = any(re.search(r"\.\d*[1-9]", c) for _, below in numbered for c in below)
    if counts_rows(heads) and (len(heads) > 2 or (len(heads) == 2 and above_fractions)):
        return True
    above_labels = [
        head for head, below in numbered if below and None not in map(label_code, below)
    ]
    codes = [head for head in above_labels if label_code(head) is None]
    return bool(codes) and (counts_rows(heads) or 2 * len(codes) > len(above_labels))


def _seems_headerless(grid: Grid, given: list[str]) -> bool:
    first, *rows = grid.records
    columns = [
        (head, {row.cells[at] for row in rows if at < len(row.cells)})
        for at, head in enumerate(first.cells)
        if head
    ]
    if any(_is_surely_name(head, below, given) for head, below in columns):
        return False
    if _numbers_are_names(columns):
        return False
    if any(is_value(head) or head in below for head, below in columns):
        return True
    positions = {str(at) for at in range(len(first.cells))}
    return any(set(name.split(",")) <= positions for name in given)


def data_has_header(grid: Grid, labels: Labels, options: Options) -> bool:
    """A first row that looks like data is refused, unless `header` says what it is."""
    named = (labels, options.text, options.ignore, options.categorical)
    given = [name for option in named for name in as_patterns(option)]
    if options.header is None and _seems_headerless(grid, given):
        first = grid.records[0]
        raise bad_line(
            grid.path,
            first.line,
            f"there seems to be no header, as {listed(first.cells, 3)} look like data. Give "
            "`header=False` (--no-header) to name the columns 0, 1, 2 and so on, "
            "or `header=True` if these are their names",
        )
    return options.header is not False
