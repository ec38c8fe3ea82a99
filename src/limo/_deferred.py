"""Functions that are named now and imported when they are called."""

from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any


@dataclass(frozen=True)
class Deferred:
    """The function `module:name`. A registry of these stays quick to import."""

    reference: str

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return resolve_name(self.reference)(*args, **kwargs)
