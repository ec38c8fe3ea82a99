"""The files that a dataset is read from: the user's own, or those to download."""

from dataclasses import dataclass, replace
from pathlib import Path

from limo.datasets.catalog import CATALOG, river_yeast_path
from limo.datasets.companions import label_file
from limo.study.builtin import RIVER_YEAST
from limo.study.config import DatasetEntry
from limo.study.paths import Paths, check_no_braces, filled, local_path, slug

_AUTHORS_REPEATS, _AUTHORS_TEST_SHARE = 10, 0.3


@dataclass(frozen=True)
class Source:
    """A dataset's files, how to read them and how to split them."""

    parts: list[Path]
    label_file: Path | None
    #: The names of the labels, if no file gives them.
    labels: str | list[str] | None
    split_kind: str
    n_splits: int
    authors_file: Path | None = None
    #: Someone else's splits.
    split_files: tuple[Path, ...] = ()

    @property
    def files(self) -> list[Path]:
        return [file for file in (*self.parts, self.label_file, self.authors_file) if file]


def _own_source(entry: DatasetEntry, folder: Path, n_splits: int) -> Source:
    given = [river_yeast_path() if entry.path == RIVER_YEAST else entry.path, entry.test_path]
    parts = [local_path(path, folder) for path in given if path]
    if isinstance(entry.labels, str) and entry.labels.lower().endswith((".xml", ".xml.gz")):
        xml = label_file(parts[0], local_path(entry.labels, folder))
    else:
        xml = label_file(parts[0], entry.labels)
    source = Source(parts, xml, None if xml else entry.labels, entry.splits.kind, n_splits)
    for path in source.files:
        check_no_braces(path)
        if not path.is_file():
            raise ValueError(f"datasets: {entry.name!r}: the file {path} does not exist")
    return source


def _source(entry: DatasetEntry, folder: Path, paths: Paths) -> Source:
    splits, kind = entry.splits, entry.splits.kind
    count = {"holdout": splits.repeats, "given": 1}.get(kind, splits.folds)
    if entry.path:
        return _own_source(entry, folder, count)
    known, authors_file = CATALOG[entry.name], None
    names = known.train_test if kind == "given" and known.train_test else known.parts
    as_published = count <= _AUTHORS_REPEATS and splits.test_share == _AUTHORS_TEST_SHARE
    if kind == "holdout" and splits.authors and known.authors_splits and as_published:
        kind, authors_file = "authors", paths.raw(entry.name, known.authors_splits)
    parts = [paths.raw(entry.name, name) for name in names]
    return Source(parts, paths.raw(entry.name, known.labels), None, kind, count, authors_file)


def find_source(entry: DatasetEntry, folder: Path, paths: Paths) -> Source:
    """The files of `entry`, whose config is in `folder`."""
    source = _source(entry, folder, paths)
    if not entry.splits.path:
        return source
    from limo.study.split_files import find_split_files

    dataset = slug(entry.name)
    files, count = find_split_files(filled(entry.splits.path, folder, dataset), dataset)
    return replace(source, split_kind="file", n_splits=count, authors_file=None, split_files=files)
