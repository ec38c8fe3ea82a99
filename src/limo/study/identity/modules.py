"""Where a module is imported from, and whether it is the user's or a library's."""

import json
import subprocess
import sys
import sysconfig
from collections.abc import Collection
from functools import cache
from importlib.machinery import all_suffixes
from pathlib import Path

from limo.study.references import locate
from limo.study.tasks import UserCode

_INSTALL_FOLDERS = ("site-packages", "dist-packages")


@cache
def _plain_search_path() -> list[Path]:
    """`sys.path` as a job starts with it. Snakemake and users' code both add to their own."""
    command = [sys.executable, "-P", "-c", "import json, sys; print(json.dumps(sys.path))"]
    return list(map(Path, json.loads(subprocess.check_output(command).splitlines()[-1])))


def search_path(code: UserCode) -> list[Path]:
    """The folders in which a job looks for the modules of `code`, in order."""
    files = [locate(reference, code.folder)[0] for reference in code.references]
    return [*_plain_search_path(), *(file.parent if file else code.folder for file in files)]


def find_module(name: str, folders: list[Path]) -> Path | None:
    """The file that `import name` would load. Nothing is imported."""
    for folder in folders:
        stem = folder.joinpath(*name.split("."))
        for candidate in (stem / "__init__", stem):
            for suffix in all_suffixes():
                if (file := Path(f"{candidate}{suffix}")).is_file():
                    return file.resolve()
    return None


@cache
def _released_packages(folder: Path) -> set[str]:
    """The top-level names in `folder` that came from a package index, not from a local project."""
    from importlib.metadata import distributions

    paths = []
    for package in distributions(path=[str(folder)]):
        by_conda = (package.read_text("INSTALLER") or "").strip() == "conda"
        if by_conda or package.read_text("direct_url.json") is None:
            listing = package.read_text("RECORD") or package.read_text("top_level.txt") or ""
            paths += listing.splitlines()
    return {path.partition("/")[0].partition(".")[0] for path in paths}


@cache
def _standard_library() -> Path:
    return Path(sysconfig.get_path("stdlib")).resolve()


def is_users(file: Path, named_packages: Collection[str]) -> bool:
    """Whether `file` is neither Python's nor a released library's, or the config names it."""
    for depth, part in enumerate(file.parts[:-1], start=1):
        if part in _INSTALL_FOLDERS:
            package = file.parts[depth].partition(".")[0]
            released = _released_packages(Path(*file.parts[:depth]))
            return package in named_packages or package not in released
    return not file.is_relative_to(_standard_library())


def prepare_lookups() -> None:
    """Load all that `is_users` needs."""
    _standard_library()
    _released_packages(Path(sysconfig.get_path("purelib")).resolve())
