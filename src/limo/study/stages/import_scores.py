"""Store the scores of a method that ran outside limo, as training would have."""

import hashlib
import logging
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

import numpy as np

from limo._arrays import Matrix
from limo.datasets.alignment import lined_up
from limo.datasets.options import Options
from limo.datasets.outputs import Output, Role, finite_scores, read_output, study_truth
from limo.store.archive import Reader, writing
from limo.store.data import SplitData
from limo.store.hashes import sha256, stamp_of, text_hash
from limo.store.scores import add_outputs
from limo.study.jobs.tasks import ImportScores
from limo.training.outputs import GIVEN, NONE, Fit, Outputs

_log = logging.getLogger(__name__)


def _read(files: list[Path], position: int, truth: Output, role: Role) -> Matrix:
    if not files:
        return None
    notes: list[str] = []
    matrix = lined_up(truth, read_output(truth, files[position], role, Options(), notes), notes)
    for note in notes:
        _log.info("%s", note)
    return np.ascontiguousarray(finite_scores(matrix) if role == "scores" else matrix)


def _file_hashes(task: ImportScores, position: int) -> dict[Path, str]:
    kinds = (task.test_scores, task.predictions, task.train_scores)
    return {files[position]: sha256(files[position]) for files in kinds if files}


def _split_hash(data: SplitData, number: int) -> str:
    """Of all that a method is given of a split."""
    training = data.training(number)
    given = (training.rows, training.Y, training.unknown, data.test(number).rows, training.clean)
    hashes = [hashlib.sha256(a.tobytes()).hexdigest() for a in given if a is not None]
    return text_hash(" ".join([data.features_hash, *hashes]))


def _refuse_old_files(task: ImportScores, data: SplitData) -> None:
    """A file that was brought in for a split cannot be for that split once it has changed."""
    numbers = {str(number): at for at, number in enumerate(task.split_numbers)}
    # Under any method's name, as one may have been renamed.
    for stored in filter(stamp_of, task.scores.parent.parent.glob("*/[!.]*.npz")):
        for number, source in Reader(stored, "scores").meta.get("sources", {}).items():
            if number not in numbers or source["split"] == _split_hash(data, int(number)):
                continue
            for file, found in _file_hashes(task, numbers[number]).items():
                if found in source["files"]:
                    raise ValueError(
                        f"{file} is older than a change to the rows, features or training labels "
                        f"of split {number}. Run `limo splits` and the method again. If that gives "
                        f"the very same file, delete {stored.parent}"
                    )


def read_outputs(task: ImportScores) -> Iterator[tuple[int, Outputs]]:
    """Each split's number and outputs, with rows and labels in the dataset's order."""
    data = SplitData(task.data, task.splits)
    _refuse_old_files(task, data)
    names = data.meta["label_names"]
    for position, number in enumerate(task.split_numbers):
        training = data.training(number)
        train, test = (
            study_truth(f"the {name} part of split {number}", part.Y, part.rows, names)
            for name, part in (("training", training), ("test", data.test(number)))
        )
        train_scores = _read(task.train_scores, position, train, "scores")
        outputs = Outputs(
            None if train_scores is None else train_scores[training.is_labelled],
            _read(task.test_scores, position, test, "scores"),
            _read(task.predictions, position, test, "predictions"),
        )
        yield number, outputs


def run(task: ImportScores) -> None:
    kind, runs = GIVEN if task.train_scores else NONE, []
    data = SplitData(task.data, task.splits)
    sources = {
        number: {"split": _split_hash(data, number), "files": [*_file_hashes(task, at).values()]}
        for at, number in enumerate(task.split_numbers)
    }
    with writing(task.scores, "scores") as writer:
        for number, outputs in read_outputs(task):
            add_outputs(writer, number, 0, outputs)
            runs.append(asdict(Fit(number, 1, None, None, {}, [], [], kind)))
        writer.meta |= {
            "dataset": task.dataset,
            "method": task.method,
            "outside": True,
            "sources": sources,
            "runs": runs,
        }
