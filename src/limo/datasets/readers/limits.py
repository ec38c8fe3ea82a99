"""Sizes past which a file is refused. Each is well above the largest data in real use."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from limo._memory import require_memory

# Of text and R data after unpacking, and of the arrays in a .mat, .npy or .npz file.
MAX_TEXT_BYTES = 2 * 2**30
MAX_ARRAY_BYTES = 16 * 2**30
MAX_XML_BYTES = 64 * 2**20
MAX_FEATURES = 10_000_000
MAX_LABELS = 1_000_000
# Of one text column that was not declared categorical.
MAX_CATEGORIES = 1_000
# A label as it is read and held. Training also needs scores, and copies of both.
_BYTES_TO_READ, _BYTES_TO_TRAIN = 5, 64
_bytes_per_label = ContextVar("bytes_per_label", default=_BYTES_TO_READ)


@contextmanager
def for_training() -> Iterator[None]:
    """While this lasts, `check_shape` refuses labels that could be read but not trained on."""
    token = _bytes_per_label.set(_BYTES_TO_TRAIN)
    try:
        yield
    finally:
        _bytes_per_label.reset(token)


def check_size(
    path: Path, size: int, most: int, memory_per_byte: int, state: str = "unpacked"
) -> None:
    """Refuse more than `most` bytes, or more than a reader can hold in memory."""
    if size > most:
        raise ValueError(f"{path}: {state}, it is past the limit of {most / 2**20:,.0f} MiB")
    require_memory(memory_per_byte * size, f"{path}: reading it")


def check_arrays(path: Path, size: int) -> None:
    check_size(path, size, MAX_ARRAY_BYTES, 2)


def check_shape(path: Path, n_rows: int, n_features: int, n_labels: int) -> None:
    """Refuse a dataset that is too wide, or whose dense labels cannot fit in memory."""
    if n_features > MAX_FEATURES:
        raise ValueError(f"{path}: {n_features:,} features are past the limit of {MAX_FEATURES:,}")
    if n_labels > MAX_LABELS:
        raise ValueError(f"{path}: {n_labels:,} labels are past the limit of {MAX_LABELS:,}")
    size = _bytes_per_label.get()
    work = "holding" if size == _BYTES_TO_READ else "training on"
    require_memory(
        size * n_rows * n_labels, f"{path}: {work} {n_rows:,} rows × {n_labels:,} labels"
    )
