"""A method that is a program, in any language, as a scikit-learn estimator."""

import logging
import re
import shlex
import shutil
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

import numpy as np
import psutil
from scipy import sparse
from scipy.io import savemat

from limo._arrays import Floats, Matrix
from limo._names import check_choice
from limo.datasets.alignment import lined_up
from limo.datasets.options import Options
from limo.datasets.outputs import Output, finite_scores, read_output
from limo.models.base import MultiLabelClassifier

_FILES = ("train", "test", "scores")
_PLACEHOLDER = re.compile(r"\{(\w+)\}")
_LAST_LINES = 5
_log = logging.getLogger(__name__)


def _write(path: Path, **matrices: Matrix) -> None:
    if path.suffix == ".mat":
        savemat(path, matrices)
        return
    dense = {name: m.toarray() if sparse.issparse(m) else m for name, m in matrices.items()}
    if path.suffix == ".npz":
        np.savez(path, **dense)
        return
    names = [f"{name.lower()}{at}" for name, m in dense.items() for at in range(m.shape[1])]
    np.savetxt(
        path, np.hstack(list(dense.values())), "%.17g", ",", header=",".join(names), comments=""
    )


def _argument(value: Any) -> str:
    return str(int(value) if isinstance(value, bool) else value)


@contextmanager
def _process_group() -> Iterator[int]:
    """A group whose processes all end with the block, or with this process if it is killed."""
    guard = ["sh", "-c", "read line; kill -s KILL 0"]
    with subprocess.Popen(guard, stdin=subprocess.PIPE, process_group=0) as leader:
        yield leader.pid


def _scores_file(asked: Path) -> Path:
    """`asked`, or else the one file whose name has another suffix, or one more."""
    if asked.exists():
        return asked
    names = rf"scores(\{asked.suffix})?\.(?!log$|out$)\w+(\.gz)?"
    found = sorted(path.name for path in asked.parent.iterdir() if re.fullmatch(names, path.name))
    if len(found) != 1:
        others = f", and any of {', '.join(found)} could be meant" if found else ""
        raise ValueError(f"it wrote no file {{scores}}{others}")
    return asked.with_name(found[0])


class Command(MultiLabelClassifier):
    """Runs `command`, a config's keys of that method, once for each set of rows that it scores.

    Each of `params` fills the placeholder of its name.
    """

    runs_in_config_folder = True

    def __init__(
        self, command: dict[str, Any], folder: Path, random_state: Any = None, **params: Any
    ) -> None:
        self.set_params(command=command, folder=folder, random_state=random_state)
        self.params = params

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """An open placeholder is a parameter too, so that a grid can fill it."""
        own = {"command": self.command, "folder": self.folder, "random_state": self.random_state}
        return dict.fromkeys(self._placeholders() - {*_FILES, "seed"}) | self.params | own

    def set_params(self, **params: Any) -> Self:
        self.command: dict[str, Any] = params.pop("command", None) or self.command
        self.folder: Path = params.pop("folder", None) or self.folder
        self.random_state = params.pop("random_state", getattr(self, "random_state", None))
        self.params = getattr(self, "params", {}) | params
        return self

    @property
    def takes_unknown_labels(self) -> bool:  # type: ignore[override]
        return self.command["takes_unknown_labels"]

    def _placeholders(self) -> set[str]:
        return set(_PLACEHOLDER.findall(self.command["command"]))

    def _words(self) -> list[str]:
        try:
            return shlex.split(self.command["command"])
        except ValueError as error:
            raise ValueError(f"`command` cannot be split into words: {error}") from None

    def _check_parameters(self) -> None:
        for name in set(_FILES) - self._placeholders():
            raise ValueError(f"`command` must have {{{name}}}")
        for name in self.params:
            check_choice("placeholder of the command", name, sorted(self._placeholders()))
        for name in self._placeholders() - {*_FILES, "seed"}:
            if self.params.get(name) is None:
                raise ValueError(f"`command` has {{{name}}}, but no value in `params` or `grid`")
        program = self._words()[0]
        if not shutil.which(self.folder.absolute() / program if "/" in program else program):
            raise ValueError(f"the program {program} was not found")

    def fit(self, X: Matrix, y: Matrix) -> Self:
        """Keep the rows. The program gets them together with those to score."""
        self.training_ = X, np.asarray(y, dtype=np.float64)
        self._last: tuple[Matrix, Floats] | None = None
        return self

    def _run(self, files: dict[str, Path], output: Path) -> None:
        values = self.params | files | {"seed": self.random_state or 0}
        # Filled in after the split into words, so that a value is never more than its argument.
        words = [_PLACEHOLDER.sub(lambda m: _argument(values[m[1]]), w) for w in self._words()]
        _log.info("running %s", shlex.join(words))
        with output.open("wb") as log, _process_group() as group:
            process = psutil.Popen(
                words,
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                process_group=group,
            )
            try:
                status = process.wait(self.command["time_limit"])
            except psutil.TimeoutExpired:
                # A child may have left the group.
                for part in (*process.children(recursive=True), process):
                    with suppress(psutil.NoSuchProcess):
                        part.kill()
                raise ValueError(
                    f"it ran past its time_limit of {self.command['time_limit']:g} s"
                ) from None
        if status:
            raise ValueError(f"it ended with exit status {int(status)}")

    def _read_scores(self, asked: Path, n_rows: int) -> Floats:
        written = _scores_file(asked)
        names = [f"y{at}" for at in range(self.training_[1].shape[1])]
        expected = Output(Path("the test file"), np.zeros((n_rows, len(names)), bool), names)
        found = read_output(expected, written, "scores", Options(), [])
        return finite_scores(lined_up(expected, found, []))

    def decision_function(self, X: Matrix) -> Floats:
        """Run the program. It gets no label of these rows."""
        if self._last and self._last[0] is X:
            return self._last[1]
        with TemporaryDirectory() as name:
            files = {key: Path(name, f"{key}.{self.command['format']}") for key in _FILES}
            _write(files["train"], X=self.training_[0], Y=self.training_[1])
            _write(files["test"], X=X)
            output, start = Path(name, "output"), time.perf_counter()
            try:
                self._run(files, output)
                self.fit_seconds = time.perf_counter() - start
                self._last = X, self._read_scores(files["scores"], X.shape[0])
            except ValueError as error:
                last = output.read_text(errors="replace").splitlines()[-_LAST_LINES:]
                said = f"`{self.command['command']}` failed: {error}"
                raise ValueError("\n".join([said, *last])) from None
            finally:
                _log.info(
                    "it printed:\n%s", output.read_text(errors="replace") if output.exists() else ""
                )
        return self._last[1]

    def predict(self, X: Matrix) -> Matrix:
        """The scores above 0. A study fits thresholds of its own."""
        return self.decision_function(X) > 0
