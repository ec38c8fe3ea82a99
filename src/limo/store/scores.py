"""Stored scores. docs/reference/stored-formats.md describes the format."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from limo._arrays import Floats, Indices, scored_rows
from limo.store.archive import Reader, Writer
from limo.training.outputs import Fit, Outputs

_SMALL_MATRIX_CELLS = 2**17


def _repeats_values(scores: Floats) -> bool:
    """Whether scores take few values, as a neighbour method's do. Only such scores compress."""
    sample = scores[:200, :20]
    return len(np.unique(sample)) < sample.size / 4


def _n_steps(lines: NDArray[np.floating]) -> Indices:
    """How many distinct values each line has, less one."""
    ordered = np.sort(lines, axis=1)
    return np.count_nonzero(ordered[:, 1:] != ordered[:, :-1], axis=1)


def _in_single_precision(scores: Floats) -> NDArray[np.floating]:
    """Large `scores` as float32, unless that would make noticeably more of them tie."""
    if scores.size < _SMALL_MATRIX_CELLS:
        return scores
    with np.errstate(over="ignore"):
        rounded = scores.astype(np.float32)
    # Past 100, the "predict none" threshold would lie within rounding of the highest score.
    if np.abs(rounded).max() > 100:
        return scores
    for exact, lines in ((scores, rounded), (scores.T, np.ascontiguousarray(rounded.T))):
        after = _n_steps(lines)
        # Only a line with ties can have gained some.
        is_tied = lines.shape[1] - 1 - after > 1 + 0.01 * after
        before = _n_steps(exact[is_tied])
        if (before - after[is_tied] > 1 + 0.01 * before).any():
            return scores
    return rounded


def add_outputs(writer: Writer, split: int, model: int, outputs: Outputs) -> None:
    """Store the outputs of one of a split's models. Test scores are always kept exactly."""
    prefix, repeats = f"{split}/{model}", _repeats_values(outputs.test_scores)
    if outputs.train_scores is not None:
        stored: Any = (
            outputs.train_scores if repeats else _in_single_precision(outputs.train_scores)
        )
        writer.add(
            f"{prefix}/train_scores", stored, compress=repeats or not scored_rows(stored).all()
        )
    writer.add(f"{prefix}/test_scores", outputs.test_scores, compress=repeats)
    if outputs.predictions is not None:
        writer.add(f"{prefix}/predictions", outputs.predictions, compress=True)


def _from_version_1(run: dict[str, Any]) -> dict[str, Any]:
    """It does not say which kind of training scores it holds."""
    validation = [{"parameters": {}} | candidate for candidate in run["validation"]]
    return run | {"validation": validation, "threshold_scores": ""}


class StoredScores:
    """A training job's file."""

    def __init__(self, path: Path) -> None:
        self._stored = Reader(path, "scores")
        runs = self._stored.meta["runs"]
        if self._stored.meta["format_version"] == 1:
            runs = list(map(_from_version_1, runs))
        self.fits = {run["split"]: Fit(**run) for run in runs}

    def outputs(self, split: int, model: int) -> Outputs:
        train = self._stored.get(f"{split}/{model}/train_scores")
        predictions = self._stored.get(f"{split}/{model}/predictions")
        if train is not None:
            train = train.astype(np.float64, copy=False)
        return Outputs(train, self._stored[f"{split}/{model}/test_scores"], predictions)
