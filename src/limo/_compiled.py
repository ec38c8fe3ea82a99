"""Numba kernels that are cached on disk wherever that is possible."""

import secrets
from collections.abc import Callable
from typing import Any

from numba import njit
from numba.core.bytecode import FunctionIdentity

# Numba numbers its symbols from 1 in each process. So kernels that two processes cached can give
# one name to different code, and np.sort then silently runs np.argsort (Numba's issue 10486).
_random_ids: Any = iter(lambda: secrets.randbits(63), None)
FunctionIdentity._unique_ids = _random_ids


def compiled(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    """`njit(cache=True, **options)`, but uncached where no folder can be written."""

    def decorate(function: Callable[..., Any]) -> Any:
        try:
            return njit(cache=True, **options)(function)
        except RuntimeError:
            # Numba found no place for its cache, as in a read-only container with no home.
            return njit(**options)(function)

    return decorate
