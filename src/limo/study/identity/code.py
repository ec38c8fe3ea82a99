"""The code that made a result, and whether it has changed since."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

import limo
from limo.study.identity.modules import find_module, search_path
from limo.study.identity.syntax import source_hash
from limo.study.tasks import UserCode

PACKAGE = Path(limo.__file__).resolve().parent
_known_hashes: dict[bytes, str] = {}


@dataclass(frozen=True)
class UserFile:
    """A module of the user's, and the ways to find it again after the study has moved."""

    hash: str
    #: Its name, if a plain `import` finds it.
    module: str | None
    #: From the config's folder; for a file that is found in another way, also in full.
    paths: list[str]


@dataclass(frozen=True)
class Code:
    #: The hash of each file of limo's that was loaded, by its path in the package.
    limo: dict[str, str]
    user: list[UserFile]


def code_hash(file: Path, content: bytes) -> str:
    """The hash of a module, or of a data file that belongs to one."""
    exact = hashlib.sha256(content)
    if file.suffix != ".py":
        return exact.hexdigest()[:32]
    if exact.digest() not in _known_hashes:
        _known_hashes[exact.digest()] = source_hash(content)
    return _known_hashes[exact.digest()]


class CodeChecker:
    """Compares noted code with the files as they are now. It reads each file once."""

    def __init__(self) -> None:
        self._hashes: dict[Path, str | None] = {}

    def _hash(self, file: Path) -> str | None:
        if file not in self._hashes:
            self._hashes[file] = code_hash(file, file.read_bytes()) if file.is_file() else None
        return self._hashes[file]

    def _is_unchanged(self, noted: UserFile, user_code: UserCode) -> bool:
        files = [user_code.folder / path for path in noted.paths]
        if noted.module:
            imported = find_module(noted.module, search_path(user_code))
            if imported is None:
                return False
            files.append(imported)
        return {self._hash(file) for file in files} - {None} == {noted.hash}

    def changed_file(self, code: Code, user_code: UserCode | None) -> str | None:
        """The name of a file that differs from `code`, if one does."""
        for name, noted_hash in code.limo.items():
            if self._hash(PACKAGE / name) != noted_hash:
                return f"limo/{name}"
        for noted in code.user:
            if user_code is None or not self._is_unchanged(noted, user_code):
                return noted.paths[0] if noted.paths else noted.module
        return None
