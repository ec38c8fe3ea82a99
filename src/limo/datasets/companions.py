"""The other files that loading a data file reads. The Snakefile imports this: keep it light."""

import re
from pathlib import Path

from limo.datasets.options import Labels
from limo.datasets.readers.registry import (
    MATRIX_FORMATS,
    TABLE_FORMATS,
    format_by_suffix,
    unpacked_name,
)

# Mulan gives one XML file to all the parts and encodings of a dataset.
_PART_SUFFIX = re.compile(
    r"[-_.](train|training|tra|test|testing|tst|valid|validation|val|dev|sparse|dense|fold|split)"
    r"([-_.]?\d+)?$|[-_.]\d+[-_.]\d+(tra|tst)$",
    re.I,
)


def _xml_beside(path: Path) -> Path | None:
    stem = unpacked_name(path).stem
    while True:
        for suffix in (".xml", ".XML", ".xml.gz"):
            if (candidate := path.with_name(stem + suffix)).is_file():
                return candidate
        stem, shortened = _PART_SUFFIX.subn("", stem)
        if not shortened:
            return None


def holds_labels(path: Path) -> bool:
    """Whether a label file holds the labels themselves. A Mulan XML file only names them."""
    return format_by_suffix(path) in (*TABLE_FORMATS, *MATRIX_FORMATS)


def label_file(path: Path, labels: Labels) -> Path | None:
    """The file that holds the labels of `path`, or the Mulan XML file that names them."""
    if labels is None:
        return _xml_beside(path) if format_by_suffix(path) == "arff" else None
    if not isinstance(labels, str | Path):
        return None
    given = Path(labels)
    is_file = isinstance(labels, Path) or labels.lower().endswith((".xml", ".xml.gz"))
    if not is_file and not holds_labels(given):
        return None
    beside = path.parent / given
    found = beside if not given.exists() and beside.exists() else given.expanduser()
    # A column, too, may have a name such as "is.json".
    return found if is_file or found.is_file() else None
