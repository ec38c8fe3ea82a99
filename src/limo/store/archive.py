"""The container of every stored file: an .npz of plain arrays, with a versioned `meta.json`.

Zip keeps a CRC of each member, so a cut or damaged file fails as it is read.
"""

import io
import json
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

from limo._files import atomic_path
from limo.store.hashes import META, ZIP_ERRORS

#: Raise a version only together with a migration that still reads the older ones.
FORMAT_VERSIONS = {"data": 3, "splits": 3, "scores": 2, "evaluation": 2}


def _damaged(path: Path, cause: object) -> ValueError:
    """The error for a stored file that must not be used."""
    return ValueError(f"{path} is damaged ({cause}). Delete it and run again to rebuild it")


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn the error that a damaged archive raises in the block into ours."""
    try:
        yield
    except (FileNotFoundError, PermissionError):
        raise
    except ZIP_ERRORS as error:
        raise _damaged(path, error) from None


class Writer:
    """Adds arrays one at a time; `meta` is stored at the end."""

    def __init__(self, archive: zipfile.ZipFile, kind: str) -> None:
        self._archive = archive
        self.meta: dict[str, Any] = {"format": kind, "format_version": FORMAT_VERSIONS[kind]}

    def add(self, name: str, array: Any, *, compress: bool = False) -> None:
        import numpy as np

        content = io.BytesIO()
        np.lib.format.write_array(content, np.asarray(array), allow_pickle=False)
        method = zipfile.ZIP_DEFLATED if compress else zipfile.ZIP_STORED
        # A ZipInfo has a fixed date, so that the same content gives the same bytes.
        info = zipfile.ZipInfo(f"{name}.npy")
        self._archive.writestr(info, content.getbuffer(), method, compresslevel=1)


@contextmanager
def writing(path: Path, kind: str) -> Iterator[Writer]:
    """Write a stored file of `kind` atomically."""
    with atomic_path(path) as partial, zipfile.ZipFile(partial, "w") as archive:
        writer = Writer(archive, kind)
        yield writer
        archive.writestr(zipfile.ZipInfo(META), json.dumps(writer.meta))


class Reader:
    """A stored file of `kind`: `meta`, and arrays by name."""

    def __init__(self, path: Path, kind: str) -> None:
        self.path = path
        with reading(path), zipfile.ZipFile(path) as archive:
            self.meta: dict[str, Any] = json.loads(archive.read(META))
        if self.meta.get("format") != kind:
            raise _damaged(path, f"it holds {self.meta.get('format')}, not {kind}")
        if (version := self.meta["format_version"]) > FORMAT_VERSIONS[kind]:
            raise ValueError(f"{path} has format version {version}; upgrade limo to read it")
        if kind == "data" and version == 1:
            self.meta["text_names"] = []
        if kind == "splits" and version == 1:
            self.meta |= {"copies": None, "test_copies": None}

    @cached_property
    def _archive(self) -> zipfile.ZipFile:
        """It stays open, as opening reads the names of all arrays."""
        return zipfile.ZipFile(self.path)

    def get(self, name: str) -> Any:
        """The array `name`, or None if the file has none."""
        try:
            self._archive.getinfo(f"{name}.npy")
        except KeyError:
            return None
        return self[name]

    def __getitem__(self, name: str) -> Any:
        import numpy as np

        with reading(self.path):
            # The CRC is checked at a member's end; nothing is parsed before that.
            content = io.BytesIO(self._archive.read(f"{name}.npy"))
            return np.lib.format.read_array(content, allow_pickle=False)
