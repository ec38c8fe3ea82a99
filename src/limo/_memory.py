"""A quick refusal for work that cannot fit in memory."""

from contextlib import suppress
from pathlib import Path

import psutil

_ALWAYS_FITS = 2**28
_CGROUP_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


class NotEnoughMemoryError(ValueError):
    """The input may be sound, and a larger machine could take it."""


def memory_limit() -> int:
    """Bytes that this process could use: the machine's memory, or its container's limit."""
    limits = [psutil.virtual_memory().total]
    for path in _CGROUP_LIMITS:
        with suppress(OSError, ValueError):
            limits.append(int(Path(path).read_text()))
    return min(limits)


def require_memory(n_bytes: float, work: str) -> None:
    """Raise a ValueError with the estimate if `work` needs more memory than there is."""
    if n_bytes > _ALWAYS_FITS and n_bytes > (limit := memory_limit()):
        raise NotEnoughMemoryError(
            f"{work} needs about {n_bytes / 1e9:,.1f} GB of memory, "
            f"but this machine has {limit / 1e9:,.1f} GB"
        )
