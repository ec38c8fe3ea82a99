"""Run one stage for a rule: `python -m limo.study STAGE ...`. It is not a public command."""

import argparse
import logging
import os
import sys
from importlib import import_module
from pathlib import Path

from limo._files import remove_partials
from limo.study import checksums, signatures
from limo.study.job import Job, decode_spec


def _parse(argv: list[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m limo.study")
    parser.add_argument("stage")
    parser.add_argument("--spec", default="{}")
    parser.add_argument("--code", default="")
    for name in ("--input", "--output"):
        parser.add_argument(name, type=Path, nargs="*", default=[])
    for name in ("--log", "--checksums"):
        parser.add_argument(name, type=Path, required=True)
    return parser.parse_args(argv)


def main(argv: list[str] | None = None) -> int:
    """Run the stage with its progress in the log, and on failure print one line that names it."""
    arguments = _parse(argv)
    # Snakemake sets the BLAS variables from the rule's threads, but not Numba's.
    os.environ["NUMBA_NUM_THREADS"] = os.environ.get("OMP_NUM_THREADS", "1")
    logging.raiseExceptions = False
    log = logging.getLogger("limo")
    log.setLevel(logging.INFO)
    try:
        logging.basicConfig(
            filename=arguments.log,
            filemode="w",
            encoding="utf-8",
            format="%(asctime)s %(message)s",
            force=True,
        )
        logging.captureWarnings(True)
        log.info("%s: started", arguments.stage)
        checksums.verify(arguments.input, arguments.checksums)
        for output in arguments.output:
            remove_partials(output)
        stage = import_module(f"limo.study.stages.{arguments.stage}")
        stage.run(Job(arguments.input, arguments.output, decode_spec(arguments.spec)))
        checksums.record(arguments.output, arguments.checksums)
        signatures.sign(arguments.output, arguments.spec, arguments.code, arguments.checksums)
    except Exception as error:
        log.exception("%s failed", arguments.stage)
        expected = isinstance(error, ValueError | OSError)
        cause = str(error) if expected else f"{type(error).__name__}: {error}"
        print(f"limo: error: {cause} (log: {arguments.log})", file=sys.stderr)
        return 1
    log.info("%s: done", arguments.stage)
    return 0


if __name__ == "__main__":
    sys.exit(main())
