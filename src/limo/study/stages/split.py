"""Choose the test rows of each split, and make its training labels."""

import numpy as np

from limo._arrays import Bools, Indices, Matrix
from limo.datasets import splits
from limo.datasets.copies import count_copies, distinct_numbers, groups_for
from limo.datasets.dataset import UNKNOWN
from limo.datasets.splits import derive_seed
from limo.datasets.weakening import weakened
from limo.store.archive import Reader, writing
from limo.store.data import read_data
from limo.store.hashes import sha256
from limo.study.jobs.tasks import MakeSplits


def _random_splits(task: MakeSplits, data: Reader, X: Matrix) -> Bools:
    n_rows = data.meta["shape"][0]
    n_folds, share = (
        (2, task.test_share) if task.kind == "holdout" else (task.count // task.repeats, None)
    )
    groups = groups_for(
        X, data.get("groups"), n_folds, of_copies=task.group_duplicates, test_share=share
    )
    key = task.seed, task.dataset, "splits"
    if task.kind == "holdout":
        return splits.holdout(n_rows, task.count, task.test_share, derive_seed(*key), groups)

    def draw(repeat: int, attempt: int) -> Bools:
        # The first repeat has no number, so that more repeats leave it as it was.
        seed = derive_seed(*key, *filter(None, [repeat, attempt and f"attempt {attempt}"]))
        if task.kind == "kfold":
            return splits.kfold(n_rows, n_folds, seed, groups, vary=attempt > 0)
        return splits.stratified_kfold(data["Y"], n_folds, seed, groups)

    return splits.different_repeats(draw, task.repeats)


def _labels_of_files(task: MakeSplits, data: Reader) -> list[Indices] | None:
    """The weak labels that someone else's splits come with."""
    if task.weak_in_files is None:
        return None
    from limo.study.outside.split_files import read_training_labels

    if len(task.split_files) < 2:
        raise ValueError(f"{task.dataset}: `from_splits` needs a folder as `splits: {{path: ...}}`")
    names = data.meta["label_names"]
    return read_training_labels(task.split_files, data["Y"], names, task.weak_in_files)


def _given_splits(task: MakeSplits, data: Reader, weak: list[Indices] | None) -> Bools | None:
    n_rows = data.meta["shape"][0]
    if task.split_table:
        from limo.store.split_table import read_split_table

        return read_split_table(task.split_table, task.dataset, (task.count, n_rows))
    if task.split_files:
        from limo.study.outside.split_files import read_split_files

        unknown = data.get("unknown")
        Y = data["Y"] if unknown is None else np.where(unknown, UNKNOWN, data["Y"])
        return read_split_files(task.split_files, Y, data.meta["label_names"], weak)
    if task.authors_file:
        return splits.authors_splits(task.authors_file, n_rows, task.count, task.test_share)
    return np.arange(n_rows)[None] >= data.meta["part_sizes"][0] if task.kind == "given" else None


def _check_test_rows(task: MakeSplits, data: Reader, tests: Bools) -> None:
    unknown = data.get("unknown")
    groups = None if data.meta.get("groups_are_guessed") else data.get("groups")
    if unknown is not None and any(unknown[test].all() for test in tests):
        raise ValueError(f"{task.dataset}: the test rows of a split have no known label")
    if groups is not None and any(np.isin(groups[test], groups[~test]).any() for test in tests):
        raise ValueError(f"{task.dataset}: its given splits put one of the `groups` on both sides")


def _training_labels(
    task: MakeSplits, data: Reader, tests: Bools, weak: list[Indices] | None
) -> list[Indices]:
    """Those of each split, unless they are the true ones."""
    own = data.get("training_labels")
    if own is None and not (weak or task.weakenings or task.clean_share):
        return []
    labels, made = weak or [data["Y"].astype(np.int8) if own is None else own] * len(tests), []
    for number, test in enumerate(tests):
        seed = derive_seed(task.seed, task.dataset, number, "training labels")
        made.append(weakened(labels[number][~test], task.weakenings, seed))
        if (made[-1] >= 0).any(axis=1).sum() < 2:
            raise ValueError(
                f"{task.dataset}: split {number} has under two rows with a known training label"
            )
    return made


def _clean_rows(task: MakeSplits, number: int, labels: Indices) -> Bools:
    """Among the rows with a known label, as a method may have no scores of the others."""
    is_labelled = labels.max(axis=1) >= 0
    seed = derive_seed(task.seed, task.dataset, number, "clean rows")
    order = np.random.default_rng(seed).permutation(len(labels))
    count = round((task.clean_share or 0) * int(is_labelled.sum()))
    if count < 2:
        raise ValueError(f"{task.dataset}: `clean_share` leaves under two rows of split {number}")
    return np.isin(np.arange(len(labels)), order[is_labelled[order]][:count])


def run(task: MakeSplits) -> None:
    data, X = Reader(task.data, "data"), read_data(task.data)[0]
    weak = _labels_of_files(task, data)
    tests = _given_splits(task, data, weak)
    tests = _random_splits(task, data, X) if tests is None else tests
    _check_test_rows(task, data, tests)
    numbers, source = distinct_numbers(X), task.authors_file
    shares = [np.isin(numbers[test], numbers[~test]).mean() for test in tests]
    with writing(task.splits, "splits") as writer:
        writer.add("test", tests)
        for number, labels in enumerate(_training_labels(task, data, tests, weak)):
            writer.add(f"training_labels_{number}", labels, compress=True)
            if task.clean_share:
                writer.add(f"clean_rows_{number}", _clean_rows(task, number, labels))
        writer.meta |= {
            "kind": task.kind,
            "checksums": {source.name: sha256(source)} if source else {},
            "copies": count_copies(numbers),
            "test_copies": float(np.mean(shares)),
        }
