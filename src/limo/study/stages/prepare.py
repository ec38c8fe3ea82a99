"""Parse a dataset's files, once."""

import logging

from limo.datasets.loading import load_parts
from limo.study.archive import writing
from limo.study.identity.contents import sha256
from limo.study.stored import add_data
from limo.study.tasks import Prepare

_log = logging.getLogger(__name__)


def run(task: Prepare) -> None:
    dataset, sizes = load_parts(task.parts, task.label_file or task.labels, **task.options)
    for note in dataset.notes:
        _log.info("%s", note)
    with writing(task.data, "data") as writer:
        add_data(writer, dataset.X, dataset.Y)
        writer.meta |= {
            "feature_names": list(dataset.feature_names),
            "label_names": list(dataset.label_names),
            "part_sizes": sizes,
            "cardinality": float(dataset.Y.sum() / len(dataset.Y)),
            "notes": list(dataset.notes),
            "checksums": {path.name: sha256(path) for path in task.inputs().values()},
        }
