"""Parse a dataset's files, once."""

import logging
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from limo._arrays import Indices
from limo.datasets.dataset import UNKNOWN, Dataset, without_unused_features
from limo.datasets.groups import identifier_groups, option_for_groups, without_groups
from limo.datasets.loading import format_of, load_parts
from limo.datasets.options import Options
from limo.datasets.readers import limits
from limo.datasets.readers.registry import MATRIX_FORMATS, TABLE_FORMATS
from limo.datasets.readers.selection import as_patterns, matches
from limo.datasets.readers.text import listed
from limo.store.archive import writing
from limo.store.data import add_data
from limo.store.hashes import sha256
from limo.study.jobs.tasks import Prepare

_log = logging.getLogger(__name__)


def _read_own(
    task: Prepare, labels: Any, parts: list[Path], **options: Any
) -> tuple[Dataset, list[int]]:
    """The user's files, with `options` added to the config's."""
    for name in options.keys() & {"ignore", "text", "keep"}:
        given = as_patterns(task.options.get(name))
        options[name] = [*given, *as_patterns(options[name])]
    with limits.for_training():
        return load_parts(parts, labels, **task.options | options)


def _format(task: Prepare) -> str:
    return format_of(task.parts[0], True, Options(**task.options))


def _has_columns(task: Prepare) -> bool:
    return _format(task) not in (*MATRIX_FORMATS, "libsvm")


def _load(task: Prepare) -> tuple[Dataset, list[int]]:
    if task.catalog_name:
        from limo.datasets.catalog_loading import load_catalog

        files = {path.name: path for path in task.parts}
        return load_catalog(task.catalog_name, files, task.given_split)
    labels: Any = task.label_files[0] if len(task.label_files) == 1 else task.label_files
    options: dict[str, Any] = {}
    if task.weak_labels and _has_columns(task):
        options["ignore"] = task.weak_labels
    if task.unknown is not None and not (task.weak_labels or task.weak_file):
        options["unknown"] = task.unknown
    if task.groups:
        options[option_for_groups(task.parts[0], Options(**task.options))] = task.groups
    dataset, sizes = _read_own(task, labels or task.labels, task.parts, **options)
    columns = (
        {name.partition("=")[0] for name in dataset.feature_names} if task.other_weak_labels else ()
    )
    if weak := [name for name in columns if matches(name, task.other_weak_labels)]:
        options["ignore"] = [*as_patterns(task.weak_labels), *weak]
        return _read_own(task, labels or task.labels, task.parts, **options)
    return dataset, sizes


def _coded(dataset: Dataset) -> Indices:
    return np.where(False if dataset.unknown is None else dataset.unknown, UNKNOWN, dataset.Y)


def _stems(names: list[str]) -> list[str]:
    """Each name without the words that all have, as `noisy_cat` and `noisy_dog` have `noisy`."""
    words = [
        re.findall(r"[^\W\d_]+|\d+", re.sub("(?<=[a-z])(?=[A-Z])", " ", n).lower()) for n in names
    ]
    common = set.intersection(*map(set, words))
    stems = [" ".join(word for word in own if word not in common) for own in words]
    # Numbers may count from 0 in one file, and from 1 in the other.
    is_numbered = all(map(str.isdecimal, stems))
    return names if is_numbered or len(set(stems)) < len(names) else stems


def _weak_labels(task: Prepare, dataset: Dataset) -> Indices:
    """The weak labels of the first file's rows, in the order of the true labels."""
    options: dict[str, Any] = {"keep": "*", "unknown": task.unknown}
    if _has_columns(task) and task.labels:
        options["ignore"] = task.labels
    if task.groups and _format(task) in TABLE_FORMATS:
        options["text"] = task.groups
    weak, _ = _read_own(task, task.weak_file or task.weak_labels, task.parts[:1], **options)
    labels, names = np.full(dataset.Y.shape, UNKNOWN), dataset.label_names
    given, wanted = weak.label_names, names
    if set(given).isdisjoint(wanted):
        given, wanted = _stems(given), _stems(wanted)
    if set(given) <= set(wanted):
        labels[: len(weak.Y)] = 0
        labels[: len(weak.Y), list(map(wanted.index, given))] = _coded(weak)
    elif len(given) == len(wanted) and set(given).isdisjoint(wanted):
        labels[: len(weak.Y)] = _coded(weak)
    else:
        cause = f"{listed(weak.label_names)} do not match the labels {listed(names)}"
        raise ValueError(f"{task.parts[0]}: the training labels {cause}")
    return labels


def run(task: Prepare) -> None:
    (dataset, sizes), extras = _load(task), dict[str, Any]()
    if task.groups:
        dataset, extras["groups"] = without_groups(dataset, task.groups, task.parts[0])
    elif not task.catalog_name:
        groups, notes = identifier_groups(dataset)
        dataset = replace(dataset, notes=(*dataset.notes, *notes))
        extras |= {} if groups is None else {"groups": groups}
    if task.weak_labels or task.weak_file:
        extras["training_labels"] = _weak_labels(task, dataset).astype(np.int8)
    elif dataset.unknown is not None:
        extras["training_labels"] = _coded(dataset).astype(np.int8)
        extras["unknown"] = dataset.unknown
    if not task.catalog_name:
        dataset = without_unused_features(dataset)
    for note in dataset.notes:
        _log.info("%s", note)
    with writing(task.data, "data") as writer:
        add_data(writer, dataset.X, dataset.Y, dataset.texts)
        for name, array in extras.items():
            writer.add(name, array, compress=True)
        writer.meta |= {
            "feature_names": list(dataset.feature_names),
            "label_names": list(dataset.label_names),
            "part_sizes": sizes,
            "groups_are_guessed": not task.groups,
            "cardinality": float(dataset.Y.sum() / len(dataset.Y)),
            "notes": list(dataset.notes),
            "checksums": {path.name: sha256(path) for path in task.inputs().values()},
        }
