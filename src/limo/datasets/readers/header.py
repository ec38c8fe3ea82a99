"""Whether a table's first row names its columns, or is already a row of data."""

import re
from fnmatch import fnmatchcase

from limo._arrays import Matrix
from limo.datasets.options import Labels, Options
from limo.datasets.readers.cells import is_missing_number, is_number, is_value
from limo.datasets.readers.grid import Grid
from limo.datasets.readers.identifiers import counts_from_zero, counts_rows, names_identifier
from limo.datasets.readers.nominal import label_code
from limo.datasets.readers.selection import as_patterns, folded, repeated
from limo.datasets.readers.text import bad_line, listed

_FRACTION = re.compile(r"-?0?[.,]\d+")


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
    """A data file is taken to have a header. A first row that looks like data is refused."""
    named = (labels, options.text, options.ignore, options.categorical)
    given = [name for option in named for name in as_patterns(option)]
    if _seems_headerless(grid, given):
        first = grid.records[0]
        cause = (
            f"there seems to be no header, as {listed(first.cells, 3)} look like data. Give "
            "`header=False` (--no-header) to name the columns 0, 1, 2 and so on, "
            "or `header=True` if these are their names"
        )
        raise bad_line(grid.path, first.line, cause)
    return True


def label_file_has_header(grid: Grid, header: bool | None) -> bool:
    """Whether a file that holds only labels, and perhaps an identifier, has a header."""
    first, *others = (
        [label_code(cell) is not None for cell in row.cells[: row.extent]]
        for row in grid.records[:2]
    )
    if header is False:
        # The option may be meant for the features alone: names above 0/1 rows are a header.
        return not any(first) and bool(others) and all(others[0])
    # Without a header, only the first cell can be other than a label: an identifier.
    start = grid.records[0].cells[0]
    may_be_identifier = bool(start) and not names_identifier(start) and len(first) > 1
    is_data = all(first[1:] if may_be_identifier else first)
    return bool(header) or not is_data


def output_has_header(grid: Grid, Y: Matrix | None, true_names: list[str], of_scores: bool) -> bool:
    """Whether a model's output has a header. Without the true labels `Y`, the file holds those."""
    first = grid.records[0]
    cells = first.cells[: first.extent]
    if any(_FRACTION.fullmatch(cell) for cell in cells):
        return False  # Any text beside it is a damaged score, not a name.
    named = [cell for cell in cells if not is_value(cell) and label_code(cell) is None]
    if any(not is_missing_number(cell) for cell in named):
        return True
    # A header of numbers: a data frame's default one, or codes such as 401 and 786.
    names = cells[1:] if cells[0] == "" else cells
    if repeated(names) or not all(map(is_number, names)):
        return False
    if Y is None:
        has_index = cells[0] == "" and counts_from_zero(names)
        codes = all(name.replace(".", "").isdecimal() for name in names)
        return has_index or (codes and any(label_code(name) is None for name in names))
    if not counts_from_zero(names) and set(names) != set(true_names):
        return False
    n_rows, others = len(grid.lines), grid.records[1:]
    if of_scores and not true_names and n_rows == len(Y):
        # Both files may start with the header 0,1, which the truth cannot show.
        fractions = any(not cell.isdecimal() for row in others for cell in row.cells if cell)
        if len(names) <= 2 and fractions and Y[0].tolist() == [0, 1][: len(names)]:
            cause = "this may be a header or a row of scores; give the columns names"
            raise bad_line(grid.path, first.line, cause)
    return n_rows != len(Y)
