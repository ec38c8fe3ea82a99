"""Parse a dataset's files, once."""

import logging
from pathlib import Path

from limo.datasets.loading import load_parts
from limo.study.archive import writing
from limo.study.checksums import sha256
from limo.study.job import Job
from limo.study.stored import add_data

_log = logging.getLogger(__name__)


def run(job: Job) -> None:
    parts = [Path(part) for part in job.spec["parts"]]
    dataset, sizes = load_parts(parts, job.spec["labels"], **job.spec["options"])
    for note in dataset.notes:
        _log.info("%s", note)
    with writing(job.outputs[0], "data") as writer:
        add_data(writer, dataset.X, dataset.Y)
        writer.meta |= {
            "feature_names": list(dataset.feature_names),
            "label_names": list(dataset.label_names),
            "part_sizes": sizes,
            "cardinality": float(dataset.Y.sum() / len(dataset.Y)),
            "notes": list(dataset.notes),
            "checksums": {path.name: sha256(path) for path in job.inputs},
        }
