"""A feature matrix and a label matrix in a .mat or .npz file."""

from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from limo._arrays import Matrix, check_labels
from limo._memory import require_memory
from limo._names import unknown_name
from limo.datasets.dataset import Dataset
from limo.datasets.options import Labels, Options
from limo.datasets.readers import archives, limits
from limo.datasets.readers.selection import column_order, repeated
from limo.datasets.readers.text import shown

_USUAL_NAMES = {
    "features": ("x", "data", "features", "train_data", "test_data", "x_train", "x_test"),
    "labels": (
        *("y", "target", "targets", "label", "labels"),
        *("train_target", "test_target", "y_train", "y_test"),
    ),
}


def _matrix(path: Path, arrays: dict[str, Any], option: str, name: Labels) -> tuple[str, Matrix]:
    if name is None:
        advice = f"name the matrix of {option} with `{option}`"
        name = archives.find_array(path, arrays, _USUAL_NAMES[option], advice)
    elif not isinstance(name, str):
        raise ValueError(f"{path}: for this format, `{option}` is the name of one matrix")
    elif name not in arrays:
        raise ValueError(f"{path}: `{option}` names an {unknown_name('matrix', name, arrays)}")
    return name, archives.numeric_matrix(path, name, arrays[name])


def _instance_axes(
    path: Path, X: Matrix, Y: Matrix, options: Options, notes: list[str]
) -> tuple[int, int]:
    """The axes of X and of Y along which the instances lie."""
    label_axes = {"rows": (0,), "columns": (1,), None: (0, 1)}[options.orientation]
    fits = [(x, y) for x in (0, 1) for y in label_axes if X.shape[x] == Y.shape[y]]
    shapes = f"the features have shape {X.shape} and the labels {Y.shape}"
    if not fits:
        raise ValueError(f"{path}: {shapes}, so their numbers of instances differ")
    # NumPy has one convention. MATLAB's users store labels both ways round.
    if len(fits) == 1 or (options.format == "npz" and fits[0] == (0, 0)) or Y.shape == (1, 1):
        return fits[0]
    if options.orientation is None and Y.shape[0] == Y.shape[1]:
        raise ValueError(
            f'{path}: {shapes}. Is an instance one of the "rows" or one of the "columns" '
            "of the labels? Say so with `orientation`"
        )
    x, y = max(fits, key=lambda axes: X.shape[axes[0]])
    sides = ("row", "column")
    notes.append(
        f"{shapes}, which fit more than one way: an instance was taken to be a {sides[x]} "
        f"of the features and a {sides[y]} of the labels (`orientation`)"
    )
    return x, y


def _features(path: Path, name: str, X: Matrix) -> Matrix:
    if sparse.issparse(X):
        X = sparse.csr_array(X, dtype=np.float64)
    else:
        require_memory(8 * X.size, f"{path}: holding its features")
        X = np.ascontiguousarray(X, dtype=np.float64)
    if np.isinf(X.data if sparse.issparse(X) else X).any():
        row, column = (int(axis[0]) for axis in (abs(X) == np.inf).nonzero())
        raise ValueError(f"{path}: {name!r} has infinity at row {row}, column {column}")
    return X


def _read_one(path: Path, labels: Labels, options: Options, notes: list[str]) -> Dataset:
    arrays = archives.read_mat(path) if options.format == "mat" else archives.read_npz(path)
    x_name, X = _matrix(path, arrays, "features", options.features)
    y_name, Y = _matrix(path, arrays, "labels", labels)
    if x_name == y_name:
        raise ValueError(f"{path}: {x_name!r} cannot be both the features and the labels")
    x_axis, y_axis = _instance_axes(path, X, Y, options, notes)
    X, Y = X.T if x_axis else X, Y.T if y_axis else Y
    notes.append(
        f"the features are {x_name!r}{', transposed,' * x_axis} "
        f"and the labels {y_name!r}{', transposed' * y_axis}"
    )
    limits.check_shape(path, X.shape[0], X.shape[1], Y.shape[1])
    names = []
    for key, prefix, count in (
        ("feature_names", "x", X.shape[1]),
        ("label_names", "y", Y.shape[1]),
    ):
        stored = archives.stored_names(path, arrays, key, count, notes)
        if twice := repeated(stored or []):
            raise ValueError(f"{path}: {key!r} has {shown(twice[0])} twice")
        names.append(stored or [f"{prefix}{at}" for at in range(count)])
    relevant = check_labels(Y, f"{path}: {y_name!r}").view(np.int8)
    return Dataset(_features(path, x_name, X), relevant, names[0], names[1])


def read(paths: list[Path], labels: Labels, options: Options) -> tuple[Dataset, list[int]]:
    """Stack .mat or .npz files that have the same columns."""
    notes: list[str] = []
    first, *others = (_read_one(path, labels, options, notes) for path in paths)
    Xs, Ys = [first.X], [first.Y]
    for path, part in zip(paths[1:], others, strict=True):
        Xs.append(part.X[:, column_order(paths[0], first.feature_names, path, part.feature_names)])
        Ys.append(part.Y[:, column_order(paths[0], first.label_names, path, part.label_names)])
    if any(map(sparse.issparse, Xs)):
        X = sparse.vstack([sparse.csr_array(block) for block in Xs], format="csr")
    else:
        X = np.vstack(Xs) if others else first.X
    dataset = Dataset(X, np.vstack(Ys), first.feature_names, first.label_names, tuple(notes))
    return dataset, [len(Y) for Y in Ys]
