"""Copy a finished report to the folder that is committed."""

import shutil
from pathlib import Path

from limo._files import atomic_folder
from limo.study.job import Job


def run(job: Job) -> None:
    report = Path(job.spec["report"])
    with atomic_folder(job.spec["target"]) as partial:
        # Only this study's own outputs: a section that is now off may have left files behind.
        for source in job.inputs:
            copy = partial / source.relative_to(report)
            copy.parent.mkdir(exist_ok=True)
            if source.is_dir():
                shutil.copytree(source, copy, ignore=shutil.ignore_patterns(".*"))
            else:
                shutil.copyfile(source, copy)
