"""Notes the code that a job really runs, at the moment when it is imported."""

import os
import re
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import CodeType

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


def _is_generated(file: Path) -> bool:
    """Whether `file` lies in a scratch folder, where libraries put the code that they write."""
    in_scratch = file.parent.parent == Path(tempfile.gettempdir()).resolve()
    return in_scratch and re.fullmatch(r"tmp\w{8}", file.parent.name) is not None


class CodeRecorder:
    """Keeps the source of limo's modules, and with `user_code` of the user's, as they load."""

    def __init__(self, user_code: UserCode | None) -> None:
        self._user_code = user_code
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
        usual = SourceFileLoader.get_code

        def get_code(loader: SourceFileLoader, fullname: str) -> CodeType | None:
            file = Path(loader.path).resolve()
            if not self._is_watched(file):
                return usual(loader, fullname)
            return loader.source_to_code(self._note(fullname, file), loader.path)

        if self._user_code:
            # This imports modules itself, which must not happen in the middle of another import.
            prepare_lookups()
        SourceFileLoader.get_code = get_code  # type: ignore[method-assign, assignment]
        try:
            yield
        finally:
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
        for file, (name, content) in sorted(self._loaded.items()):
            if file.is_relative_to(PACKAGE):
                continue
            module = name if find_module(name, folders) == file else None
            if file.is_relative_to(home):
                paths = [str(file.relative_to(home))]
            elif module:
                paths = []
            elif _is_generated(file):
                continue
            else:
                paths = [os.path.relpath(file, home), str(file)]
            yield UserFile(code_hash(file, content), module, paths)

    def code(self) -> Code:
        """All that was loaded so far."""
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
