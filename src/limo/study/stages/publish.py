"""Copy a finished report to the folder that is committed."""

import shutil

from limo._files import atomic_folder
from limo.study.report_tasks import Publish


def run(task: Publish) -> None:
    with atomic_folder(task.target) as partial:
        for source in task.sources:
            copy = partial / source.relative_to(task.report)
            copy.parent.mkdir(exist_ok=True)
            if source.is_dir():
                shutil.copytree(source, copy, ignore=shutil.ignore_patterns(".*"))
            else:
                shutil.copyfile(source, copy)
