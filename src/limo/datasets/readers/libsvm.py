"""Multi-label LIBSVM, with or without the Extreme Classification Repository's header.

scikit-learn's reader names no line in its errors, reads no header and allocates for any index.
"""

import math
import re
from array import array
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import sparse

from limo.datasets.dataset import LABEL_TYPE, Dataset
from limo.datasets.options import NO_LABELS, Labels, Options
from limo.datasets.readers import limits
from limo.datasets.readers.text import Notice, bad_line, read_text, shown

_HEADER = re.compile(r"(\d{1,18})\s+(\d{1,18})\s+(\d{1,18})", re.A)
_LABEL = re.compile(r"\+?(\d{1,18})(\.0*)?", re.A)


class _Header(NamedTuple):
    path: Path
    line: int
    n_rows: int
    n_features: int
    n_labels: int


@dataclass
class _Indices:
    """The feature or label indices of all rows, end to end."""

    values: "array[int]" = field(default_factory=lambda: array("q"))
    starts: list[int] = field(default_factory=lambda: [0])

    def add_row(self, indices: list[int]) -> None:
        self.values.extend(indices)
        self.starts.append(len(self.values))

    def row_of(self, position: int) -> int:
        return int(np.searchsorted(self.starts, position, side="right")) - 1


def _rows(
    path: Path, encoding: str | None, notes: list[str]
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


def _label_indices(path: Path, line: int, listing: str) -> list[int]:
    indices = []
    for label in listing.removesuffix(",").split(","):
        if not (match := _LABEL.fullmatch(label)):
            raise bad_line(path, line, f"the label {shown(label)} is not a whole number from 0")
        indices.append(int(match[1]))
    return indices


def _feature_pairs(path: Path, line: int, pairs: list[str]) -> dict[int, float]:
    row = {}
    for pair in pairs:
        index, _, text = pair.partition(":")
        try:
            at, value = int(index), float(text)
            if at < 0 or "_" in pair or math.isinf(value):
                raise ValueError(pair)
        except ValueError:
            cause = f"expected index:value with a finite value, not {shown(pair)}"
            raise bad_line(path, line, cause) from None
        if at > limits.MAX_FEATURES:
            cause = f"the index {shown(index)} is past the limit of {limits.MAX_FEATURES:,}"
            raise bad_line(path, line, cause)
        if at in row:
            raise bad_line(path, line, f"the index {at} is given twice")
        row[at] = value
    return row


def _tokens(content: str) -> list[str]:
    spaced = " ".join(content.split())
    for mark in ",:":
        spaced = spaced.replace(f" {mark}", mark).replace(f"{mark} ", mark)
    return spaced.split()


def _first_index(
    kind: str, indices: _Indices, declared: int | None, places: list[tuple[Path, int]]
) -> int:
    """Whether indices count from 0 or from 1. The header's format counts from 0 by default."""
    values = np.asarray(indices.values)
    has_zero = bool((values == 0).any())
    if declared is None:
        return 0 if has_zero else 1
    base = 1 if not has_zero and values.max(initial=0) >= declared else 0
    if (past := values >= declared + base).any():
        path, line = places[indices.row_of(int(past.argmax()))]
        cause = f"the {kind} index {values[past][0]} is past the header's {declared:,} {kind}s"
        raise bad_line(path, line, cause)
    return base


def _declared_widths(headers: list[_Header]) -> tuple[int | None, int | None]:
    if not headers:
        return None, None
    first = headers[0]
    for header in headers[1:]:
        if (header.n_features, header.n_labels) != (first.n_features, first.n_labels):
            cause = f"its numbers of features and labels differ from those in {first.path}"
            raise bad_line(header.path, header.line, cause)
    return first.n_features, first.n_labels


def read(paths: list[Path], labels: Labels, options: Options) -> tuple[Dataset, list[int]]:
    """Stack LIBSVM files. Features and labels are named by their indices in the files."""
    if labels is not None and labels is not NO_LABELS:
        raise ValueError(f"{paths[0]}: a LIBSVM file holds its own labels; leave `labels` out")
    notes: list[str] = []
    features, tags, values = _Indices(), _Indices(), array("d")
    headers, places, sizes = [], [], []
    for path in paths:
        header, rows = _rows(path, options.encoding, notes)
        headers += [header] if header else []
        sizes.append(len(rows))
        for line, content in rows:
            tokens = _tokens(content)
            labelled = bool(tokens) and ":" not in tokens[0]
            wanted = labelled and labels is not NO_LABELS
            tags.add_row(_label_indices(path, line, tokens[0]) if wanted else [])
            pairs = _feature_pairs(path, line, tokens[labelled:])
            features.add_row(list(pairs))
            values.extend(pairs.values())
            places.append((path, line))

    n_features, n_labels = _declared_widths(headers)
    base = _first_index("feature", features, n_features, places)
    notes.append(f"feature indices count from {base}")
    if n_features is None:
        n_features = max(features.values, default=0) + 1 - base
    if n_labels is None or labels is NO_LABELS:
        label_ids = np.unique(tags.values)
        if len(label_ids) and label_ids[-1] - min(label_ids[0], 1) >= len(label_ids):
            notes.append("label indices that no row has get no column, as there is no header")
    else:
        first_label = _first_index("label", tags, n_labels, places)
        label_ids = np.arange(first_label, first_label + n_labels)
        notes.append(f"label indices count from {first_label}")
    if not n_features or (labels is None and not len(label_ids)):
        raise ValueError(f"{paths[0]}: no row has a {'label' if n_features else 'feature'}")
    limits.check_shape(paths[0], len(places), n_features, len(label_ids))

    X = sparse.csr_array(
        (np.array(values), np.array(features.values) - base, features.starts),
        shape=(len(places), n_features),
    )
    Y = np.zeros((len(places), len(label_ids)), dtype=LABEL_TYPE)
    tagged_rows = np.repeat(np.arange(len(places)), np.diff(tags.starts))
    Y[tagged_rows, np.searchsorted(label_ids, tags.values)] = 1
    feature_names = [str(at) for at in range(base, base + n_features)]
    return Dataset(X, Y, feature_names, [str(at) for at in label_ids], tuple(notes)), sizes
