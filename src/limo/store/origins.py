"""The note that a result carries of what made it."""

import json
import zipfile
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from limo._files import atomic_path
from limo.store.hashes import ORIGIN, archive_hashes, stamp_of

FORMAT_VERSION = 3
#: Version 1 has one hash of all settings. It is read as the setting of this name.
ALL_SETTINGS = "all"


@dataclass(frozen=True)
class UserModule:
    """A module of the user's, and the ways to find it again after the study has moved."""

    hash: str
    #: Its name, if a plain `import` finds it.
    module: str | None
    #: From the config's folder; for a file that is found in another way, also in full.
    paths: list[str]


@dataclass(frozen=True)
class Code:
    """What a job loaded and opened, besides its inputs."""

    #: The hash of each file of limo's, by its path in the package.
    limo: dict[str, str] = field(default_factory=dict)
    user: list[UserModule] = field(default_factory=list)
    #: The hash of each other file, or of the names in a folder, by its path from the config's
    #: folder. None: it was not there.
    files: dict[str, str | None] = field(default_factory=dict)
    #: The version of each package.
    packages: dict[str, str] = field(default_factory=dict)
    #: The hash of each environment variable. None: it was not set.
    variables: dict[str, str | None] = field(default_factory=dict)
    #: Whether it ran a program, which may have read any file. None: before version 3.
    ran_program: bool | None = None


@dataclass(frozen=True)
class Origin:
    #: The hash of each setting and of each input, by its name in the task.
    settings: dict[str, str]
    inputs: dict[str, str | None]
    code: Code
    #: The versions of limo and of the main libraries that ran, for the report.
    made_by: dict[str, str]
    #: The changes after which the user kept the result.
    accepted: list[str] = field(default_factory=list)


def as_stamp(origin: Origin) -> dict[str, Any]:
    return {"format_version": FORMAT_VERSION, **asdict(origin)}


def from_stamp(stamp: dict[str, Any]) -> Origin | None:
    """The origin in `stamp`, unless a later release wrote it."""
    if stamp["format_version"] > FORMAT_VERSION:
        return None
    settings, code = stamp["settings"], stamp["code"]
    if stamp["format_version"] == 1:
        settings = {ALL_SETTINGS: settings}
    code = Code(**code | {"user": [UserModule(**module) for module in code["user"]]})
    return Origin(settings, stamp["inputs"], code, stamp["made_by"], stamp.get("accepted", []))


def origin_of(path: Path) -> Origin | None:
    """A stored archive's origin, unless it has none or has changed since it got one."""
    stamp = stamp_of(path)
    return from_stamp(stamp) if stamp else None


def stamp_archive(path: Path, origin: Origin) -> None:
    """Add `origin` to a stored archive that has none, and is not yet in its place."""
    stamp = as_stamp(origin) | {"content": archive_hashes(path)}
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr(zipfile.ZipInfo(ORIGIN), json.dumps(stamp))


def restamp_archive(path: Path, origin: Origin) -> None:
    """Give a stored archive that is in its place another origin."""
    with atomic_path(path) as partial:
        with zipfile.ZipFile(path) as old, zipfile.ZipFile(partial, "w") as new:
            for member in old.infolist():
                if member.filename != ORIGIN:
                    new.writestr(member, old.read(member), compresslevel=1)
        stamp_archive(partial, origin)
