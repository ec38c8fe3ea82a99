"""Notes the files, folders and environment variables that the user's code depends on."""

import os
import re
import tempfile
import time
from collections.abc import Iterable
from pathlib import Path

from limo.store.origins import Code
from limo.study.jobs.identity.code import current_hash, variable_hash
from limo.study.jobs.tasks import Task
from limo.study.outside.watched import SCRIPTS, product_notes, scripts_beside, watched_files

_QUOTED = re.compile(r"""(?=["']([^"'\n\0]{1,200})["'])""")
_READS_VARIABLES = re.compile(r"environ|getenv|ENV|\$\{?[A-Z]")
_VARIABLE = re.compile(
    r"""(?:["'$]|\$\{)([A-Z][A-Z\d_]+)\b|(?:environ(?:\.get)?|getenv)\W["'](\w+)"""
)
# These say where and how a job runs, and differ from job to job.
_OF_THE_JOB = re.compile(
    r"(SLURM|PBS|LSB|SGE)_\w+|\w+_(THREADS|VISIBLE_DEVICES)|TE?MP(DIR)?|HOME|HOSTNAME|"
    r"JOB_ID|PWD|PATH|USER|SHELL|RANDOM"
)


class Surroundings:
    """Those of the user's code in `task`, from now on."""

    def __init__(self, task: Task) -> None:
        assert task.user_code
        # A file's date can lag the clock by a few milliseconds.
        self._code, self._started = task.user_code, time.time() - 0.02
        self._home, self._environment = task.folder.resolve(), dict(os.environ)
        #: The job's own files, and those that it writes.
        self.written = {path.absolute() for path in (task.inputs() | task.outputs()).values()}
        #: Each hash is from the first time that the job met the file.
        self._seen: dict[Path, str | None] = {}
        self._read: set[Path] = set()
        self._watched: dict[str, str | None] | None = None
        if self._code.is_command or self._code.depends_on:
            self.note_program()

    def _is_new(self, file: Path) -> bool:
        return file.exists() and file.stat().st_mtime >= self._started

    def is_input(self, file: Path) -> bool:
        """Whether `file` is no cache, and was not made for this job."""
        real = file.resolve()
        is_scratch = Path(tempfile.gettempdir()).resolve() in real.parents[:2]
        is_made = self._is_new(real) and (is_scratch or self._watched is not None)
        is_cache = re.search("/(torchinductor_|__pycache__)", str(real))
        return not (file in self.written or is_made or is_cache)

    def note(self, file: Path, *, was_read: bool = False, was_listed: bool = False) -> None:
        """The job has read, listed or only looked at `file`."""
        counts = file.is_file() or not file.exists() or was_listed
        if counts and file not in self._seen and self.is_input(file):
            self._seen[file] = current_hash(file)
        if was_read:
            self._read.add(file)

    def note_program(self, modules: Iterable[Path] = ()) -> None:
        """The job is about to start another process, which may import more beside `modules`."""
        if self._watched is None:
            outside = [file for file in modules if not file.is_relative_to(self._home)]
            for file in scripts_beside(outside, self._code):
                self.note(file, was_read=True)
            names = watched_files(self._code)
            self._watched = {name: current_hash(self._code.folder / name) for name in names}

    def note_products(self) -> None:
        """A file that has appeared is the program's own, and so are its later versions.

        Not so in `depends_on`, which names inputs.
        """
        if self._watched is None or self._code.depends_on:
            return
        for name in watched_files(self._code):
            notes, file = product_notes(self._code, name), self._code.folder / name
            is_own = name not in self._watched or (notes.exists() and self._is_new(file))
            if is_own and (found := current_hash(file)):
                notes.mkdir(parents=True, exist_ok=True)
                (notes / found).touch()

    def _files(self) -> dict[str, str | None]:
        home, watched = self._home, self._watched or {}
        noted = {name: found for name, found in watched.items() if (home / name).exists()}
        for file, found in sorted(self._seen.items()):
            # What the job has made, changed or taken away is no input.
            is_kept = file in self._read and found and file.exists()
            if file not in self.written and (is_kept or found == current_hash(file)):
                moves_along = file.is_relative_to(home) or file.is_relative_to(Path.cwd())
                noted[os.path.relpath(file, home) if moves_along else str(file)] = found
        return noted

    def code(self, modules: list[Path]) -> Code:
        """All that was noted, and what the `modules` and scripts of the user's name."""
        scripts = [self._code.folder / name for name in self._watched or ()]
        texts = {
            file: file.read_text(errors="replace")
            for file in (*modules, *scripts)
            if file.suffix.lower() in SCRIPTS and file.is_file()
        }
        # A compiled library, such as h5py, opens a file without an event.
        named = {(self._code.folder, word) for word in self._code.words}
        named |= {(f.parent, word) for f in modules for word in _QUOTED.findall(texts.get(f, ""))}
        for folder, word in named:
            for file in (folder.absolute() / word, Path.cwd() / word):
                if os.path.isfile(file) and not self._is_new(file):  # noqa: PTH113
                    self.note(file)
        text = "\n".join([*texts.values(), *map(repr, self._code.words)])
        names = map("".join, _VARIABLE.findall(text) if _READS_VARIABLES.search(text) else ())
        variables = {
            name: variable_hash(self._environment.get(name))
            for name in sorted(names)
            if not _OF_THE_JOB.fullmatch(name)
        }
        return Code(files=self._files(), variables=variables, ran_program=self._watched is not None)
