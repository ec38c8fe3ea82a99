"""Stored datasets and splits. docs/reference/stored-formats.md describes the formats."""

import zipfile
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from pathlib import Path

import numpy as np
from scipy import sparse

from limo._arrays import (
    Bools,
    Floats,
    Indices,
    Matrix,
    rows_with_known_cell,
    to_judge_by,
    with_gaps,
)
from limo.datasets.dataset import UNKNOWN, with_texts
from limo.datasets.weak import DROPPED
from limo.store.archive import Reader, Writer
from limo.store.hashes import text_hash


def add_data(writer: Writer, X: Matrix, Y: Matrix, texts: dict[str, list[str]]) -> None:
    """Store features, dense or as CSR parts, labels and columns of text."""
    writer.meta |= {"sparse": sparse.issparse(X), "shape": [*X.shape, Y.shape[1]]}
    if sparse.issparse(X):
        for part in ("data", "indices", "indptr"):
            writer.add(f"X_{part}", getattr(X, part))
    else:
        writer.add("X", X)
    writer.add("Y", Y.astype(bool))
    writer.meta["text_names"] = list(texts)
    # A column of text is its UTF-8 bytes, and where each row's end.
    for number, column in enumerate(texts.values()):
        encoded = [text.encode(errors="replace") for text in column]
        writer.add(f"text_{number}", np.frombuffer(b"".join(encoded), dtype=np.uint8))
        writer.add(f"text_{number}_ends", np.cumsum([len(text) for text in encoded]))


def _read_texts(stored: Reader, number: int) -> list[str]:
    content, ends = stored[f"text_{number}"].tobytes(), stored[f"text_{number}_ends"].tolist()
    return [content[start:end].decode() for start, end in pairwise([0, *ends])]


def read_data(path: Path) -> tuple[Matrix, Bools]:
    """The features and labels of a prepared dataset. With text, the features are `WithTexts`."""
    stored = Reader(path, "data")
    if stored.meta["sparse"]:
        parts = (stored["X_data"], stored["X_indices"], stored["X_indptr"])
        X = sparse.csr_array(parts, shape=stored.meta["shape"][:2])
    else:
        X = stored["X"]
    n_texts = len(stored.meta["text_names"])
    return with_texts(X, [_read_texts(stored, number) for number in range(n_texts)]), stored["Y"]


def read_splits(path: Path) -> Bools:
    """Splits × rows, true for a test row."""
    return Reader(path, "splits")["test"]


@dataclass(frozen=True)
class Part:
    """Some rows of a dataset, such as the training or the test rows of a split."""

    #: Their numbers in the dataset.
    rows: Indices
    X: Matrix
    #: An unknown cell is false.
    Y: Bools
    unknown: Bools | None = None
    #: Each row's value in the config's `groups` column, as a number.
    groups: Indices | None = None
    #: The true labels of the config's `clean_share` of the rows, and NaN in the other rows.
    clean: Floats | None = None

    @property
    def is_labelled(self) -> Bools:
        """The rows with a known label."""
        return rows_with_known_cell(self.unknown, len(self.Y))

    def labelled(self) -> "Part":
        """The part without the rows that have no known label."""
        return self if self.unknown is None else self[self.is_labelled]

    def __getitem__(self, kept: Bools) -> "Part":
        unknown = (
            self.unknown[kept] if self.unknown is not None and self.unknown[kept].any() else None
        )
        groups = None if self.groups is None else self.groups[kept]
        clean = None if self.clean is None else self.clean[kept]
        return Part(self.rows[kept], self.X[kept], self.Y[kept], unknown, groups, clean)


class SplitData:
    """A dataset with its splits. Whatever needs a split's rows or labels takes them from here."""

    def __init__(self, data: Path, splits: Path) -> None:
        (X, Y), self._tests = read_data(data), read_splits(splits)
        stored, self._splits = Reader(data, "data"), Reader(splits, "splits")
        self._whole = Part(np.arange(len(Y)), X, Y, stored.get("unknown"), stored.get("groups"))
        self.meta, self._data = stored.meta, data

    def __len__(self) -> int:
        return len(self._tests)

    @cached_property
    def features_hash(self) -> str:
        with zipfile.ZipFile(self._data) as archive:
            checksums = [(item.filename, item.CRC) for item in archive.infolist()]
        return text_hash(str([item for item in checksums if item[0].startswith(("X", "text"))]))

    def training(self, split: int, *, true_labels: bool = False) -> Part:
        """With weak labels, the true ones are no part of it, except as its `clean` ones."""
        part = self._whole[~self._tests[split]]
        weak = self._splits.get(f"training_labels_{split}")
        if true_labels or weak is None:
            return part
        is_clean, clean = self._splits.get(f"clean_rows_{split}"), None
        if is_clean is not None:
            clean = np.where(is_clean[:, None], with_gaps(part.Y, part.unknown), np.nan)
        return replace(part, Y=weak == 1, unknown=weak == UNKNOWN, clean=clean)[
            weak[:, 0] != DROPPED
        ]

    def test(self, split: int) -> Part:
        return self._whole[self._tests[split]]

    def flip_rates(self, training: Part) -> dict[str, float]:
        """The shares of the true ones that `training` has as 0, and of the true zeros as 1."""
        rows, given = to_judge_by(training.Y, training.unknown)
        truth = with_gaps(self._whole.Y, self._whole.unknown)[training.rows[rows]]

        def share_flipped(true: int) -> float:
            known = given[(truth == true) & ~np.isnan(given)]
            return float(np.mean(known != true)) if known.size else 0.0

        return {"hidden_rate": share_flipped(1), "false_rate": share_flipped(0)}
