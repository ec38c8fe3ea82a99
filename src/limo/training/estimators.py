"""How a config names a class or a function, and the unfitted estimator of such an entry."""

import re
import sys
from collections.abc import Iterator, Mapping
from importlib.util import module_from_spec, spec_from_file_location
from inspect import signature
from pathlib import Path
from pkgutil import resolve_name
from types import ModuleType
from typing import Any

from limo._names import check_choice


def is_entry(value: Any) -> bool:
    """Whether a parameter's value is itself `{estimator: ..., params: ...}`."""
    return (
        isinstance(value, Mapping)
        and isinstance(value.get("estimator"), str)
        and set(value) <= {"estimator", "params"}
    )


def nested_values(value: Any) -> Iterator[Any]:
    """`value`, and all that its mappings and lists hold, however deep."""
    yield value
    if isinstance(value, Mapping | list):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from nested_values(item)


def references(value: Any) -> Iterator[str]:
    """Every `estimator` named within `value`."""
    for part in nested_values(value):
        if isinstance(part, Mapping) and isinstance(part.get("estimator"), str):
            yield part["estimator"]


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


# YAML 1.1 reads 1e-3 as text.
_EXPONENT_FORM = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)[eE][-+]?\d+")


def _import_file(file: Path) -> ModuleType:
    file = file.resolve()
    # Its own name lets worker processes import it too, unless a library has that name.
    for name in (file.stem, f"{file.stem}_beside_the_config"):
        if name not in sys.modules:
            break
        if getattr(sys.modules[name], "__file__", None) == str(file):
            return sys.modules[name]
    spec = spec_from_file_location(name, file)
    assert spec and spec.loader
    sys.modules[name] = module = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def resolve(reference: str, folder: Path) -> Any:
    """The class or function that `reference` names."""
    file, module_name, attribute = locate(reference, folder)
    if (beside := str((file.parent if file else folder).resolve())) not in sys.path:
        sys.path.append(beside)
    try:
        found = _import_file(file) if file else resolve_name(module_name)
    except Exception as error:
        raise ValueError(f"cannot import {reference}: {type(error).__name__}: {error}") from error
    for name in attribute.split("."):
        if not hasattr(found, name):
            check_choice(f"name in {module_name}", name, [n for n in dir(found) if n[0] != "_"])
        found = getattr(found, name)
    return found


def _make(reference: str, params: dict[str, Any], folder: Path) -> Any:
    factory = resolve(reference, folder)
    if not callable(factory):
        raise ValueError(f"{reference} is not a class or function")
    known = signature(factory).parameters
    if getattr(factory, "runs_in_config_folder", False):
        params["folder"] = folder
    for name, value in params.items():
        if not any(parameter.kind is parameter.VAR_KEYWORD for parameter in known.values()):
            check_choice(f"parameter of {reference}", name, known)
        # YAML has no tuples.
        if name in known and isinstance(known[name].default, tuple) and isinstance(value, list):
            params[name] = tuple(value)
    try:
        return factory(**params)
    except TypeError as error:
        raise ValueError(f"cannot make {reference}: {error}") from error


def build(value: Any, folder: Path) -> Any:
    """`value` with each estimator entry in it replaced by a new estimator."""
    if is_entry(value):
        params = {name: build(given, folder) for name, given in value.get("params", {}).items()}
        return _make(value["estimator"], params, folder)
    if isinstance(value, Mapping):
        return {key: build(item, folder) for key, item in value.items()}
    if isinstance(value, list):
        return [build(item, folder) for item in value]
    return float(value) if isinstance(value, str) and _EXPONENT_FORM.fullmatch(value) else value
