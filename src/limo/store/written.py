"""Which files of a folder limo wrote, so that it replaces and removes no others.

A folder is written in parts, such as its tables and its figures. `.written/<part>.json` has the
hash of each file of a part.
"""

import hashlib
import json
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from limo._files import scratch_folder, write_text

FORMAT_VERSION = 1
LISTS = ".written"
#: Earlier releases kept no lists. Nobody can tell whether their files were edited, so they go here.
SET_ASIDE = "before-upgrade"
MAX_FILES_NAMED = 10


class _Listing(NamedTuple):
    """Hashes, by the file's path in the folder."""

    files: dict[str, str]
    #: The files that these replaced. An interrupted job may have left some of them.
    replaced: dict[str, str]

    def has(self, name: str, found: str | None) -> bool:
        return found is not None and found in (self.files.get(name), self.replaced.get(name))


def file_hash(path: Path) -> str | None:
    """A hash that survives Git's change of line ends, or None if there is no such file."""
    if not path.is_file():
        return None
    return hashlib.sha256(path.read_bytes().replace(b"\r\n", b"\n")).hexdigest()[:32]


def listing_file(folder: Path, part: str) -> Path:
    return folder / LISTS / f"{part}.json"


def _read_listing(folder: Path, part: str) -> _Listing:
    source = listing_file(folder, part)
    try:
        stored = json.loads(source.read_bytes())
        listing = _Listing(dict(stored["files"]), dict(stored["replaced"]))
        version = stored["format_version"]
    except FileNotFoundError:
        return _Listing({}, {})
    except (ValueError, KeyError, TypeError):
        raise ValueError(f"{source} is damaged; delete it") from None
    if version != FORMAT_VERSION:
        raise ValueError(f"{source} has format version {version}; upgrade limo to read it")
    for name in map(Path, listing.files | listing.replaced):
        if name.is_absolute() or ".." in name.parts:
            raise ValueError(f"{source} names {name}, which is outside its folder; delete it")
    return listing


def _write_listing(folder: Path, part: str, listing: _Listing) -> None:
    content = {"format_version": FORMAT_VERSION, **listing._asdict()}
    write_text(listing_file(folder, part), json.dumps(content, indent=0) + "\n")


def written_files(folder: Path, part: str | None = None) -> dict[Path, str]:
    """The files of one part or of all, each with the hash that it was written with."""
    parts = [part] if part else sorted(path.stem for path in folder.glob(f"{LISTS}/[!.]*.json"))
    listings = [_read_listing(folder, name) for name in parts]
    return {folder / name: made for listing in listings for name, made in listing.files.items()}


def check_tables_unedited(folder: Path) -> None:
    """Raise a ValueError if a table of results is no longer as limo wrote it."""
    for path, made in written_files(folder).items():
        holds_results = path.name.endswith((".csv", ".csv.gz")) and path.parent != folder / "tables"
        if holds_results and file_hash(path) not in (made, None):
            raise ValueError(
                f"{path} was edited or cut short after limo wrote it. Restore it, or delete it "
                "and run that study again"
            )


def _is_from_earlier_release(folder: Path) -> bool:
    is_unlisted_report = (folder / "provenance.json").is_file() and not (folder / LISTS).exists()
    return is_unlisted_report or (folder / SET_ASIDE).is_dir()


def _in_the_way(folder: Path, listing: _Listing, new: dict[str, str | None]) -> list[str]:
    """Those of the `new` names under which somebody else's work stands."""
    found = {name: file_hash(folder / name) for name in new if (folder / name).exists()}
    return [
        name
        for name, there in found.items()
        if there is None or not (there == new[name] or listing.has(name, there))
    ]


def _refuse(folder: Path, listing: _Listing, names: list[str]) -> None:
    if _is_from_earlier_release(folder):
        names = [n for n in names if n in listing.files or (folder / SET_ASIDE / n).exists()]
    if not names:
        return
    named = [
        f"{folder / name} ({'edited' if name in listing.files else 'not written by limo'})"
        for name in names[:MAX_FILES_NAMED]
    ]
    more = f" and {len(names) - len(named)} more" if len(names) > len(named) else ""
    raise ValueError(
        f"limo would overwrite {', '.join(named)}{more}. Move or delete "
        f"{'it' if len(names) == 1 else 'them'}, and run again"
    )


def check_replaceable(folder: Path, part: str, expected: Iterable[Path]) -> None:
    """Raise the error of `replacing` before any work, for the files that are known by then."""
    listing = _read_listing(folder, part)
    names = [*listing.files, *(path.relative_to(folder).as_posix() for path in expected)]
    names = [name for name in names if not name.startswith(LISTS)]
    files: dict[str, str | None] = {name: None for name in names if (folder / name).is_file()}
    _refuse(folder, listing, _in_the_way(folder, listing, files))


def set_aside(folder: Path, names: Iterable[str]) -> None:
    """Move files of an earlier release out of the way."""
    for name in names:
        target = folder / SET_ASIDE / name
        if target.exists():
            raise ValueError(f"limo would overwrite {target}. Move or delete it, and run again")
        target.parent.mkdir(parents=True, exist_ok=True)
        (folder / name).rename(target)


def _remove_own(folder: Path, listing: _Listing, names: Iterable[str]) -> None:
    for name in names:
        if not listing.has(name, file_hash(folder / name)):
            continue
        # Another job may be removing it too.
        (folder / name).unlink(missing_ok=True)
        with suppress(OSError):
            for parent in Path(name).parents[:-1]:
                (folder / parent).rmdir()


def remove_part(folder: Path, part: str) -> None:
    """Remove those files of `part` that nobody has edited."""
    listing = _read_listing(folder, part)
    _remove_own(folder, listing, listing.files | listing.replaced)


def _move_in(scratch: Path, folder: Path, part: str) -> None:
    shutil.rmtree(scratch / LISTS, ignore_errors=True)
    hashes = {path: file_hash(path) for path in sorted(scratch.rglob("*"))}
    new = {path.relative_to(scratch).as_posix(): made for path, made in hashes.items() if made}
    old = _read_listing(folder, part)
    in_the_way = _in_the_way(folder, old, dict(new))
    _refuse(folder, old, in_the_way)
    if _is_from_earlier_release(folder):
        # It tells the other parts, once there is a list.
        (folder / SET_ASIDE).mkdir(exist_ok=True)
        set_aside(folder, in_the_way)
    found = {name: file_hash(folder / name) for name in old.files | old.replaced}
    replaced = {
        name: there
        for name, there in found.items()
        if there and there != new.get(name) and old.has(name, there)
    }
    # First the list, so that every file is on it whenever the job is killed.
    _write_listing(folder, part, _Listing(new, replaced))
    for name in new:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (scratch / name).replace(folder / name)
    _remove_own(folder, old, replaced.keys() - new.keys())


@contextmanager
def replacing(folder: Path, part: str) -> Iterator[Path]:
    """Yield an empty folder, whose files replace `part` of `folder` if the block has no error."""
    with scratch_folder(folder / part) as scratch:
        yield scratch
        _move_in(scratch, folder, part)
