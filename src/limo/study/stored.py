"""What the stored data, splits and scores hold. docs/workflow.md describes the formats."""

from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import NotRequired, TypedDict

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from limo._arrays import Bools, Floats, Matrix
from limo.study.archive import Reader, Writer
from limo.study.texts import with_texts

_SMALL_MATRIX_CELLS = 2**17


def add_data(writer: Writer, X: Matrix, Y: Matrix) -> None:
    """Store features, dense or as CSR parts, and labels."""
    writer.meta |= {"sparse": sparse.issparse(X), "shape": [*X.shape, Y.shape[1]]}
    if sparse.issparse(X):
        for part in ("data", "indices", "indptr"):
            writer.add(f"X_{part}", getattr(X, part))
    else:
        writer.add("X", X)
    writer.add("Y", Y.astype(bool))


def add_texts(writer: Writer, texts: dict[str, list[str]]) -> None:
    """Store each column of text as its UTF-8 bytes, and where each row's end."""
    writer.meta["text_names"] = list(texts)
    for number, column in enumerate(texts.values()):
        encoded = [text.encode(errors="replace") for text in column]
        writer.add(f"text_{number}", np.frombuffer(b"".join(encoded), dtype=np.uint8))
        writer.add(f"text_{number}_ends", np.cumsum([len(text) for text in encoded]))


def _read_texts(stored: Reader, number: int) -> list[str]:
    content, ends = stored[f"text_{number}"].tobytes(), stored[f"text_{number}_ends"].tolist()
    return [content[start:end].decode() for start, end in pairwise([0, *ends])]


def read_data(path: Path) -> tuple[Matrix, Bools]:
    """The features and labels of a prepared dataset. With text, the features are `WithTexts`."""
    stored = Reader(path, "data")
    if stored.meta["sparse"]:
        parts = (stored["X_data"], stored["X_indices"], stored["X_indptr"])
        X = sparse.csr_array(parts, shape=stored.meta["shape"][:2])
    else:
        X = stored["X"]
    n_texts = len(stored.meta.get("text_names", ()))
    return with_texts(X, [_read_texts(stored, number) for number in range(n_texts)]), stored["Y"]


def read_splits(path: Path) -> Bools:
    """Splits × rows, true for a test row."""
    return Reader(path, "splits")["test"]


@dataclass(frozen=True)
class Outputs:
    """What one fitted model leaves behind.

    `train_scores` are those to fit a threshold on: held out, unless the model is known to be
    safe. `predictions` are its own, on the test rows. An outside method may lack either.
    """

    train_scores: Floats | None
    test_scores: Floats
    predictions: Bools | None


class Choice(TypedDict):
    """The candidate that a measure chose, and which of the split's models it is."""

    model: int
    candidate: str
    validation_value: float


class Candidate(TypedDict):
    """A candidate's out-of-fold value of each measure."""

    candidate: str
    #: Version 1 of the format lacks them.
    parameters: NotRequired[dict[str, float | str]]
    values: dict[str, float]


@dataclass(frozen=True)
class Fit:
    """What is noted of the training on one split."""

    split: int
    n_models: int
    #: None for an outside method.
    fit_seconds: float | None
    duality_gap: float | None
    #: By measure. Empty for a method that is not tuned.
    choices: dict[str, Choice]
    validation: list[Candidate]
    warnings: list[str]
    #: One of the kinds in `threshold_scores`. Version 1 of the format lacks it.
    threshold_scores: str | None = None


def _repeats_values(scores: Floats) -> bool:
    """Whether scores take few values, as a neighbour method's do. Only such scores compress."""
    sample = scores[:200, :20]
    return len(np.unique(sample)) < sample.size / 4


def _in_single_precision(scores: Floats) -> NDArray[np.floating]:
    """Large `scores` as float32, unless that would make noticeably more of them tie."""
    if scores.size < _SMALL_MATRIX_CELLS:
        return scores
    with np.errstate(over="ignore"):
        rounded = scores.astype(np.float32)
    # Past 100, the "predict none" cut would lie within rounding of the highest score.
    if np.abs(rounded).max() > 100:
        return scores
    for axis in (0, 1):
        # Rounding keeps the order, so one sort shows the ties before and after it.
        ordered = np.sort(scores, axis=axis)
        before = np.count_nonzero(np.diff(ordered, axis=axis), axis=axis)
        after = np.count_nonzero(np.diff(ordered.astype(np.float32), axis=axis), axis=axis)
        if (before - after > 1 + 0.01 * before).any():
            return scores
    return rounded


def add_outputs(writer: Writer, split: int, model: int, outputs: Outputs) -> None:
    """Store the outputs of one of a split's models. Test scores are always kept exactly."""
    prefix, repeats = f"{split}/{model}", _repeats_values(outputs.test_scores)
    if outputs.train_scores is not None:
        stored = outputs.train_scores if repeats else _in_single_precision(outputs.train_scores)
        writer.add(f"{prefix}/train_scores", stored, compress=repeats)
    writer.add(f"{prefix}/test_scores", outputs.test_scores, compress=repeats)
    if outputs.predictions is not None:
        writer.add(f"{prefix}/predictions", outputs.predictions, compress=True)


class StoredScores:
    """A training job's file."""

    def __init__(self, path: Path) -> None:
        self._stored = Reader(path, "scores")
        self.fits = {run["split"]: Fit(**run) for run in self._stored.meta["runs"]}

    def outputs(self, split: int, model: int) -> Outputs:
        train = self._stored.get(f"{split}/{model}/train_scores")
        predictions = self._stored.get(f"{split}/{model}/predictions")
        if train is not None:
            train = train.astype(np.float64, copy=False)
        return Outputs(train, self._stored[f"{split}/{model}/test_scores"], predictions)
