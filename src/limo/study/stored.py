"""What the stored data, splits and scores hold. docs/workflow.md describes the formats."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from limo._arrays import Bools, Floats, Matrix
from limo.study.archive import Reader, Writer


def add_data(writer: Writer, X: Matrix, Y: Matrix) -> None:
    """Store features, dense or as CSR parts, and labels."""
    writer.meta |= {"sparse": sparse.issparse(X), "shape": [*X.shape, Y.shape[1]]}
    if sparse.issparse(X):
        for part in ("data", "indices", "indptr"):
            writer.add(f"X_{part}", getattr(X, part))
    else:
        writer.add("X", X)
    writer.add("Y", Y.astype(bool))


def read_data(path: Path) -> tuple[Matrix, Bools]:
    """The features and labels of a prepared dataset."""
    stored = Reader(path, "data")
    if not stored.meta["sparse"]:
        return stored["X"], stored["Y"]
    parts = (stored["X_data"], stored["X_indices"], stored["X_indptr"])
    return sparse.csr_array(parts, shape=stored.meta["shape"][:2]), stored["Y"]


def read_splits(path: Path) -> Bools:
    """Splits × rows, true for a test row."""
    return Reader(path, "splits")["test"]


@dataclass(frozen=True)
class Outputs:
    """What one fitted model leaves behind.

    `train_scores` are those to fit a threshold on: leave-one-out for a neighbour method, and
    out-of-fold for a method with inner folds. `predictions` are its own, on the test rows.
    """

    train_scores: Floats
    test_scores: Floats
    predictions: Bools


def add_outputs(writer: Writer, split: int, model: int, outputs: Outputs) -> None:
    """Store the outputs of one of a split's models."""
    for name, array in vars(outputs).items():
        writer.add(f"{split}/{model}/{name}", array)


def read_outputs(path: Path) -> Iterator[tuple[dict[str, Any], int, Outputs]]:
    """Yield each stored model as (its split's record, its number, its outputs)."""
    stored = Reader(path, "scores")
    for run in stored.meta["runs"]:
        for model in range(run["n_models"]):
            prefix = f"{run['split']}/{model}"
            arrays = (stored[f"{prefix}/{name}"] for name in Outputs.__dataclass_fields__)
            yield run, model, Outputs(*map(np.asarray, arrays))
