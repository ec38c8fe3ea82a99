"""The files that a dataset is read from: the user's own, or those to download."""

from dataclasses import dataclass, replace
from pathlib import Path

from limo.datasets.catalog import CATALOG, river_yeast_path
from limo.datasets.companions import label_file
from limo.datasets.options import Labels
from limo.datasets.readers.registry import format_by_suffix, holds_split
from limo.study.config import DatasetEntry, Splits
from limo.study.paths import Paths, check_no_braces, filled, local_path, slug
from limo.training.builtin import RIVER_YEAST

_AUTHORS_REPEATS, _AUTHORS_TEST_SHARE = 10, 0.3


@dataclass(frozen=True)
class Source:
    """A dataset's files, how to read them and how to split them."""

    parts: list[Path]
    label_files: list[Path]
    #: The names of the labels, if no file gives them.
    labels: str | list[str] | None
    split_kind: str
    n_splits: int
    authors_file: Path | None = None
    #: Someone else's splits.
    split_files: tuple[Path, ...] = ()
    #: The file of the weak training labels, if they have one of their own.
    weak_file: Path | None = None

    @property
    def files(self) -> list[Path]:
        return [file for file in (*self.parts, *self.label_files, self.authors_file) if file]


def _label_files(entry: DatasetEntry, data: Path, folder: Path) -> list[Path]:
    labels: Labels = entry.labels
    if isinstance(labels, str):
        beside_config = local_path(labels, folder)
        is_xml = labels.lower().endswith((".xml", ".xml.gz"))
        is_data = format_by_suffix(beside_config) or beside_config.suffix == ".npy"
        if is_xml or (is_data and beside_config.is_file()):
            labels = beside_config
    found = label_file(data, labels)
    if found is None:
        if entry.test_labels:
            raise ValueError("`test_labels` goes with `labels` that are a file of their own")
        return []
    if entry.test_labels:
        return [found, local_path(entry.test_labels, folder)]
    if entry.test_path and not found.name.lower().endswith((".xml", ".xml.gz")):
        raise ValueError(f"{found} has the training labels; give `test_labels` too")
    return [found]


def _count(splits: Splits, kind: str) -> int:
    return {"holdout": splits.n_repeats, "given": 1}.get(kind, splits.n_repeats * splits.folds)


def _own_source(entry: DatasetEntry, folder: Path) -> Source:
    given = [river_yeast_path() if entry.path == RIVER_YEAST else entry.path, entry.test_path]
    parts = [local_path(path, folder) for path in given if path]
    label_files = _label_files(entry, parts[0], folder)
    for path in (*parts, *label_files):
        check_no_braces(path)
        if not path.is_file():
            raise ValueError(f"the file {path} does not exist")
    if len(parts) == 2 and parts[0].samefile(parts[1]):
        raise ValueError(
            "`test_path` is the same file as `path`, so it would test on the training rows. "
            "For a file that holds both parts, give `path` alone"
        )
    labels, kind = None if label_files else entry.labels, entry.splits.kind
    if len(parts) == 1 and (kind == "given" or not entry.chooses_splits):
        has_test_part = not label_files and holds_split(parts[0], labels, entry.options)
        if has_test_part:
            kind = "given"
        if kind == "given" and not has_test_part and not entry.splits.path:
            raise ValueError("it has no test file for `kind: given`")
    weak = entry.training_labels.labels
    weak_file = (
        local_path(weak, folder) if isinstance(weak, str) and format_by_suffix(Path(weak)) else None
    )
    if weak_file and not weak_file.is_file():
        raise ValueError(f"training_labels: the file {weak_file} does not exist")
    return Source(parts, label_files, labels, kind, _count(entry.splits, kind), weak_file=weak_file)


def _catalog_source(entry: DatasetEntry, paths: Paths) -> Source:
    known, splits, kind, authors_file = CATALOG[entry.name], entry.splits, entry.splits.kind, None
    count = _count(splits, kind)
    files = [
        paths.raw(entry.name, name) for name in known.files(kind == "given" and not splits.path)
    ]
    as_published = count <= _AUTHORS_REPEATS and splits.test_share == _AUTHORS_TEST_SHARE
    if kind == "holdout" and splits.authors and known.authors_splits and as_published:
        kind, authors_file = "authors", paths.raw(entry.name, known.authors_splits)
    return Source(files, [], None, kind, count, authors_file)


def find_source(entry: DatasetEntry, folder: Path, paths: Paths) -> Source:
    """The files of `entry`, whose config is in `folder`."""
    try:
        source = _own_source(entry, folder) if entry.path else _catalog_source(entry, paths)
    except ValueError as error:
        raise ValueError(f"datasets: {entry.name!r}: {error}") from None
    if not entry.splits.path:
        return source
    from limo.study.outside.split_files import find_split_files

    dataset = slug(entry.name)
    files, count = find_split_files(filled(entry.splits.path, folder, dataset), dataset)
    return replace(source, split_kind="file", n_splits=count, authors_file=None, split_files=files)
