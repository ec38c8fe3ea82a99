"""A dataset and its splits as the workflow would make them, with no change to the study's files."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from limo.study.jobs.identity.code import CodeChecker
from limo.study.jobs.identity.origin import why_outdated
from limo.study.jobs.plan import data_jobs
from limo.study.jobs.tasks import Download, MakeSplits, Prepare
from limo.study.stages import prepare, split
from limo.study.stages.download import available
from limo.study.study import Study


@contextmanager
def data_and_splits(study: Study, dataset: str) -> Iterator[tuple[Path, Path]]:
    """The stored files if they are up to date, and else new ones in a scratch folder."""
    *downloads, reading, splitting = data_jobs(study, dataset).values()
    assert isinstance(reading, Prepare) and isinstance(splitting, MakeSplits)
    checker = CodeChecker()
    if not any(why_outdated(task, checker) for task in (*downloads, reading, splitting)):
        yield reading.data, splitting.splits
        return
    found = {task.copy: available(task) for task in downloads if isinstance(task, Download)}
    authors_file = splitting.authors_file and found[splitting.authors_file]
    with TemporaryDirectory() as scratch:
        data, splits = Path(scratch, "data.npz"), Path(scratch, "splits.npz")
        parts = [found.get(path, path) for path in reading.parts]
        prepare.run(replace(reading, parts=parts, data=data))
        split.run(replace(splitting, data=data, authors_file=authors_file, splits=splits))
        yield data, splits
