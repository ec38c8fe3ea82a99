"""Which settings and code made each stored file.

Snakemake notes that in `.snakemake/`. Without that folder, as after copying a study, it would take
every file to be up to date; these notes travel with the results, and stand in for its own.
"""

import hashlib
import os
from collections.abc import Iterable
from pathlib import Path

from limo._files import write_text
from limo.study.checksums import record_of


def _signature(spec: str, code: str) -> str:
    return hashlib.sha256(f"{code} {spec}".encode()).hexdigest()


def _note_of(output: Path, folder: Path) -> Path:
    return record_of(output, folder).with_suffix(".job")


def sign(outputs: list[Path], spec: str, code: str, folder: Path) -> None:
    """Note in `folder` what `outputs` were made with."""
    for output in outputs:
        write_text(_note_of(output, folder), _signature(spec, code))


def outdate_changed(jobs: Iterable[tuple[str, str, str]], folder: Path) -> None:
    """Backdate each (output, spec, code) that was made otherwise, so that Snakemake remakes it."""
    for name, spec, code in jobs:
        output = Path(name)
        note = _note_of(output, folder)
        if output.is_file() and not (note.exists() and note.read_text() == _signature(spec, code)):
            os.utime(output, (1, 1))
            # A table is quickly remade, and its rule may have no input to be older than.
            if output.suffix == ".csv":
                output.unlink()
