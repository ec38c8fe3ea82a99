"""Notes the code that a job really runs, at the moment when it is imported."""

import os
import re
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib.machinery import SourceFileLoader
from importlib.util import find_spec
from pathlib import Path
from types import CodeType
from typing import Any

from limo.study.identity.code import PACKAGE, Code, UserFile, code_hash
from limo.study.identity.modules import find_module, is_users, prepare_lookups, search_path
from limo.study.identity.syntax import imported_names
from limo.study.references import locate
from limo.study.tasks import UserCode

# These shape messages and refusals, never a number. A download's settings hold its checksum.
_NO_EFFECT = ("_memory.py", "_names.py", "datasets/manifest.csv")
_DATA_SUFFIXES = (".csv", ".css", ".jinja", ".js")


def _data_files(package: Path) -> Iterator[Path]:
    """The templates and tables of one of limo's packages, without those of its subpackages."""
    for path in package.iterdir():
        if path.is_dir() and not (path / "__init__.py").exists():
            yield from _data_files(path)
        elif path.suffix in _DATA_SUFFIXES:
            yield path


def _is_generated(file: Path, since: float) -> bool:
    """Whether `file` is code that a library wrote for itself, as TensorFlow and PyTorch do."""
    if file.is_relative_to(Path("~/.cache").expanduser()) or "torchinductor_" in str(file):
        return True
    in_scratch = Path(tempfile.gettempdir()).resolve() in file.parents[:2]
    return in_scratch and (not file.exists() or file.stat().st_mtime >= since)


@contextmanager
def _caching_only_our_kernels() -> Iterator[None]:
    """Numba's cache misses an edit to a constant or a function that a kernel imports."""
    from numba.core.dispatcher import Dispatcher

    usual = Dispatcher.enable_caching

    def enable_caching(kernel: Any) -> None:
        if kernel.py_func.__module__.startswith("limo."):
            usual(kernel)

    Dispatcher.enable_caching = enable_caching  # type: ignore[method-assign, assignment]
    try:
        yield
    finally:
        Dispatcher.enable_caching = usual  # type: ignore[method-assign]


class CodeRecorder:
    """Keeps the source of limo's modules, and with `user_code` of the user's, as they load."""

    def __init__(self, user_code: UserCode | None) -> None:
        # A file's date can lag the clock by a few milliseconds.
        self._user_code, self._started = user_code, time.time() - 0.02
        #: For each file, its module's name and its content.
        self._loaded: dict[Path, tuple[str, bytes]] = {}
        references = user_code.references if user_code else []
        self._named_packages = {re.split("[.:]", name)[0] for name in references}

    def _is_watched(self, file: Path) -> bool:
        if file.is_relative_to(PACKAGE):
            return True
        return self._user_code is not None and is_users(file, self._named_packages)

    def _note(self, name: str, file: Path) -> bytes:
        return self._loaded.setdefault(file, (name, file.read_bytes()))[1]

    @contextmanager
    def watching(self) -> Iterator[None]:
        """While this lasts, a watched module is compiled from the very bytes that are noted.

        Its cached bytecode is not used: Python takes that for current if the file's size and its
        date in seconds are unchanged.
        """
        usual, patches = SourceFileLoader.get_code, ExitStack()

        def get_code(loader: SourceFileLoader, fullname: str) -> CodeType | None:
            file = Path(loader.path).resolve()
            if not self._is_watched(file):
                return usual(loader, fullname)
            source = self._note(fullname, file)
            if b"numba" in source and not file.is_relative_to(PACKAGE) and find_spec("numba"):
                patches.enter_context(_caching_only_our_kernels())
            return loader.source_to_code(source, loader.path)

        if self._user_code:
            # This imports modules itself, which must not happen in the middle of another import.
            prepare_lookups()
        SourceFileLoader.get_code = get_code  # type: ignore[method-assign, assignment]
        try:
            yield
        finally:
            patches.close()
            SourceFileLoader.get_code = usual  # type: ignore[method-assign]

    def _note_extensions(self) -> None:
        for name, module in list(sys.modules.items()):
            path = getattr(module, "__dict__", {}).get("__file__")
            if isinstance(path, str) and path.endswith((".so", ".pyd")):
                file = Path(path).resolve()
                if file.is_file() and self._is_watched(file):
                    self._note(name, file)

    def _note_imports(self, user_code: UserCode, folders: list[Path]) -> None:
        """Add the user's modules that are named but not loaded: a worker process may load them."""
        waiting = []
        for reference in user_code.references:
            file, module, _ = locate(reference, user_code.folder)
            if file:
                self._note(module, file.resolve())
            else:
                waiting.append(module)
        scanned: set[Path] = set()
        while True:
            for file in self._loaded.keys() - scanned:
                scanned.add(file)
                name, source = self._loaded[file]
                if file.suffix == ".py" and not file.is_relative_to(PACKAGE):
                    package = name if file.stem == "__init__" else name.rpartition(".")[0]
                    waiting += imported_names(source, package)
            if not waiting:
                return
            name = waiting.pop()
            if "." in name:
                waiting.append(name.rpartition(".")[0])
            found = None if name in sys.modules else find_module(name, folders)
            if found and not found.is_relative_to(PACKAGE) and self._is_watched(found):
                self._note(name, found)

    def _user_files(self, user_code: UserCode) -> Iterator[UserFile]:
        folders, home = search_path(user_code), user_code.folder.resolve()
        self._note_extensions()
        self._note_imports(user_code, folders)
        # As the config names them: one may be a link, which can later point elsewhere.
        named = [locate(reference, user_code.folder)[0] for reference in user_code.references]
        for file, (name, content) in sorted(self._loaded.items()):
            if file.is_relative_to(PACKAGE):
                continue
            links = {path for path in named if path and path.resolve() == file}
            module = name if find_module(name, folders) == file else None
            if links:
                paths = sorted(os.path.relpath(path, user_code.folder) for path in links)
            elif module:
                paths = [str(file.relative_to(home))] if file.is_relative_to(home) else []
            elif not file.is_relative_to(home) and _is_generated(file, self._started):
                continue
            else:
                paths = [os.path.relpath(file, home), str(file)]
            yield UserFile(code_hash(file, content), module, paths)

    def code(self) -> Code:
        """All that was loaded so far."""
        # It decides what a config's references mean, and loads before the watch starts.
        self._note("limo.study.references", PACKAGE / "study" / "references.py")
        files = {file: content for file, (_, content) in self._loaded.items()}
        ours = {file: content for file, content in files.items() if file.is_relative_to(PACKAGE)}
        for package in [file.parent for file in ours if file.name == "__init__.py"]:
            ours |= {file: file.read_bytes() for file in _data_files(package)}
        hashes = {
            file.relative_to(PACKAGE).as_posix(): code_hash(file, content)
            for file, content in sorted(ours.items())
        }
        return Code(
            {name: value for name, value in hashes.items() if name not in _NO_EFFECT},
            list(self._user_files(self._user_code)) if self._user_code else [],
        )
