"""MATLAB's version 7.3 files, which are HDF5.

pymatreader reads the values. It has no size limit, follows links into other files and drops axes
of length 1, so the file's layout is read first.
"""

import io
import tempfile
import warnings
from collections.abc import Iterator, Mapping
from itertools import accumulate
from pathlib import Path
from typing import IO, Any

import numpy as np

from limo.datasets.readers.limits import check_arrays
from limo.datasets.readers.optional import require

#: The last bytes of the header, in either byte order.
VERSION_MARKS = (b"\0\2IM", b"\2\0MI")


def _members(h5py: Any, group: Any) -> Iterator[tuple[str, Any]]:
    for name in group:
        if not isinstance(group.get(name, getlink=True), h5py.HardLink):
            raise ValueError(f"{name!r} is a link, which MATLAB does not write")
        if not name.startswith("#"):
            yield name, group[name]


def _sizes(h5py: Any, node: Any) -> Iterator[int]:
    """The bytes of each array under `node`, before that array is read."""
    if isinstance(node, Mapping):
        inner = [member for _, member in _members(h5py, node)]
    elif node.external or node.is_virtual:
        raise ValueError(f"{node.name} is stored in another file")
    else:
        yield node.nbytes
        inner = [node.file[cell] for cell in node[()].flat] if node.dtype == object else []
    for member in inner:
        yield from _sizes(h5py, member)


def _as_scipy_gives_it(node: Any, value: Any) -> Any:
    kind = node.attrs.get("MATLAB_class")
    if "MATLAB_sparse" in node.attrs:
        return value
    if kind == b"struct" and isinstance(node, Mapping):
        return {name: _as_scipy_gives_it(node[name], value[name]) for name in node}
    if isinstance(node, Mapping) or {"MATLAB_empty", "MATLAB_object_decode"} & set(node.attrs):
        return np.zeros((0, 0))
    if kind == b"char":
        # The text is cut into rows by MATLAB's units, of which a rare character takes two.
        units = np.array([ord(unit) for unit in "".join(value)], "<u2").reshape(node.shape[-1], -1)
        return np.array([row.tobytes().decode("utf-16-le", "replace") for row in units])
    if node.dtype != object:
        return np.reshape(value, node.shape[::-1])
    cells = np.empty(node.size, dtype=object)
    for at, reference in enumerate(node[()].flat):
        cell = node.file[reference]
        # Only cells of names or of matrices are ever used.
        if kind == b"cell" and cell.attrs.get("MATLAB_class") not in (b"cell", b"struct"):
            cells[at] = _as_scipy_gives_it(cell, value if node.size == 1 else value[at])
    return cells.reshape(node.shape).T


def _names(h5py: Any, group: Any, prefix: str) -> Iterator[str]:
    for name, node in _members(h5py, group):
        if node.attrs.get("MATLAB_class") == b"struct" and isinstance(node, Mapping):
            yield from _names(h5py, node, f"{prefix}{name}.")
        else:
            yield prefix + name


def variable_names(path: Path, file: IO[bytes]) -> list[str]:
    """The variables, and the fields of structures as `data.X`. No values are read."""
    h5py = require("h5py", path)
    with h5py.File(file, "r") as root:
        return list(_names(h5py, root, ""))


def read_variables(path: Path, file: IO[bytes]) -> dict[str, Any]:
    """The variables, with a dict for each structure."""
    h5py, pymatreader = require("h5py", path), require("pymatreader", path)
    with h5py.File(file, "r") as root, tempfile.TemporaryDirectory() as folder:
        for total in accumulate(_sizes(h5py, root)):
            check_arrays(path, total)
        if isinstance(file, io.BytesIO):
            # It was unpacked in memory, and pymatreader takes only a path.
            path = Path(folder, "unpacked.mat")
            path.write_bytes(file.getbuffer())
        # pymatreader warns of each MATLAB object, and those are never used.
        with warnings.catch_warnings(action="ignore"):
            values = pymatreader.read_mat(path, ignore_fields=["#subsystem#"])
        return {name: _as_scipy_gives_it(node, values[name]) for name, node in _members(h5py, root)}
