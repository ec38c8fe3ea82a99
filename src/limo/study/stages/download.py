"""Copy a checked public file, from the cache, a mirror or its pinned URL, into a study."""

import shutil
from pathlib import Path

from limo._files import atomic_path
from limo.store.hashes import content_hash
from limo.study.jobs.tasks import Download


def available(task: Download) -> Path:
    """The study's copy if it is right, and else the cache's, which may have to be fetched."""
    if content_hash(task.copy) == task.sha256:
        return task.copy
    from limo.datasets.download import fetch

    return fetch(task.dataset, task.file, task.cache, task.mirror)


def run(task: Download) -> None:
    if (found := available(task)) != task.copy:
        with atomic_path(task.copy) as partial:
            shutil.copyfile(found, partial)
