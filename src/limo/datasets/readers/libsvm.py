"""Multi-label LIBSVM, with or without the Extreme Classification Repository's header.

scikit-learn reads the rows. It knows no header, and names no line in its errors.
"""

import io
import re
from bisect import bisect_left
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import NamedTuple, TypeAlias

import numpy as np
from scipy import sparse
from sklearn.datasets import load_svmlight_file

from limo._arrays import Indices, Matrix
from limo.datasets.dataset import Dataset
from limo.datasets.options import NO_LABELS, Labels, Options
from limo.datasets.readers import limits
from limo.datasets.readers.numbered import numbered_names
from limo.datasets.readers.selection import repeated
from limo.datasets.readers.text import Encoding, Notice, Places, bad_line, listed, read_text, shown

_HEADER = re.compile(r"(\d{1,18})\s+(\d{1,18})\s+(\d{1,18})", re.A)
# scikit-learn skips a blank line, but keeps one that has only a query number.
_EMPTY_ROW = "qid:0"
#: The features, and each row's labels.
_Parsed: TypeAlias = tuple[Matrix, list[tuple[float, ...]]]


class _Header(NamedTuple):
    path: Path
    line: int
    n_rows: int
    n_features: int
    n_labels: int


def _rows(
    path: Path, encoding: Encoding, notes: list[str]
) -> tuple[_Header | None, list[tuple[int, str]]]:
    lines = read_text(path, encoding, notes).removesuffix("\n").split("\n")
    rows = [
        (line, content.partition("#")[0].strip())
        for line, content in enumerate(lines, 1)
        if not content.lstrip().startswith("#")
    ]
    filled = [row for row in rows if row[1]]
    if filled and re.fullmatch(r"[^\W\d][^:]*(:\s[^:]*)?", filled[0][1]):
        notes.append(f"{path.name}: the title {shown(filled.pop(0)[1])} is skipped")
    if not filled:
        raise ValueError(f"{path}: no rows")
    if not (match := _HEADER.fullmatch(filled[0][1])):
        # scikit-learn writes a row with no label and no feature as one space.
        if spaces := [line for line, _ in rows if lines[line - 1] == " "]:
            cause = "if it is an empty row, start the file with the line `rows features labels`"
            notes.append(Notice(f"line {spaces[0]} of {path.name} is blank and skipped; {cause}"))
        return None, filled
    header = _Header(path, filled.pop(0)[0], *map(int, match.groups()))
    limits.check_shape(path, 0, header.n_features, header.n_labels)
    if len(filled) == header.n_rows > 0:
        return header, filled
    # A row with no label and no feature is a blank line, which only the count can reveal.
    rows = [row for row in rows if row[0] > header.line]
    if not rows or len(rows) != header.n_rows:
        cause = f"the header promises {header.n_rows:,} rows, but {len(filled):,} follow"
        raise bad_line(path, header.line, cause)
    return header, rows


def _parse(rows: list[str]) -> _Parsed | None:
    """The features and each row's labels, or None if a row is faulty."""
    text = "\n".join(row or _EMPTY_ROW for row in rows)
    with suppress(ValueError, OverflowError):
        X, tags = load_svmlight_file(io.BytesIO(text.encode()), multilabel=True, zero_based=True)
        whole = all(tag.is_integer() and 0 <= tag < 2**53 for tag in set(chain(*tags)))
        # Python would read 1_0 as 10.
        finite = "_" not in text and not np.isinf(X.data).any()
        if whole and finite and X.shape[1] <= limits.MAX_FEATURES + 1:
            return X, tags
    return None


def _tidied(row: str, with_labels: bool) -> str:
    """A row as scikit-learn needs it: no stray spaces or commas, and its indices in order."""
    tokens = re.sub(r" ?([,:]) ?", r"\1", " ".join(row.split())).split()
    labels = [tokens.pop(0).removesuffix(",")] if tokens and ":" not in tokens[0] else []
    pairs = sorted(tokens, key=lambda pair: pair.partition(":")[0].zfill(20))
    return " ".join(labels * with_labels + pairs)


def _fault(row: str) -> str:
    pairs = row.split()
    for label in pairs.pop(0).split(",") if ":" not in pairs[0] else ():
        if not label or not _parse([label]):
            return f"the label {shown(label)} is not a whole number from 0"
    indices = [pair.partition(":")[0] for pair in pairs]
    for index, pair in zip(indices, pairs, strict=True):
        if index.isdecimal() and float(index) > limits.MAX_FEATURES:
            return f"the index {shown(index)} is past the limit of {limits.MAX_FEATURES:,}"
        if not index.isdecimal() or not _parse([f"0 {pair}"]):
            return f"expected index:value with a finite value, not {shown(pair)}"
    return f"the index {listed(repeated([str(int(index)) for index in indices]))} is given twice"


def _parsed(rows: list[str], places: Places, with_labels: bool) -> _Parsed:
    if parsed := _parse(rows) or _parse(rows := [_tidied(row, with_labels) for row in rows]):
        return parsed
    at = bisect_left(range(len(rows)), True, key=lambda last: not _parse(rows[: last + 1]))
    raise bad_line(*places[at], _fault(rows[at]))


def _first_index(
    kind: str, indices: Indices, starts: Indices, declared: int | None, places: Places
) -> int:
    """Whether indices count from 0 or from 1. The header's format counts from 0 by default."""
    has_zero = bool((indices == 0).any())
    if declared is None:
        return 0 if has_zero else 1
    base = 1 if not has_zero and indices.max(initial=0) >= declared else 0
    if (past := indices >= declared + base).any():
        path, line = places[int(np.searchsorted(starts, past.argmax(), side="right")) - 1]
        cause = f"the {kind} index {indices[past][0]} is past the header's {declared:,} {kind}s"
        raise bad_line(path, line, cause)
    return base


def _declared_widths(headers: list[_Header]) -> tuple[int | None, int | None]:
    widths = [(header.n_features, header.n_labels) for header in headers]
    for header, own in zip(headers, widths, strict=True):
        if own != widths[0]:
            cause = f"its numbers of features and labels differ from those in {headers[0].path}"
            raise bad_line(header.path, header.line, cause)
    return widths[0] if widths else (None, None)


def read(paths: list[Path], labels: Labels, options: Options) -> tuple[Dataset, list[int]]:
    """Stack LIBSVM files. Features and labels are named by their indices in the files."""
    if labels is not None and labels is not NO_LABELS:
        raise ValueError(f"{paths[0]}: a LIBSVM file holds its own labels; leave `labels` out")
    notes: list[str] = []
    headers, rows, places, sizes = [], [], [], []
    for path in paths:
        header, own = _rows(path, options.encoding, notes)
        headers += [header] if header else []
        rows += [row for _, row in own]
        places += [(path, line) for line, _ in own]
        sizes.append(len(own))
    X, row_tags = _parsed(rows, places, with_labels=labels is None)
    if labels is NO_LABELS:
        row_tags = [()] * len(rows)
    tags, tag_starts = np.fromiter(chain(*row_tags), np.intp), np.cumsum([0, *map(len, row_tags)])

    n_features, n_labels = _declared_widths(headers)
    base = _first_index("feature", X.indices, X.indptr, n_features, places)
    notes.append(f"feature indices count from {base}")
    if n_features is None:
        n_features = int(X.indices.max(initial=0)) + 1 - base
    if n_labels is None or labels is NO_LABELS:
        label_ids = np.unique(tags)
        if len(label_ids) and label_ids[-1] - min(label_ids[0], 1) >= len(label_ids):
            notes.append("label indices that no row has get no column, as there is no header")
    else:
        first_label = _first_index("label", tags, tag_starts, n_labels, places)
        label_ids = np.arange(first_label, first_label + n_labels)
        notes.append(f"label indices count from {first_label}")
    if not n_features or (labels is None and not len(label_ids)):
        raise ValueError(f"{paths[0]}: no row has a {'label' if n_features else 'feature'}")
    limits.check_shape(paths[0], len(places), n_features, len(label_ids))

    X = sparse.csr_array((X.data, X.indices - base, X.indptr), shape=(len(rows), n_features))
    Y = np.zeros((len(rows), len(label_ids)), dtype=np.int8)
    Y[np.repeat(np.arange(len(rows)), np.diff(tag_starts)), np.searchsorted(label_ids, tags)] = 1
    feature_names = numbered_names("", range(base, base + n_features))
    return Dataset(X, Y, feature_names, [str(at) for at in label_ids], tuple(notes)), sizes
