"""Where a report folder keeps a table. The Snakefile imports this: keep it light."""

from pathlib import Path


def table_file(folder: Path, name: str) -> Path:
    """The table at the path `name`, or its compressed copy if the folder has only that."""
    plain, compressed = folder / name, folder / f"{name}.gz"
    return compressed if compressed.is_file() and not plain.is_file() else plain
