"""The other files that loading a data file reads. The Snakefile imports this: keep it light."""

import re
from pathlib import Path

from limo.datasets.options import Labels
from limo.datasets.readers.registry import format_by_suffix, without_gz

# Mulan gives one XML file to all the parts and encodings of a dataset.
_PART_SUFFIX = re.compile(r"[-_.](train|training|tra|test|tst|valid|val|sparse|dense)\d*$", re.I)


def _xml_beside(path: Path) -> Path | None:
    stem = without_gz(path).stem
    while True:
        for suffix in (".xml", ".XML", ".xml.gz"):
            if (candidate := path.with_name(stem + suffix)).is_file():
                return candidate
        stem, shortened = _PART_SUFFIX.subn("", stem)
        if not shortened:
            return None


def label_file(path: Path, labels: Labels) -> Path | None:
    """The Mulan XML file that names the labels of `path`, if one does."""
    if labels is None:
        return _xml_beside(path) if format_by_suffix(path) == "arff" else None
    if not isinstance(labels, str | Path):
        return None
    given = Path(labels)
    if isinstance(labels, str) and not labels.lower().endswith((".xml", ".xml.gz")):
        return None
    beside = path.parent / given
    return beside if not given.exists() and beside.exists() else given.expanduser()


def companion_files(path: str | Path, labels: Labels = None) -> list[Path]:
    """The files besides `path` that `load(path, labels)` reads."""
    xml = label_file(Path(path), labels)
    return [xml] if xml else []
