"""The files that a program may have read, as limo cannot see what another process opens."""

import glob
import os
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from limo.store.hashes import text_hash
from limo.study.jobs.tasks import UserCode

MAX_FILES = 10_000
SCRIPTS = (".py", ".m", ".r", ".jl", ".sh", ".pl", ".js", ".lua")
_LOGS = (".log", ".out", ".err", "~")
_DOCUMENTS = (".md", ".rst", ".tex", ".bib", ".pdf", ".svg", ".eps", ".html", ".docx", ".pptx")
# A folder with one of these holds limo's output, or installed packages.
_MARKS = (".written", "settings/collect.yaml", "pyvenv.cfg", "conda-meta")


def is_plain(name: str) -> bool:
    """Whether a file or folder of this name is neither hidden nor a by-product."""
    return not (name.startswith(".") or name == "__pycache__")


def _files_below(top: Path, code: UserCode) -> Iterator[Path]:
    """`top` itself, if it is a file."""
    ignored = {code.folder / name for name in (*code.ignored, "Snakefile", "profiles")}
    yield from filter(Path.is_file, [top])
    for parent, folders, files in os.walk(top, followlinks=True):
        plain = {Path(parent, name) for name in (*folders, *files) if is_plain(name)} - ignored
        yield from filter(Path.is_file, plain)
        marks = {path: map(path.joinpath, _MARKS) for path in filter(Path.is_dir, plain)}
        folders[:] = [path.name for path in marks if not any(map(os.path.exists, marks[path]))]


def scripts_beside(scripts: Iterable[Path], code: UserCode) -> Iterator[Path]:
    """The files of the same language in the folders of `scripts`, and below them."""
    for folder, suffix in {(script.parent, script.suffix) for script in scripts}:
        found = islice(_files_below(folder, code), 5 * MAX_FILES)
        yield from (path for path in found if path.suffix == suffix)


def _candidates(code: UserCode) -> Iterator[Path]:
    named = [code.folder / word for word in code.words if not word.endswith(_LOGS)]
    named = list(filter(os.path.isfile, named))
    yield from named
    if not code.depends_on:
        yield from scripts_beside((p for p in named if p.suffix.lower() in SCRIPTS), code)
        everything = _files_below(code.folder, code)
        yield from (
            path for path in everything if not path.name.lower().endswith(_LOGS + _DOCUMENTS)
        )
    # MATLAB finds a function by the name of its file.
    for folder in {path.parent for path in named if path.suffix == ".m"}:
        yield from folder.glob("*.m")
    for pattern in code.depends_on:
        for name in glob.iglob(pattern, root_dir=code.folder, recursive=True):
            if "__pycache__" not in name:
                yield from _files_below(code.folder / name, code)


def watched_files(code: UserCode) -> list[str]:
    """By their paths from the config's folder, or in full if the config names them so."""
    home, paths = code.folder, islice(_candidates(code), 5 * MAX_FILES)
    found = {os.path.normpath(p.relative_to(home) if p.is_relative_to(home) else p) for p in paths}
    if len(found) > MAX_FILES:
        raise ValueError(
            f"a method that runs a program depends on the files in {code.folder.absolute()}, but "
            f"there are over {MAX_FILES:,}. Name those that it reads in its `depends_on`"
        )
    return sorted(found)


def product_notes(code: UserCode, name: str) -> Path:
    """For a file that a method has made: a folder of empty files, named after its hashes so far."""
    return code.folder / ".limo" / "made-by-methods" / text_hash(name)[:32]


def is_product(code: UserCode, name: str, found: str | None) -> bool:
    """Whether a method made this file, such as a checkpoint, and nobody has edited it since."""
    return (product_notes(code, name) / (found or "")).exists()
