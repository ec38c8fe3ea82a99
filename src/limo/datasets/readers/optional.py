"""The libraries that only some formats need."""

from importlib import import_module
from pathlib import Path
from types import ModuleType


def require(module: str, path: Path) -> ModuleType:
    """Import the library that reads `path`, or say how to install it."""
    try:
        return import_module(module)
    except ImportError as error:
        raise ValueError(
            f"{path}: reading it needs {module.partition('.')[0]}, which cannot be imported "
            f'({error}); in limo\'s folder, run: pip install ".[formats]"'
        ) from None
