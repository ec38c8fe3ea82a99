"""Choose the test rows of each split."""

import numpy as np

from limo.datasets import splits
from limo.study.archive import Reader, writing
from limo.study.checksums import sha256
from limo.study.job import Job, derive_seed


def run(job: Job) -> None:
    data, spec, authors_file = Reader(job.inputs[0], "data"), job.spec, job.inputs[1:]
    n_rows, kind, count = data.meta["shape"][0], spec["kind"], spec["count"]
    seed = derive_seed(spec["seed"], spec["dataset"], "splits")
    if kind == "authors":
        test = splits.authors_splits(authors_file[0], n_rows, count, spec["test_share"])
    elif kind == "holdout":
        test = splits.holdout(n_rows, count, spec["test_share"], seed)
    elif kind == "kfold":
        test = splits.kfold(n_rows, count, seed)
    elif kind == "stratified":
        test = splits.stratified_kfold(data["Y"], count, seed)
    else:
        test = np.arange(n_rows)[None] >= data.meta["part_sizes"][0]
    with writing(job.outputs[0], "splits") as writer:
        writer.add("test", test)
        writer.meta |= {"kind": kind, "checksums": {p.name: sha256(p) for p in authors_file}}
