"""Which columns of a table are its labels, and how the columns of several files line up."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from xml.parsers import expat

from limo._names import unknown_name
from limo.datasets.companions import label_file
from limo.datasets.options import NO_LABELS, Labels, Options
from limo.datasets.readers import limits
from limo.datasets.readers.text import bad_line, listed, read_text, shown


def folded(name: str) -> str:
    """A name without the differences that typing it again brings: case, spacing, Unicode form."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def repeated(names: Sequence[str]) -> list[str]:
    """The names that occur more than once."""
    return [name for name, count in Counter(names).items() if count > 1]


class IfPresent(tuple[str, ...]):
    """Names or globs that need not match a column."""


def as_patterns(given: Labels) -> list[str]:
    """An option's names and globs as a list."""
    return [str(given)] if isinstance(given, str | Path) else list(map(str, given or ()))


def matches(name: str, given: Labels) -> bool:
    """Whether one of an option's names and globs means `name`, whatever the case."""
    name, patterns = folded(name), map(folded, as_patterns(given))
    return any(name == pattern or fnmatchcase(name, pattern) for pattern in patterns)


def plain_spelling(value: str) -> str:
    """`folded`, and without a final full stop or a whole number's ".0"."""
    return re.sub(r"^(-?\d+)[.,]0$|(?<=\w)\.$", r"\1", folded(value))


def usual_spellings(kind: str, counts: Counter[str], notes: list[str]) -> dict[str, str]:
    """For each value its commonest spelling: "Rock" and "rock" are one, and so are 1 and 1.0."""
    usual: dict[str, str] = {}
    spellings = {
        value: usual.setdefault(plain_spelling(value), str(value))
        for value in sorted(counts, key=lambda value: (-counts[value], value))
    }
    if merged := [f"{value} as {same}" for value, same in spellings.items() if value != same]:
        notes.append(f"{kind} with several spellings are read as one: {listed(merged)}")
    return spellings


class ColumnFinder:
    """Finds columns by name: exactly if it can, else whatever the case and spacing."""

    def __init__(self, path: Path, names: Sequence[str], aliases: Mapping[str, int] | None = None):
        self.path, self.names = path, names
        self._exact = {**(aliases or {}), **{name: at for at, name in enumerate(names)}}
        self._loose: dict[str, list[int]] = {}
        for at, name in enumerate(names):
            self._loose.setdefault(folded(name), []).append(at)

    def find(self, name: str) -> int | None:
        """The position of the one column that `name` means, if there is one."""
        loose = self._loose.get(folded(name), [])
        return self._exact.get(name, loose[0] if len(loose) == 1 else None)

    def _matching(self, pattern: str) -> list[int]:
        if (at := self.find(pattern)) is not None:
            return [at]
        names = list(enumerate(self.names))
        exact = [at for at, name in names if fnmatchcase(name, pattern)]
        return exact or [at for at, name in names if fnmatchcase(folded(name), folded(pattern))]

    def select(self, patterns: str | Sequence[str] | None, option: str) -> list[int]:
        """The columns that names and globs mean, in the order given. Each must match."""
        chosen: list[int] = []
        for pattern in as_patterns(patterns):
            if not (found := self._matching(pattern)) and not isinstance(patterns, IfPresent):
                raise self.missing(pattern, f"`{option}`")
            chosen += found
        return list(dict.fromkeys(chosen))

    def missing(self, name: str, source: str) -> ValueError:
        """The error for a column that `source` names and the file lacks."""
        cause = unknown_name("column", name, self.names)
        return ValueError(f"{self.path}: {source} names an {cause}")


def read_label_names(path: Path, notes: list[str]) -> list[str]:
    """The names in a Mulan XML file, those nested in a hierarchy included."""
    text = read_text(path, None, notes, limits.MAX_XML_BYTES)
    skipped = text[: len(text) - len(text.lstrip())].count("\n")
    parser = expat.ParserCreate()
    names = []

    def start_element(tag: str, attributes: dict[str, str]) -> None:
        if tag.rpartition(":")[2].lower() == "label":
            name = {key.lower(): value for key, value in attributes.items()}.get("name")
            if not name:
                raise bad_line(path, skipped + parser.CurrentLineNumber, "a label has no name")
            names.append(name)

    def refuse_entity(*_declaration: object) -> None:
        raise bad_line(path, skipped + parser.CurrentLineNumber, "XML entities are not read")

    parser.StartElementHandler, parser.EntityDeclHandler = start_element, refuse_entity
    try:
        parser.Parse(text.lstrip(), True)
    except expat.ExpatError as error:
        cause = f"bad XML: {expat.ErrorString(error.code)}"
        raise bad_line(path, skipped + error.lineno, cause) from None
    if not names:
        raise ValueError(f'{path}: no <label name="..."> element, so it is no Mulan label file')
    if twice := repeated(names):
        raise ValueError(f"{path}: the label {shown(twice[0])} is named twice")
    return names


def label_columns(finder: ColumnFinder, labels: Labels, notes: list[str]) -> list[int] | None:
    """The label columns, or None if neither `labels` nor an XML file beside the data gives them."""
    if labels is NO_LABELS:
        return []
    if xml := label_file(finder.path, labels):
        columns = set()
        for name in read_label_names(xml, notes):
            if (at := finder.find(name)) is None:
                raise finder.missing(name, str(xml))
            columns.add(at)
        if labels is None:
            notes.append(f"the labels are those named in {xml.name}")
        return sorted(columns)
    if labels is None or isinstance(labels, Path):
        return None
    if not (chosen := finder.select(labels, "labels")):
        raise ValueError(f"{finder.path}: `labels` is empty")
    return chosen


def column_roles(
    finder: ColumnFinder, named: list[int], options: Options, left_out: Iterable[int] = ()
) -> tuple[list[int], list[int], list[int]]:
    """The label, text and feature columns that `ignore` leaves. None `left_out` is a feature."""
    path, ignored = finder.path, set(finder.select(options.ignore, "ignore"))
    labels = [at for at in named if at not in ignored]
    if named and not labels:
        raise ValueError(f"{path}: `ignore` leaves no label")
    texts = [at for at in finder.select(options.text, "text") if at not in ignored]
    if both := [finder.names[at] for at in texts if at in labels]:
        raise ValueError(f"{path}: {listed(both)} cannot be both in `text` and in `labels`")
    features = sorted(set(range(len(finder.names))) - {*labels, *texts, *ignored, *left_out})
    if not features and not texts:
        raise ValueError(f"{path}: no feature is left, as every column is a label or ignored")
    return labels, texts, features


def column_order(first: Path, wanted: Sequence[str], path: Path, names: Sequence[str]) -> list[int]:
    """Where each of the columns of `first` stands in `path`, which must have the same ones."""
    finder = ColumnFinder(path, names)
    found = [finder.find(name) for name in wanted]
    order = [at for at in found if at is not None]
    lacking = [name for name, at in zip(wanted, found, strict=True) if at is None]
    extra = [names[at] for at in sorted(set(range(len(names))) - set(order))]
    if lacking or extra or len(order) != len(names):
        causes = [f"lacks {listed(lacking)}"] * bool(lacking)
        causes += [f"also has {listed(extra)}"] * bool(extra)
        cause = " and ".join(causes) or "has fewer"
        raise ValueError(f"{path}: its columns differ from those of {first}: it {cause}")
    return order
