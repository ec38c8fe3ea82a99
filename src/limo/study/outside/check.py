"""A check of the files of outside methods, so that a wrong one stops the study before it starts."""

from dataclasses import replace

from limo.study.jobs.graph import JobGraph
from limo.study.jobs.tasks import ImportScores

MAX_FILES_NAMED = 5


def _check_names(tasks: list[ImportScores], *, must_exist: bool) -> None:
    for method in dict.fromkeys(task.method for task in tasks):
        own = [task for task in tasks if task.method == method]
        for kind in ("test_scores", "train_scores", "predictions"):
            files = [path for task in own for path in getattr(task, kind)]
            if len(set(files)) < len(files):
                raise ValueError(
                    f"methods: {method!r}: {files[0]} would serve several splits or datasets; "
                    "put {dataset} and {split} in its name"
                )
            missing = [str(path) for path in files if not path.is_file()]
            if missing and must_exist:
                named = ", ".join(missing[:MAX_FILES_NAMED])
                more = len(missing) - MAX_FILES_NAMED
                raise ValueError(
                    f"methods: {method!r}: missing: {named}"
                    + (f" and {more} more" if more > 0 else "")
                )


def check_outside_files(graph: JobGraph, *, read: bool = True) -> None:
    """Raise a ValueError for a missing file, a wrong shape or another split's rows.

    Without `read`, only their names are checked, as a rule of the user's may still make them.
    """
    jobs = {key: task for key, task in graph.tasks.items() if isinstance(task, ImportScores)}
    _check_names(list(jobs.values()), must_exist=read)
    if not read:
        return
    due = [key for key in jobs if graph.why_run(key)]
    for dataset in dict.fromkeys(key.wildcards[0] for key in due):
        from limo.study.outside.preview import data_and_splits
        from limo.study.stages.import_scores import read_outputs

        with data_and_splits(graph.study, dataset) as (data, splits):
            for task in (jobs[key] for key in due if key.wildcards[0] == dataset):
                try:
                    for _ in read_outputs(replace(task, data=data, splits=splits)):
                        pass
                except ValueError as error:
                    raise ValueError(f"methods: {task.method!r}: {error}") from None
