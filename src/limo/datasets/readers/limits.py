"""Sizes past which a file is refused. Each is well above the largest data in real use."""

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


def check_shape(path: Path, n_rows: int, n_features: int, n_labels: int) -> None:
    """Refuse a dataset that is too wide, or whose dense labels cannot fit in memory."""
    for count, most, kind in (
        (n_features, MAX_FEATURES, "features"),
        (n_labels, MAX_LABELS, "labels"),
    ):
        if count > most:
            raise ValueError(f"{path}: {count:,} {kind} are past the limit of {most:,}")
    require_memory(5 * n_rows * n_labels, f"{path}: holding {n_rows:,} rows × {n_labels:,} labels")
