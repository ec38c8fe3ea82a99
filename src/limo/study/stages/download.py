"""Copy a checked public file, from the cache, a mirror or its pinned URL, into a study."""

import shutil
from pathlib import Path

from limo._files import atomic_path
from limo.datasets.download import fetch
from limo.study.job import Job


def run(job: Job) -> None:
    (target,) = job.outputs
    cached = fetch(target.parent.name, target.name, Path(job.spec["cache"]), job.spec["mirror"])
    with atomic_path(target) as partial:
        shutil.copyfile(cached, partial)
