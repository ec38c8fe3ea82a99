"""Copy a finished report to the folder that is committed."""

import gzip
import shutil
from pathlib import Path

from limo._files import write_text
from limo.report.formats.markdown import markdown_summary
from limo.report.results.folder import StudyFolder
from limo.report.writing import build_document
from limo.store.tables import RUN_TABLES
from limo.store.written import replacing, written_files
from limo.study.jobs.report_tasks import Publish

# The page holds these too, and `limo report` makes them again.
_NOT_IF_COMPACT = (".svg", ".csv", ".md")
_LARGEST_PLAIN_TABLE = 250_000


def _compress(table: Path) -> None:
    # With no date inside, the same table gives the same bytes.
    Path(f"{table}.gz").write_bytes(gzip.compress(table.read_bytes(), mtime=0))
    table.unlink()


def _is_published(task: Publish, file: Path) -> bool:
    report = task.provenance.parent
    if task.extent == "minimal":
        return file in (task.provenance, *task.sources) and file.suffix != ".html"
    if file in (task.provenance, *task.sources):
        return True
    is_spare = file.name.startswith(".") or (
        task.extent != "whole" and file.suffix in _NOT_IF_COMPACT
    )
    return file.parent in (report / "tables", report / "figures") and not is_spare


def run(task: Publish) -> None:
    report = task.provenance.parent
    with replacing(task.target, "report") as target:
        for file in written_files(report):
            if not _is_published(task, file):
                continue
            name = file.relative_to(report)
            copy = target / name
            copy.parent.mkdir(exist_ok=True)
            shutil.copyfile(file, copy)
            is_large = name.as_posix() in RUN_TABLES and copy.stat().st_size > _LARGEST_PLAIN_TABLE
            if task.extent != "whole" and is_large:
                _compress(copy)
        if task.extent == "minimal":
            document = build_document(StudyFolder(report))
            write_text(target / "README.md", markdown_summary(document))
