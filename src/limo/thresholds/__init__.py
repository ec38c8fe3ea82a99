"""The three threshold families. Each turns any model's scores into predicted label sets."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from limo.thresholds.families import GlobalThreshold, PerInstanceThreshold, PerLabelThreshold

__all__ = ["GlobalThreshold", "PerInstanceThreshold", "PerLabelThreshold"]


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that reading the policy costs no import of scikit-learn.
    if name in __all__:
        return getattr(import_module(f"{__name__}.families"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
