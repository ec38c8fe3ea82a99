"""One ARFF file as declarations and a matrix of codes.

liac-arff splits the rows and the lists of categories into values. It is shown every attribute as
a string, because it would truncate INTEGER values and pass over some bad numbers. It is not shown
the declarations: it skips a misspelt one, and never returns from a long list with no last brace.
"""

import csv
import math
import re
from array import array
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

import arff
import numpy as np
from scipy import sparse

from limo._arrays import Floats, Matrix
from limo.datasets.readers.selection import repeated
from limo.datasets.readers.text import Encoding, Places, bad_line, listed, read_text, shown
from limo.datasets.readers.typed import NumberCells

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_BEFORE_COMMENT = re.compile(rf"(?:{_QUOTED}|\\.|[^%])*+")
_KEYWORD = re.compile(r"@(relation|attribute|data)\b\s*(.*)", re.I)
_DECLARATION = re.compile(rf"({_QUOTED}|[^\s{{'\"][^\s{{]*+)\s*(.+)")
_WORD = re.compile(rf"(?:{_QUOTED}|\S)++")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}


@dataclass(frozen=True)
class Attribute:
    """One declared column."""

    name: str
    #: The name with its escapes left in, as some Mulan XML files have it.
    written: str
    #: "numeric", "nominal", "string", or another kind that is no feature, such as "date".
    kind: str
    categories: tuple[str, ...]
    line: int
    is_identifier: bool = False


@dataclass(frozen=True)
class ArffFile:
    """A parsed file. An omitted sparse value has code 0: zero, or the first declared category."""

    path: Path
    relation: str
    attributes: list[Attribute]
    #: CSC, rows × attributes: a number, a category's position, or NaN for "?".
    codes: Matrix
    places: Places
    is_sparse: bool
    #: The values of each string attribute, by name. A missing or omitted one is empty.
    strings: dict[str, list[str]]

    @property
    def names(self) -> list[str]:
        return [attribute.name for attribute in self.attributes]

    def column(self, at: int) -> Floats:
        """The codes of one attribute."""
        return self.codes[:, [at]].toarray().ravel()

    def cells(self, at: int) -> list[str]:
        """The values of one attribute as texts. A missing one is empty."""
        attribute = self.attributes[at]
        if attribute.kind == "numeric":
            return list(NumberCells(self.column(at)))
        if attribute.kind == "nominal":
            return ["" if np.isnan(c) else attribute.categories[int(c)] for c in self.column(at)]
        return self.strings.get(attribute.name, [""] * len(self.places))


def _count_values(listing: str) -> int:
    return re.sub(_QUOTED, "", listing).count(",") + 1


def _with_commas(row: str) -> str:
    # Weka also takes tabs and spaces between values.
    return ",".join(_WORD.findall(row)) if _count_values(row) == 1 else row


def _split_rows(rows: list[str], width: int, return_type: int) -> Iterator[Any]:
    declarations = (f"@attribute a{at} string" for at in range(width))
    lines = chain(["@relation rows"], declarations, ["@data"], rows)
    yield from arff.load(lines, return_type=return_type)["data"]


def _categories(path: Path, line: int, listing: str) -> tuple[str, ...]:
    row = _with_commas(listing.strip().rstrip(", \t"))
    if "," in row and not re.search("['\"]", row):
        # liac-arff wants quotes round a value with spaces.
        row = ",".join(f"'{value.strip()}'" for value in row.split(","))
    try:
        (found,) = _split_rows([row], _count_values(row), arff.DENSE_GEN)
    except (arff.ArffException, ValueError, csv.Error):
        cause = f"cannot read the list of values {shown(listing)}; quote a value that has spaces"
        raise bad_line(path, line, cause) from None
    found = ["?" if value is None else value for value in found]
    if twice := repeated(found):
        raise bad_line(path, line, f"the value {shown(twice[0])} is declared twice")
    return tuple(found)


def _attribute(path: Path, line: int, declaration: str) -> Attribute:
    if not (match := _DECLARATION.fullmatch(declaration)):
        raise bad_line(path, line, f"expected a name and a type, not {shown(declaration)}")
    name = written = match[1]
    if name[0] in "'\"":
        written = name[1:-1]
        name = re.sub(r"""\\([\\'"%nrt])""", lambda m: _ESCAPES.get(m[1], m[1]), written)
    declared = match[2]
    if declared.startswith("{") and declared.endswith("}"):
        return Attribute(name, written, "nominal", _categories(path, line, declared[1:-1]), line)
    if re.fullmatch(r"(numeric|real|integer)(\s*[\[(].*[\])])?", declared, re.I):
        return Attribute(name, written, "numeric", (), line)
    if re.fullmatch(r"string|date(\s.*)?", declared, re.I):
        return Attribute(name, written, declared.split()[0].lower(), (), line)
    cause = f"{shown(declared)} is not numeric, real, integer, string, date or a {{list}}"
    raise bad_line(path, line, f"the type of {shown(name)} is unknown: {cause}")


def _statements(text: str) -> Iterator[tuple[int, str]]:
    for line, content in enumerate(text.split("\n"), 1):
        if "%" in content and (match := _BEFORE_COMMENT.match(content)):
            content = match[0]
        if content := content.strip():
            yield line, content


def _header(path: Path, statements: Iterator[tuple[int, str]]) -> tuple[str, list[Attribute]]:
    relation, attributes = None, dict[str, Attribute]()
    for line, content in statements:
        match = _KEYWORD.fullmatch(content)
        if not match:
            if relation is None and not attributes and not content.startswith("@"):
                continue  # A title above the header.
            cause = f"expected @relation, @attribute or @data, not {shown(content)}"
            raise bad_line(path, line, cause)
        keyword, rest = match[1].lower(), match[2]
        if keyword == "relation":
            relation = rest
        elif keyword == "attribute":
            new = _attribute(path, line, rest)
            if (old := attributes.setdefault(new.name, new)) is not new:
                raise bad_line(path, line, f"{shown(new.name)} was declared at line {old.line}")
        elif rest or not attributes:
            raise bad_line(path, line, "@data must follow the attributes, on a line of its own")
        else:
            return relation or "", list(attributes.values())
    raise ValueError(f"{path}: no @data line; the file is cut short, or is not ARFF")


def _number(text: str) -> float:
    number = float(text)
    if math.isinf(number) or "_" in text:
        raise ValueError(text)
    return number


def _converter(attribute: Attribute) -> Callable[[str], float]:
    if attribute.kind == "nominal":
        return {category: at for at, category in enumerate(attribute.categories)}.__getitem__
    return _number if attribute.kind == "numeric" else lambda _text: 0.0


def _without_last_comma(row: str, width: int) -> str:
    bare = row.rstrip(", \t")
    if row[0] == "{":
        return bare[:-1].rstrip(", \t") + "}" if bare.endswith("}") else row
    # In a row that would be too short without it, the comma stands before a missing value.
    return bare if bare != row and _count_values(_with_commas(bare)) >= width else row


def _misfit(row: str, width: int) -> str:
    if row[0] == "{":
        return f"the row has an index past {width - 1}, for {width} attributes"
    count = _count_values(_with_commas(row))
    return f"the row has {count} value{'' if count == 1 else 's'}, but {width} attributes"


def _cells(path: Path, rows: list[tuple[int, str]], width: int) -> Iterator[Any]:
    """Each row's (column, text) pairs."""
    rows = [(line, _without_last_comma(row, width)) for line, row in rows]
    sparse_rows = _split_rows([row for _, row in rows if row[0] == "{"], width, arff.LOD_GEN)
    dense = [_with_commas(row) for _, row in rows if row[0] != "{"]
    dense_rows = _split_rows(dense, width, arff.DENSE_GEN)
    for line, row in rows:
        try:
            values = next(sparse_rows if row[0] == "{" else dense_rows)
        except arff.BadDataFormat:
            raise bad_line(path, line, _misfit(row, width)) from None
        except (arff.ArffException, ValueError, csv.Error):
            cause = "check its quotes, commas and braces (row weights are not read)"
            raise bad_line(path, line, f"cannot read {shown(row)}: {cause}") from None
        if isinstance(values, list):
            yield enumerate(values)
            continue
        if _count_values(row) > max(len(values), 1):
            raise bad_line(path, line, "the sparse row gives an index twice")
        yield values.items()


def _bad_value(attribute: Attribute, text: str) -> str:
    expected = f"one of {listed(attribute.categories)}" if attribute.categories else ""
    return f"{shown(attribute.name)} is {shown(text)}, not {expected or 'a finite number'}"


def parse_arff(path: Path, encoding: Encoding, notes: list[str]) -> ArffFile:
    """Read a dense or sparse ARFF file."""
    if not hasattr(arff, "LOD_GEN"):
        raise ValueError(
            f"{path}: reading it needs liac-arff, but an unrelated package named `arff` hides it; "
            "run: pip uninstall arff && pip install --force-reinstall liac-arff"
        )
    statements = _statements(read_text(path, encoding, notes))
    relation, attributes = _header(path, statements)
    rows = [(line, row) for line, row in statements if row.strip(", \t")]
    if not rows:
        raise ValueError(f"{path}: no rows after @data")
    converters = [_converter(attribute) for attribute in attributes]
    codes, columns, starts = array("d"), array("i"), [0]
    strings = {at: [""] * len(rows) for at, a in enumerate(attributes) if a.kind == "string"}
    for row, cells in enumerate(_cells(path, rows, len(attributes))):
        line = rows[row][0]
        for column, text in cells:
            if column in strings:
                strings[column][row] = text or ""
            try:
                code = math.nan if text is None else converters[column](text)
            except (KeyError, ValueError):
                raise bad_line(path, line, _bad_value(attributes[column], text)) from None
            if code:
                codes.append(code)
                columns.append(column)
        starts.append(len(codes))
    matrix = sparse.csr_array(
        (np.array(codes), np.array(columns), starts), shape=(len(rows), len(attributes))
    )
    is_sparse = any(content[0] == "{" for _, content in rows)
    places = [(path, line) for line, _ in rows]
    texts = {attributes[at].name: strings[at] for at in strings}
    return ArffFile(path, relation, attributes, matrix.tocsc(), places, is_sparse, texts)
