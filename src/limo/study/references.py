"""How a config names a class or a function."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any


def is_entry(value: Any) -> bool:
    """Whether a parameter's value is itself `{estimator: ..., params: ...}`."""
    return (
        isinstance(value, Mapping)
        and isinstance(value.get("estimator"), str)
        and set(value) <= {"estimator", "params"}
    )


def references(value: Any) -> Iterator[str]:
    """Every `estimator` named within `value`, however deep."""
    if isinstance(value, Mapping) and isinstance(value.get("estimator"), str):
        yield value["estimator"]
    children = value.values() if isinstance(value, Mapping) else value
    for child in children if isinstance(value, Mapping | list) else ():
        yield from references(child)


def locate(reference: str, folder: Path) -> tuple[Path | None, str, str]:
    """Split `package.Class` or `file.py:Class` into (the file if named, module, attribute)."""
    module, _, attribute = reference.rpartition(":" if ":" in reference else ".")
    if not module or not attribute or reference.endswith(".py"):
        raise ValueError(f"write {reference!r} as package.Name or file.py:Name")
    if not module.endswith(".py"):
        return None, module, attribute
    if not (file := folder / module).is_file():
        raise ValueError(f"the file {file} does not exist")
    return file, file.stem, attribute
