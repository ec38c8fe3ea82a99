"""Copy a finished report to the folder that is committed."""

import gzip
import shutil
from pathlib import Path

from limo._files import atomic_folder
from limo.report.stored import RUN_TABLES
from limo.study.report_tasks import Publish

# The page holds these too, and `limo report` makes them again.
_LEFT_OUT_IF_COMPACT = ("*.svg", "*.csv", "*.md")
_LARGEST_PLAIN_TABLE = 250_000


def _compress(table: Path) -> None:
    # With no date inside, the same table gives the same bytes.
    Path(f"{table}.gz").write_bytes(gzip.compress(table.read_bytes(), mtime=0))
    table.unlink()


def run(task: Publish) -> None:
    left_out = shutil.ignore_patterns(".*", *(_LEFT_OUT_IF_COMPACT if task.compact else ()))
    with atomic_folder(task.target) as partial:
        for source in task.sources:
            name = source.relative_to(task.report)
            copy = partial / name
            copy.parent.mkdir(exist_ok=True)
            if source.is_dir():
                shutil.copytree(source, copy, ignore=left_out)
                continue
            shutil.copyfile(source, copy)
            is_large = name.as_posix() in RUN_TABLES and copy.stat().st_size > _LARGEST_PLAIN_TABLE
            if task.compact and is_large:
                _compress(copy)
