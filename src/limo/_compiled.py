"""Numba kernels that are cached on disk wherever that is possible."""

from collections.abc import Callable
from typing import Any

from numba import njit


def compiled(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    """`njit(cache=True, **options)`, but uncached where no folder can be written."""

    def decorate(function: Callable[..., Any]) -> Any:
        try:
            return njit(cache=True, **options)(function)
        except RuntimeError:
            # Numba found no place for its cache, as in a read-only container with no home.
            return njit(**options)(function)

    return decorate
