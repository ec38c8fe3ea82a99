"""Run the job on standard input, for a rule: `python -m limo.study`. It is not a public command."""

import gc
import logging
import os
import sys

from limo.study.encoding import decode
from limo.study.runner import run_job
from limo.study.signals import CAUSE_PREFIX, PROGRESS_VARIABLE, RECOMPUTE_VARIABLE
from limo.study.tasks import Job


def _start_log(job: Job) -> None:
    job.log.parent.mkdir(parents=True, exist_ok=True)
    job.log.write_bytes(b"")
    logging.raiseExceptions = False
    logging.basicConfig(filename=job.log, encoding="utf-8", format="%(asctime)s %(message)s")
    logging.captureWarnings(True)
    if os.environ.get(PROGRESS_VARIABLE):
        # What an estimator prints would break up the progress bar.
        with job.log.open("ab") as log:
            for stream in (sys.stdout, sys.stderr):
                os.dup2(log.fileno(), stream.fileno())


def _import_sklearn_without_pandas() -> None:
    """scikit-learn loads pandas if it can, which is a quarter of a short job's start-up."""
    if "pandas" in sys.modules:
        return
    # None in `sys.modules` makes an import fail. Afterwards, any code can import pandas as usual.
    sys.modules["pandas"] = None  # type: ignore[assignment]
    try:
        import sklearn.base  # noqa: F401
    finally:
        del sys.modules["pandas"]


def main() -> int:
    """Run the job with its progress in the log, and on failure print one line that names it."""
    job = decode(sys.stdin.read())
    # Snakemake sets the BLAS variables from the rule's threads, but not Numba's.
    os.environ["NUMBA_NUM_THREADS"] = os.environ.get("OMP_NUM_THREADS", "1")
    log, stage = logging.getLogger("limo"), job.tasks[0].stage
    log.setLevel(logging.INFO)
    try:
        _start_log(job)
        log.info("%s: started", stage)
        if stage == "train" and job.tasks[0].user_code is None:
            _import_sklearn_without_pandas()
        run_job(job, recompute=bool(os.environ.get(RECOMPUTE_VARIABLE)))
    except Exception as error:
        log.exception("%s failed", stage)
        expected = isinstance(error, ValueError | OSError)
        cause = str(error) if expected else f"{type(error).__name__}: {error}"
        sys.stdout.flush()
        print(f"{CAUSE_PREFIX}{cause} (log: {job.log})", file=sys.stderr)
        return 1
    log.info("%s: done", stage)
    return 0


if __name__ == "__main__":
    # Imports make many objects and little garbage: collecting less saves a fifth of a short job.
    gc.set_threshold(50_000)
    status = main()
    gc.freeze()
    sys.exit(status)
