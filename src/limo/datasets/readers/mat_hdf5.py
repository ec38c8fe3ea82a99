"""MATLAB's version 7.3 files, which are HDF5."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, Any

import numpy as np
from scipy import sparse

from limo.datasets.readers.optional import require

SIGNATURES = (b"MATLAB 7.3", b"\x89HDF")
_INTEGER_CLASSES = (f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64))
_PLAIN_CLASSES = frozenset(("", "double", "single", "logical", "char", "cell", *_INTEGER_CLASSES))


def _class_of(node: Any) -> str:
    name = node.attrs.get("MATLAB_class", "")
    return name.decode() if isinstance(name, bytes) else str(name)


def _variables(h5py: Any, group: Any, prefix: str, seen: set[Any]) -> Iterator[tuple[str, Any]]:
    for name in group:
        # Other kinds of link can lead into other files.
        if name.startswith("#") or not isinstance(group.get(name, getlink=True), h5py.HardLink):
            continue
        node = group[name]
        if isinstance(node, h5py.Dataset) or "MATLAB_sparse" in node.attrs:
            if _class_of(node) in _PLAIN_CLASSES:
                yield prefix + name, node
        elif _class_of(node) in ("struct", "") and node.id not in seen:
            seen.add(node.id)
            yield from _variables(h5py, node, f"{prefix}{name}.", seen)


class _Reader:
    """Reads variables, and checks the running total of their sizes first."""

    def __init__(self, h5py: Any, check_size: Callable[[int], None]) -> None:
        self._h5py, self._check_size, self._total = h5py, check_size, 0

    def _stored(self, node: Any) -> Any:
        if node.external or node.is_virtual:
            raise ValueError(f"{node.name} is stored in another file")
        self._total += node.size * node.dtype.itemsize
        self._check_size(self._total)
        return np.asarray(node[()])

    def _sparse(self, group: Any) -> Any:
        parts = {
            key: self._stored(group[key]).ravel()
            for key in ("data", "ir", "jc")
            if isinstance(group.get(key, getlink=True), self._h5py.HardLink)
        }
        shape = (int(group.attrs["MATLAB_sparse"]), len(parts["jc"]) - 1)
        # A matrix of zeros has neither values nor row numbers.
        values, rows = parts.get("data", np.zeros(0)), parts.get("ir", np.zeros(0))
        if values.dtype.names:
            return values  # Complex numbers, which are refused if they are asked for.
        return sparse.csc_array(
            (values, rows.astype(np.int64), parts["jc"].astype(np.int64)), shape=shape
        )

    def _cells(self, node: Any, references: Any) -> Any:
        cells = np.empty(references.shape, dtype=object)
        for at, reference in np.ndenumerate(references):
            cell = node.file[reference]
            # Cells are only ever used as names.
            cells[at] = self.value(cell) if _class_of(cell) == "char" else np.zeros(0)
        return cells

    def value(self, node: Any) -> Any:
        """The variable as SciPy gives those of older files."""
        if "MATLAB_sparse" in node.attrs:
            return self._sparse(node)
        if node.attrs.get("MATLAB_empty"):
            return np.zeros((0, 0))
        kind, stored = _class_of(node), self._stored(node)
        # MATLAB stores by column, so HDF5 shows its matrices transposed.
        array = stored.T if kind else stored
        if kind == "char":
            rows = np.atleast_2d(array).astype("<u2")
            return np.array([row.tobytes().decode("utf-16-le", "replace") for row in rows])
        return self._cells(node, array) if kind == "cell" else array


def variable_names(path: Path, file: IO[bytes]) -> list[str]:
    """The names that `read_variables` gives. No values are read."""
    h5py = require("h5py", path)
    with h5py.File(file, "r") as root:
        return [name for name, _ in _variables(h5py, root, "", {root.id})]


def read_variables(
    path: Path, file: IO[bytes], check_size: Callable[[int], None]
) -> dict[str, Any]:
    """The matrices, strings and cell arrays. A structure's fields are named as `data.X`."""
    h5py = require("h5py", path)
    reader = _Reader(h5py, check_size)
    with h5py.File(file, "r") as root:
        return {name: reader.value(node) for name, node in _variables(h5py, root, "", {root.id})}
