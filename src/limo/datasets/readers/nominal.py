"""Words and categories as numbers."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np
from scipy import sparse

from limo._arrays import Floats, Matrix, check_labels
from limo.datasets.dataset import UNKNOWN

_TRUTH_OF_WORD = {
    **dict.fromkeys(("true", "yes", "t", "y"), 1),
    **dict.fromkeys(("false", "no", "f", "n"), 0),
}
LABEL_VALUES = "0/1, -1/1, true/false or yes/no"


def label_code(text: str) -> int | None:
    """1, 0 or -1 for a cell that can be a label's value, else None."""
    whole, _, fraction = text.replace(",", ".").replace("−", "-").partition(".")
    if whole in ("0", "1", "-1", "+1", "-0") and not fraction.strip("0"):
        return int(whole)
    if text.lower() in _TRUTH_OF_WORD:
        return _TRUTH_OF_WORD[text.lower()]
    with suppress(ValueError):
        if "e" in text.lower() and "_" not in text and float(text) in (0, 1, -1):
            return int(float(text))
    return None


def coded_labels(Y: Matrix, unknown: int | str | None, name: str) -> Matrix:
    """A matrix of labels as booleans, or with the option `unknown` as 1, 0 and `UNKNOWN`."""
    if unknown is None or (sparse.issparse(Y) and unknown == "missing"):
        return check_labels(Y, name)
    Y = Y.toarray() if sparse.issparse(Y) else np.asarray(Y)
    is_unknown = np.isnan(Y) if unknown == "missing" else np.isnan(Y) | (unknown == Y)
    is_positive = check_labels(np.where(is_unknown, 1, Y), name)
    return np.where(is_unknown, UNKNOWN, is_positive).astype(np.int8)


def truth_values(categories: Sequence[str]) -> list[int] | None:
    """Each category as 0 or 1, if all are spellings of true and false."""
    codes = [label_code(category) for category in categories]
    # A lone letter is as likely to be "female" or "north"; with its opposite it is clear.
    letters = {category.lower() for category in categories if category.isalpha()} & set("tfyn")
    if not set(codes) <= {0, 1} or letters not in (set(), set("tf"), set("yn")):
        return None
    return [code or 0 for code in codes]


def encode_nominal(name: str, categories: Sequence[str], codes: Floats) -> tuple[list[str], Matrix]:
    """Names and sparse columns for a feature given as positions in `categories`, or NaN.

    One 0/1 column holds two categories; more are one-hot. A missing value is NaN in each column.
    """
    missing = np.isnan(codes)
    positions = np.where(missing, 0, codes).astype(np.intp)
    truths = truth_values(categories)
    if truths is not None or len(categories) <= 2:
        values = np.array(truths or [0, 1][-len(categories) :], dtype=np.float64)[positions]
        values[missing] = np.nan
        return [name if truths else f"{name}={categories[-1]}"], sparse.csc_array(values[:, None])
    present, absent, width = np.flatnonzero(~missing), np.flatnonzero(missing), len(categories)
    rows = np.concatenate([present, np.repeat(absent, width)])
    columns = np.concatenate([positions[present], np.tile(np.arange(width), len(absent))])
    cells = np.where(missing[rows], np.nan, 1.0)
    block = sparse.csc_array((cells, (rows, columns)), shape=(len(codes), width))
    return [f"{name}={category}" for category in categories], block
