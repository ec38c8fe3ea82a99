"""The named arrays in .mat, .npz and .npy files. Pickled objects are never loaded."""

import faulthandler
import io
import math
import os
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

import numpy as np
from scipy import sparse
from scipy.io import loadmat, whosmat

from limo._arrays import Matrix
from limo.datasets.readers import limits, mat_hdf5
from limo.datasets.readers.compression import read_bytes, reading
from limo.datasets.readers.limits import check_arrays
from limo.datasets.readers.numbered import numbered_names
from limo.datasets.readers.registry import is_compressed
from limo.datasets.readers.selection import repeated
from limo.datasets.readers.text import listed, shown


def _opened(path: Path) -> IO[bytes]:
    if is_compressed(path) or not path.is_file():
        return io.BytesIO(read_bytes(path, limits.MAX_ARRAY_BYTES))
    check_arrays(path, path.stat().st_size)
    return path.open("rb")


def _is_hdf5(path: Path, file: IO[bytes]) -> bool:
    start = file.read(128)
    file.seek(0)
    if start.startswith(b"# Created by Octave"):
        raise ValueError(f"{path}: Octave's text files are not read; save with -v7")
    return start.endswith(mat_hdf5.VERSION_MARKS)


def _flattened(name: str, value: Any) -> Iterator[tuple[str, Any]]:
    """A variable itself, or the fields of a structure under names such as `data.X`."""
    if isinstance(value, np.ndarray) and value.dtype.names and value.dtype.hasobject:
        # Objects are subclasses. They, and arrays of structures, are never used.
        is_structure = type(value) is np.ndarray and value.size == 1
        value = dict(zip(value.dtype.names, value.item(), strict=True)) if is_structure else {}
    if isinstance(value, dict):
        for field, inner in value.items():
            yield from _flattened(f"{name}.{field}", inner)
    else:
        yield name, value


def _crashes_scipy(content: bytes) -> bool:
    """One damaged byte can crash SciPy's reader, so a process of its own tries the file first."""
    if not (child := os.fork()):
        try:
            faulthandler.disable()
            loadmat(io.BytesIO(content))
        finally:
            os._exit(0)
    return os.waitpid(child, 0)[1] != 0


def _load_mat(path: Path, file: IO[bytes]) -> dict[str, Any]:
    # whosmat fails on some objects, and gives no size for sparse matrices, cells or structures.
    with suppress(TypeError):
        dense = [(shape, kind) for _, shape, kind in whosmat(file) if kind in np.sctypeDict]
        check_arrays(path, sum(math.prod(shape) * np.dtype(kind).itemsize for shape, kind in dense))
    file.seek(0)
    content = file.read()
    if hasattr(os, "fork") and _crashes_scipy(content):
        raise ValueError("it is damaged, or too large for memory")
    # pymatreader would call `loadmat` too, but drop the axes of length 1.
    return loadmat(io.BytesIO(content))


def read_mat(path: Path) -> dict[str, Any]:
    """The matrices, strings and cell arrays of a MATLAB file. Fields are named as `data.X`."""
    with _opened(path) as file, reading(path, "MATLAB"):
        if _is_hdf5(path, file):
            variables = mat_hdf5.read_variables(path, file)
        else:
            variables = _load_mat(path, file)
        own = (item for item in variables.items() if not item[0].startswith("__"))
        arrays = dict(field for item in own for field in _flattened(*item))
        check_arrays(path, sum(getattr(array, "nbytes", 0) for array in arrays.values()))
        return arrays


def array_names(path: Path, format: str) -> list[str]:
    """The names in a .mat or .npz file, if possible without the cost of reading its arrays."""
    with _opened(path) as file, reading(path, f".{format}"):
        if format == "npz":
            with zipfile.ZipFile(file) as archive:
                return [name.removesuffix(".npy") for name in archive.namelist()]
        if _is_hdf5(path, file):
            return mat_hdf5.variable_names(path, file)
        # whosmat fails on some objects, and does not look into structures.
        with suppress(TypeError):
            classes = {name: kind for name, _, kind in whosmat(file)}
            if not {"struct", "object", "function", "opaque"} & set(classes.values()):
                return list(classes)
    return list(read_mat(path))


def _read_array(file: IO[bytes]) -> Matrix:
    """An array in NumPy's format, or None for one of pickled objects."""
    try:
        return np.lib.format.read_array(file, allow_pickle=False)
    except ValueError as error:
        if "allow_pickle" in str(error):
            return None
        raise


def read_npz(path: Path) -> dict[str, Any]:
    """The arrays of a .npz file, with None for pickled ones.

    A file from `scipy.sparse.save_npz` gives its one matrix.
    """
    with _opened(path) as file, reading(path, ".npz"), zipfile.ZipFile(file) as archive:
        check_arrays(path, sum(member.file_size for member in archive.infolist()))
        names = archive.namelist()
        arrays = {name.removesuffix(".npy"): _read_array(archive.open(name)) for name in names}
        if {"format", "shape", "data"} <= arrays.keys():
            file.seek(0)
            return {"matrix": sparse.load_npz(file)}
    return arrays


def read_arrays(path: Path, format: str | None) -> dict[str, Any]:
    """The named arrays of a file in the format "mat", "npy" or "npz"."""
    if format == "npy":
        with _opened(path) as file, reading(path, ".npy"):
            return {"matrix": _read_array(file)}
    return read_mat(path) if format == "mat" else read_npz(path)


def find_array(path: Path, arrays: dict[str, Any], usual: tuple[str, ...], advice: str) -> str:
    """The one array that has one of the `usual` names, in any case."""
    found = [name for name in arrays if name.lower().rpartition(".")[2] in usual]
    if len(found) != 1:
        raise ValueError(f"{path}: it holds {listed(arrays, 12) or 'no array'}; {advice}")
    return found[0]


def numeric_matrix(path: Path, name: str, value: Any) -> Matrix:
    """`value`, if it is a dense or sparse matrix of real numbers that is not empty."""
    if value is None:
        raise ValueError(
            f"{path}: {name!r} holds pickled objects, which are never loaded; "
            "save it as a plain array of numbers"
        )
    if not hasattr(value, "dtype") or value.dtype.kind not in "biuf":
        raise ValueError(f"{path}: {name!r} does not hold real numbers")
    if value.ndim != 2 or 0 in value.shape:
        raise ValueError(f"{path}: {name!r} has shape {value.shape}, not rows × columns")
    # SciPy trusts stored indices, and reads out of bounds on damaged ones.
    if sparse.issparse(value) and value.format in ("csr", "csc", "bsr"):
        with reading(path, "sparse matrix"):
            value.check_format(full_check=True)
    return value


def views_of(path: Path, name: str, value: Any) -> list[Matrix]:
    """The matrices in one row or column of a cell array. Any other value has none."""
    if not isinstance(value, np.ndarray) or value.dtype != object or value.size not in value.shape:
        return []
    views = [np.zeros(0) if cell is None else cell for cell in value.flat]
    return [numeric_matrix(path, f"{name}{{{at}}}", view) for at, view in enumerate(views, 1)]


def stored_names(
    path: Path, arrays: dict[str, Any], key: str, count: int, notes: list[str]
) -> list[str] | None:
    """The `count` strings stored as `key`: an array, a character matrix or a cell array."""
    if key not in arrays:
        return None
    if arrays[key] is None:
        notes.append(f"{key!r} in {path.name} is pickled, so it was not read; save it as dtype=str")
        return None
    cells = [np.ravel(cell) for cell in np.ravel(arrays[key])]
    if len(cells) != count or any(cell.size != 1 for cell in cells):
        raise ValueError(f"{path}: {key!r} must hold {count} names, one for each column")
    values = (c[0].decode(errors="replace") if isinstance(c[0], bytes) else c[0] for c in cells)
    names = [str(value).strip() for value in values]
    if twice := repeated(names):
        raise ValueError(f"{path}: {key!r} has {shown(twice[0])} twice")
    return names


def column_names(
    path: Path, arrays: dict[str, Any], matrix: str, key: str, count: int, notes: list[str]
) -> Sequence[str]:
    """The "feature_names" or "label_names" stored beside `matrix`, or else x0, x1 or y0, y1."""
    prefix = "x" if key == "feature_names" else "y"
    in_structure = f"{matrix.rpartition('.')[0]}.{key}"
    name = in_structure if in_structure in arrays else key
    return stored_names(path, arrays, name, count, notes) or numbered_names(prefix, range(count))
