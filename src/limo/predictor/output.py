"""The tables that `limo predict` and `limo train` write: one line for each row of the data."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from limo._arrays import Bools, Floats
from limo._csv import csv_text
from limo._files import write_text
from limo.datasets.readers.registry import format_by_suffix, is_compressed

_TAG_SEPARATOR = "|"


def check_table_name(option: str, path: Path) -> None:
    if is_compressed(path) or format_by_suffix(path) not in ("csv", None):
        raise ValueError(f"{option} {path}: limo writes .csv or .tsv, not {path.suffix.lower()}")


def _best_first(scores: Floats) -> np.ndarray:
    return np.argsort(-scores, axis=1, kind="stable")


def top_labels(scores: Floats, k: int) -> Bools:
    """The `k` labels with the highest scores in each row. Of equal ones, the first are taken."""
    return _best_first(scores).argsort(axis=1) < k


def tag_cells(scores: Floats, predictions: Bools, names: Sequence[str]) -> list[str]:
    """Each row's predicted labels as one text, with the highest score first."""
    if unclear := [name for name in names if _TAG_SEPARATOR in name]:
        raise ValueError(f"--tags joins tags with {_TAG_SEPARATOR!r}, which is in {unclear[0]!r}")
    return [
        _TAG_SEPARATOR.join(names[label] for label in order[predicted[order]])
        for order, predicted in zip(_best_first(scores), predictions, strict=True)
    ]


def write_columns(path: Path, columns: Mapping[str, Sequence | np.ndarray]) -> None:
    delimiter = "\t" if path.suffix.lower() in (".tsv", ".tab") else ","
    write_text(path, csv_text(pd.DataFrame(columns), delimiter))
