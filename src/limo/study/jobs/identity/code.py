"""The code that made a result, and whether it has changed since."""

import hashlib
import os
from collections.abc import Iterator
from fnmatch import fnmatch
from functools import cache
from pathlib import Path

import limo
from limo.store.hashes import sha256, text_hash
from limo.store.origins import Code, UserModule
from limo.study.jobs.identity.modules import find_module, installed_version, search_path
from limo.study.jobs.identity.syntax import source_hash
from limo.study.jobs.tasks import UserCode
from limo.study.outside.watched import is_plain, is_product, watched_files

PACKAGE = Path(limo.__file__).resolve().parent
#: The hash of a module that the code tried to import, and that is not there.
NOT_FOUND = "none"
_OUR_FOLDERS = {"results", "reports", "downloads"}


def is_source(file: Path) -> bool:
    return file.suffix in (".py", ".pyi")


def code_hash(file: Path, content: bytes) -> str:
    return source_hash(content) if is_source(file) else hashlib.sha256(content).hexdigest()[:32]


def current_hash(file: Path) -> str | None:
    """The hash of a module, of a data file or of the names in a folder. None if there is none."""
    if file.is_dir():
        names = {
            path.name for path in file.iterdir() if is_plain(path.name) and path.suffix != ".log"
        } - _OUR_FOLDERS
        return text_hash("/".join(sorted(names)))[:32]
    if not file.is_file():
        return None
    # SQLite keeps the latest changes to a database in a second file.
    if (changes := Path(f"{file}-wal")).is_file() and changes.stat().st_size:
        return text_hash(sha256(file) + sha256(changes))[:32]
    return source_hash(file.read_bytes()) if is_source(file) else sha256(file)[:32]


def variable_hash(value: str | None) -> str | None:
    return None if value is None else text_hash(value)[:32]


class CodeChecker:
    """Compares noted code with the files as they are now. It reads each file once."""

    def __init__(self) -> None:
        self.hash, self.version = cache(current_hash), cache(installed_version)
        self._watched: dict[str, list[str]] = {}

    def hashes_of(self, noted: UserModule, user_code: UserCode) -> set[str]:
        """The hashes of the files that may now stand for a noted module."""
        files = [user_code.folder / path for path in noted.paths]
        if noted.module:
            imported = find_module(noted.module, search_path(user_code))
            if imported is None:
                return {NOT_FOUND}
            files.append(imported)
        return set(filter(None, map(self.hash, files)))

    def _changed_files(self, code: Code, user_code: UserCode) -> Iterator[str]:
        new = []
        if code.ran_program:
            if (key := repr(user_code)) not in self._watched:
                self._watched[key] = watched_files(user_code)
            # A file that came with a new dataset or method is of no use to an older result.
            others = [] if user_code.depends_on else user_code.configured
            new = [
                name
                for name in self._watched[key]
                if name in user_code.words or not any(fnmatch(name, glob) for glob in others)
            ]
        for name, noted in (dict.fromkeys(new) | code.files).items():
            found = self.hash(user_code.folder / name)
            if found != noted and not (code.ran_program and is_product(user_code, name, found)):
                yield f"{Path(name).name or 'the folder'} {'changed' if noted else 'is new'}"

    def changes(self, code: Code, user_code: UserCode | None) -> Iterator[str]:
        """All that differs from `code`, in words."""
        for noted in code.user:
            if user_code is None or self.hashes_of(noted, user_code) != {noted.hash}:
                yield f"{Path(noted.paths[0]).name if noted.paths else noted.module} changed"
        if user_code:
            if code.ran_program is False and user_code.depends_on:
                yield "depends_on is new"
            yield from self._changed_files(code, user_code)
        for name, value in code.variables.items():
            if variable_hash(os.environ.get(name)) != value:
                yield f"the environment variable {name} changed"
        for package, version in code.packages.items():
            if (now := self.version(package)) != version:
                yield f"{package} changed from {version} to {now or 'none'}"
        for name, loaded in code.limo.items():
            if self.hash(PACKAGE / name) != loaded:
                yield f"limo/{name} changed"
