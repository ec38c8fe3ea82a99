"""Multi-label datasets: `load` reads a file into a `Dataset`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from limo.datasets.dataset import Dataset
    from limo.datasets.loading import load

__all__ = ["Dataset", "load"]

# Loaded on first use: every workflow job imports the catalog, which must not cost NumPy.
_MODULES = {"Dataset": "dataset", "load": "loading"}


def __getattr__(name: str) -> Any:
    if name in _MODULES:
        return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
