"""Writing a rebuilt report without harm to what is already there."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from limo._files import atomic_folder, write_text

#: Lists what was written, so that a later run knows that it replaces nothing else.
MANIFEST = ".written.json"


def _files_in(folder: Path) -> list[str]:
    found = (path for path in folder.rglob("*") if path.is_symlink() or not path.is_dir())
    return sorted(path.relative_to(folder).as_posix() for path in found)


def _written_before(folder: Path) -> set[str]:
    try:
        return {MANIFEST, *json.loads((folder / MANIFEST).read_text(encoding="utf-8"))}
    except (OSError, ValueError, TypeError):
        return set()


def _check(output: Path, source: Path) -> None:
    target, origin = output.resolve(), source.resolve()
    advice = "give another output folder"
    if target.is_relative_to(origin) or origin.is_relative_to(target):
        raise ValueError(f"the output {output} overlaps the report {source}: {advice}")
    if not target.exists():
        return
    if not target.is_dir():
        raise ValueError(f"the output {output} is a file: {advice}")
    # macOS leaves .DS_Store in any folder that it shows.
    files = {name for name in _files_in(target) if not name.endswith(".DS_Store")}
    if foreign := sorted(files - _written_before(target)):
        raise ValueError(f"{output} holds {foreign[0]}, which limo report did not write: {advice}")
    if Path.cwd().is_relative_to(target):
        raise ValueError(f"the output {output} is replaced whole, but you work in it: {advice}")


@contextmanager
def output_folder(output: Path, source: Path) -> Iterator[Path]:
    """Yield an empty folder that becomes `output`, which must be new, empty or an earlier one."""
    _check(output, source)
    with atomic_folder(output.resolve()) as target:
        yield target
        write_text(target / MANIFEST, json.dumps(_files_in(target), indent=0) + "\n")
        # Drawing takes a while, in which a file may have been added.
        _check(output, source)
