"""A feature matrix and a label matrix in a .mat or .npz file, or features in a .npy file."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from limo._arrays import Matrix
from limo._memory import require_memory
from limo.datasets.dataset import Dataset
from limo.datasets.options import NO_LABELS, Labels, Options
from limo.datasets.readers import archives, limits
from limo.datasets.readers.matrix_names import candidates, lone_matrix, matrix_pairs, usual_split
from limo.datasets.readers.nominal import coded_labels
from limo.datasets.readers.selection import column_order
from limo.datasets.readers.text import listed


def _layouts(X: Matrix, Y: Matrix, options: Options) -> dict[tuple[int, int], tuple[int, int]]:
    """Each pair of equally long axes, with the numbers of features and labels that it gives."""
    label_axes = {"rows": (0,), "columns": (1,), None: (0, 1)}[options.orientation]
    fits = [(x, y) for x in (0, 1) for y in label_axes if X.shape[x] == Y.shape[y]]
    return {(x, y): (X.shape[1 - x], Y.shape[1 - y]) for x, y in fits}


def _instance_axes(
    path: Path, X: Matrix, Y: Matrix, other: Sequence[Matrix], options: Options, notes: list[str]
) -> tuple[int, int]:
    """The axes of X and of Y along which the instances lie. `other` has the same widths."""
    own = _layouts(X, Y, options)
    shared = [axes for axes, _ in own.items() & _layouts(other[0], other[1], options).items()]
    fits = shared if len(shared) == 1 else list(own)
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


def _feature_matrix(
    path: Path, name: str, value: Any, label_shape: Sequence[int], notes: list[str]
) -> Matrix:
    """A matrix as it is, or the views in a cell array side by side, as rows × features."""
    if not (views := archives.views_of(path, name, value)):
        return archives.numeric_matrix(path, name, value)
    shapes = [view.shape for view in views]
    counts = sorted(label_shape, reverse=True) or shapes[0]
    n_rows = next((n for n in counts if all(n in shape for shape in shapes)), None)
    if n_rows is None:
        labels = f" and the labels {tuple(label_shape)}" if label_shape else ""
        raise ValueError(
            f"{path}: the cells of {name!r} have the shapes {listed(shapes)}{labels}, "
            "so they are not views of the same instances"
        )
    # A square view lies as the others do.
    axis = int(any(shape[0] != n_rows for shape in shapes))
    views = [v.T if v.shape[0] != n_rows or (axis and v.shape[1] == n_rows) else v for v in views]
    widths = [view.shape[1] for view in views]
    limits.check_shape(path, n_rows, sum(widths), 0)
    notes.append(
        f"{name!r} is a cell array of views, which were joined side by side: "
        f"{' + '.join(map(str, widths))} features"
    )
    if any(map(sparse.issparse, views)):
        return sparse.hstack([sparse.coo_array(view) for view in views])
    require_memory(8 * n_rows * sum(widths), f"{path}: holding its features")
    return np.hstack(views)


def _could_be_labels(value: Any, Y: Matrix) -> bool:
    if getattr(value, "shape", None) not in (Y.shape, Y.shape[::-1]):
        return False
    values = value.data if sparse.issparse(value) else value
    return value.dtype.kind in "biuf" and bool(np.isin(values, (-1, 0, 1)).all())


def _features(path: Path, name: str, X: Matrix) -> Matrix:
    if sparse.issparse(X):
        require_memory(16 * X.shape[0], f"{path}: holding {X.shape[0]:,} rows")
        X = sparse.csr_array(X, dtype=np.float64)
    else:
        require_memory(8 * X.size, f"{path}: holding its features")
        X = np.ascontiguousarray(X, dtype=np.float64)
    if np.isinf(X.data if sparse.issparse(X) else X).any():
        row, column = (int(axis[0]) for axis in (abs(X) == np.inf).nonzero())
        raise ValueError(f"{path}: {name!r} has infinity at row {row}, column {column}")
    return X


def named_labels(
    path: Path, arrays: dict[str, Any], name: str, Y: Matrix, options: Options, notes: list[str]
) -> tuple[list[str], Matrix]:
    """The labels' names and codes. `Y` is the array `name`, as rows × labels."""
    limits.check_shape(path, Y.shape[0], 0, Y.shape[1])
    names = archives.column_names(path, arrays, name, "label_names", Y.shape[1], notes)
    return list(names), coded_labels(Y, options.unknown, f"{path}: {name!r}")


def _unlabelled(
    path: Path, arrays: dict[str, Any], name: str, X: Matrix, notes: list[str]
) -> Dataset:
    limits.check_shape(path, X.shape[0], X.shape[1], 0)
    names = archives.column_names(path, arrays, name, "feature_names", X.shape[1], notes)
    return Dataset(_features(path, name, X), np.zeros((X.shape[0], 0), np.int8), names, [])


def _with_cells(arrays: dict[str, Any]) -> dict[str, Any]:
    """If no name means labels, they may be in a cell array, whose matrices are named as `a{2}`."""
    if candidates(arrays, "labels"):
        return arrays
    return arrays | {
        f"{name}{{{at}}}": cell
        for name, value in arrays.items()
        if isinstance(value, np.ndarray) and value.dtype == object
        for at, cell in enumerate(value.flatten("F"), 1)
        if getattr(cell, "ndim", 0) == 2
    }


def _parts(
    path: Path, arrays: dict[str, Any], labels: Labels, options: Options, notes: list[str]
) -> list[Dataset]:
    """The file's rows, or its training rows and its test rows."""
    if labels is NO_LABELS:
        name = lone_matrix(path, arrays, "features", options.features)
        X = _feature_matrix(path, name, arrays[name], (), notes)
        return [_unlabelled(path, arrays, name, X, notes)]
    if options.format == "npy":
        raise ValueError(f"{path}: it holds one matrix, so `labels` must be an existing label file")
    arrays = _with_cells(arrays)
    pairs = matrix_pairs(path, arrays, options.features, labels)
    Ys = [archives.numeric_matrix(path, y, arrays[y]) for _, y in pairs]
    matrices = [
        (_feature_matrix(path, x, arrays[x], Y.shape, notes), Y)
        for (x, _), Y in zip(pairs, Ys, strict=True)
    ]
    parts = []
    titles = ["training ", "test "] if len(pairs) == 2 else [""]
    for title, names, (X, Y), other in zip(titles, pairs, matrices, matrices[::-1], strict=True):
        x_axis, y_axis = _instance_axes(path, X, Y, other, options, notes)
        notes.append(
            f"the {title}features are {names[0]!r}{', transposed,' * x_axis} "
            f"and the labels {names[1]!r}{', transposed' * y_axis}"
        )
        X, Y = X.T if x_axis else X, Y.T if y_axis else Y
        label_names, labelled = named_labels(path, arrays, names[1], Y, options, notes)
        part = _unlabelled(path, arrays, names[0], X, notes)
        parts.append(replace(part, Y=labelled, label_names=label_names))
    unused = [name for name in arrays if not any(name in pair for pair in pairs)]
    if others := [name for name in unused if any(_could_be_labels(arrays[name], Y) for Y in Ys)]:
        advice = "choose with `labels`, or with a study's `training_labels`"
        notes.append(f"{listed(others)} could also be the labels; {advice}")
    widths = [f"{part.X.shape[1]} features and {part.Y.shape[1]} labels" for part in parts]
    if len(set(widths)) > 1:
        raise ValueError(
            f"{path}: the training part has {widths[0]}, but the test part {widths[1]}"
        )
    return parts


def holds_split(path: Path, format: str, features: str | None, labels: Labels) -> bool:
    """Whether the names in a file, with those that are given, mean a training and a test part."""
    names = archives.array_names(path, format)
    if format == "mat" and not candidates(names, "labels"):
        names = list(_with_cells(archives.read_mat(path)))
    return len(matrix_pairs(path, names, features, labels)) == 2


def aligned(
    first: Path, wanted: Sequence[str], path: Path, names: Sequence[str], matrix: Matrix
) -> Matrix:
    """The `matrix` of `path`, with its columns in the order of those of `first`."""
    # Very wide data has numbered names, which are equal without a look at each.
    return matrix if names == wanted else matrix[:, column_order(first, wanted, path, names)]


def read(paths: list[Path], labels: Labels, options: Options) -> tuple[Dataset, list[int]]:
    """Stack files that have the same columns. One that holds two parts gives two sizes."""
    notes: list[str] = []
    parts: list[tuple[Path, Dataset]] = []
    for at, path in enumerate(paths):
        arrays = archives.read_arrays(path, options.format)
        own = _parts(path, arrays, labels, options, notes)
        # `features` applies to every file, so it would pick a test file's training rows.
        if (len(paths) > 1 and len(own) > 1) or (at > 0 and usual_split(_with_cells(arrays))):
            raise ValueError(f"{path}: it holds both a training and a test part; give it alone")
        parts += [(path, part) for part in own]
    first = parts[0][1]
    Xs = [aligned(paths[0], first.feature_names, p, own.feature_names, own.X) for p, own in parts]
    Ys = [aligned(paths[0], first.label_names, p, own.label_names, own.Y) for p, own in parts]
    if any(map(sparse.issparse, Xs)):
        X = sparse.vstack([sparse.csr_array(block) for block in Xs], format="csr")
    else:
        X = np.vstack(Xs) if len(Xs) > 1 else first.X
    dataset = Dataset(X, np.vstack(Ys), first.feature_names, first.label_names, tuple(notes))
    return dataset, [len(Y) for Y in Ys]
