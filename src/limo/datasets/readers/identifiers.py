"""Features that name rows, so that a model can learn nothing from them but the order of rows."""

import re
from collections.abc import Sequence

import numpy as np

from limo._arrays import Floats

_NAME = re.compile(
    r"(?i:(^|[\W_])(id|uid|identifier)$|^id[\W_]|^(index|idx|row[\W_]?(id|no|num|number))$)"
    r"|[a-z]I[dD]$"
)
_MIN_ROWS = 20
_MIN_CATEGORIES = 10
# Measured values would repeat: by chance, none does about once in e**10 columns.
_EXPECTED_REPEATS = 10


def identifier_note(name: str) -> str:
    """The note for a column that is left out as an identifier."""
    return f"{name!r} looks like an identifier, and was left out; name it in `keep` to use it"


def names_identifier(name: str) -> bool:
    """Whether a column's name is one that identifiers have."""
    return name.lower() == "row" or _NAME.search(name) is not None


def counts_from_zero(cells: Sequence[str]) -> bool:
    """Whether these are 0, 1, 2 and so on."""
    return all(cell == str(at) for at, cell in enumerate(cells))


def counts_rows(cells: Sequence[str]) -> bool:
    """Whether these are 0, 1, 2 and so on, or the same from 1."""
    return counts_from_zero(cells) or counts_from_zero(["0", *cells])


def numbers_identify_rows(name: str, values: Floats) -> bool:
    """Whether a column holds whole numbers that, by its name or by themselves, are identifiers."""
    present = values[~np.isnan(values)]
    # The count of the word "id" in a text is mostly zero.
    if 2 * np.count_nonzero(present) <= len(present) or (present != np.floor(present)).any():
        return False
    if _NAME.search(name):
        return bool(present.max() > 1)
    n_rows, span = len(present), float(present.max()) - float(present.min()) + 1
    if n_rows <= _MIN_ROWS or span < n_rows or n_rows**2 / 2 / span < _EXPECTED_REPEATS:
        return False
    return len(np.unique(present)) == n_rows


def categories_identify_rows(codes: Floats) -> bool:
    """Whether a nominal column has about one value per row."""
    n_used = len(np.unique(codes[~np.isnan(codes)]))
    return n_used >= max(_MIN_CATEGORIES, 0.8 * len(codes))
