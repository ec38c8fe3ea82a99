"""Model files. Format 3 is a skops archive with a `meta.json` added. It holds no pickle.

Format 2 is the same, but holds scikit-learn's own objects in place of their plain forms.
"""

import json
import warnings
import zipfile
from collections.abc import Callable
from copy import copy
from dataclasses import asdict, dataclass, field
from inspect import signature
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.exceptions import InconsistentVersionWarning

import limo
from limo._files import atomic_path
from limo._memory import require_memory
from limo.store import models_v1

# Files of format 2 look for these three classes in this module.
from limo.store.plain_forms import PlainBooster, PlainSparse, PlainVectorizer, plain_estimator

FORMAT_VERSION = 3
_META = "meta.json"
_PARTS = {"preprocessor", "model", "cuts"}
#: A file may make any class that these modules and packages define, with any arguments.
#: So none of their classes may open a file, or import or call a name that it is given.
_TRUSTED_MODULES = (
    "limo.models",
    "limo.solvers.trees",
    "limo.preprocessing",
    "limo.store.plain_forms",
    "limo.thresholds.families",
)
#: skops itself also trusts plain data and arrays, and scikit-learn's estimators for format 2.
_TRUSTED_TYPES = (
    "limo.store.models.PlainBooster",
    "limo.store.models.PlainSparse",
    "limo.store.models.PlainVectorizer",
    "numpy.dtype",
)


@dataclass(frozen=True)
class Schema:
    """The columns that a model was trained on, and how its file was read."""

    feature_names: list[str]
    text_names: list[str]
    label_names: list[str]
    is_sparse: bool
    #: The names or globs of the columns that were left out, such as an identifier.
    ignored: list[str]
    has_header: bool
    # Format 1 has none of the rest. Its feature names give all but a two-valued column's first.
    categories: dict[str, list[str]] = field(default_factory=dict)
    encoding: str | None = None
    #: The number of features, with those that no row used.
    width: int | None = None


def is_trusted(name: str) -> bool:
    """Whether a model file may name the type `name`, beyond those that skops trusts."""
    module, _, attribute = name.rpartition(".")
    if not any(f"{module}.".startswith(f"{trusted}.") for trusted in _TRUSTED_MODULES):
        return name in _TRUSTED_TYPES
    try:
        found = resolve_name(f"{module}:{attribute}")
    except (ImportError, AttributeError, ValueError):
        return False
    # Not a function, and not a class that the module only imports.
    return isinstance(found, type) and found.__module__ == module


def _with_each_part(value: Any, change: Callable[[Any], Any]) -> Any:
    """A copy of a container or an object, with `change` applied to all that it holds."""
    if type(value) in (list, tuple):
        return type(value)(map(change, value))
    if type(value) is dict:
        return {key: change(item) for key, item in value.items()}
    # The copy of a class or a function is itself, which must not be changed.
    if not hasattr(value, "__dict__") or (changed := copy(value)) is value:
        return value
    left_out = getattr(type(value), "not_stored", ())
    vars(changed).clear()
    vars(changed).update(
        {name: change(item) for name, item in vars(value).items() if name not in left_out}
    )
    return changed


def _is_from_sklearn(value: Any) -> bool:
    return type(value).__module__.startswith("sklearn.")


def _plain(value: Any) -> Any:
    if sparse.issparse(value):
        rows = sparse.csr_array(value)
        return PlainSparse((rows.data, rows.indices, rows.indptr), rows.shape)
    if _is_from_sklearn(value):
        value = plain_estimator(type(value).__name__, value)
    # LightGBM is optional, so it is known by its name.
    if type(value).__name__ == "Booster":
        return PlainBooster(value.model_to_string())
    # skops would write a file for each number.
    if isinstance(value, np.generic):
        return value.item()
    return _with_each_part(value, _plain)


def _restored(value: Any) -> Any:
    if _is_from_sklearn(value):
        value = plain_estimator(type(value).__name__, value)
    if isinstance(value, PlainSparse | PlainVectorizer | PlainBooster):
        return value.restored()
    if isinstance(value, BaseEstimator):
        # The class may have gained parameters since the file was written.
        for name, parameter in signature(type(value)).parameters.items():
            vars(value).setdefault(name, parameter.default)
    return _with_each_part(value, _restored)


def _check_types(names: list[str]) -> None:
    for name in names:
        if not is_trusted(name):
            raise ValueError(f"a model file cannot hold the type {name!r}")


def write_model(path: Path, parts: dict[str, Any], schema: Schema, **about: str) -> None:
    """Store the fitted `preprocessor`, `model` and `cuts` in `parts`, atomically."""
    # It imports all of scikit-learn, which a file of format 1 does not need.
    import skops.io

    with atomic_path(path) as partial:
        skops.io.dump(_plain(parts), partial, compression=zipfile.ZIP_DEFLATED, compresslevel=1)
        types = skops.io.get_untrusted_types(file=partial)
        _check_types(types)
        meta = {
            "format": "model",
            "format_version": FORMAT_VERSION,
            "limo": limo.__version__,
            **about,
            "schema": asdict(schema),
            "types": types,
        }
        with zipfile.ZipFile(partial, "a", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(_META, json.dumps(meta))


def _read_skops(path: Path, meta: dict[str, Any]) -> dict[str, Any]:
    _check_types(meta["types"])
    import skops.io

    # Only the numbers of format 2's scikit-learn objects are used, so any version will do.
    with warnings.catch_warnings(action="ignore", category=InconsistentVersionWarning):
        # skops refuses the file if it names a type that is not among these.
        return skops.io.load(path, trusted=meta["types"])


def _bytes_to_read(archive: zipfile.ZipFile) -> int:
    """skops holds an array twice while it reads it, and JSON grows more as it is parsed."""
    return sum(
        member.file_size * (2 if member.filename.endswith(".npy") else 5)
        for member in archive.infolist()
    )


def _damaged(path: Path, cause: Exception) -> ValueError:
    first_line = (str(cause) or type(cause).__name__).splitlines()[0]
    return ValueError(f"{path} is damaged, or is not from `limo train` ({first_line[:200]})")


def _read_archive(path: Path, archive: zipfile.ZipFile) -> tuple[dict[str, Any], Schema]:
    meta = json.loads(archive.read(_META))
    if meta["format"] != "model":
        raise ValueError(f"it holds {meta['format']}")
    if (version := meta["format_version"]) > FORMAT_VERSION:
        raise ImportError(f"it has format version {version}: upgrade limo")
    if not all(name.endswith((".npy", ".json")) for name in archive.namelist()):
        raise ValueError("it holds more than arrays and JSON")
    parts = _restored(models_v1.read(archive, meta) if version == 1 else _read_skops(path, meta))
    if parts.keys() != _PARTS:
        raise ValueError("it holds no trained model")
    return parts, Schema(**meta["schema"])


def read_model(path: Path) -> tuple[dict[str, Any], Schema]:
    """The parts and the schema that `write_model` was given, from a file of any format version.

    Raise a ValueError for a file that is no model, is damaged, too large, or from a later limo.
    """
    # The libraries that parse a damaged file can raise nearly any error.
    with path.open("rb") as file:
        try:
            archive = zipfile.ZipFile(file)
        except Exception as error:
            raise _damaged(path, error) from None
        require_memory(_bytes_to_read(archive), f"{path}: reading this model")
        try:
            return _read_archive(path, archive)
        except ImportError as error:
            raise ValueError(f"{path}: {error}") from None
        except Exception as error:
            raise _damaged(path, error) from None
