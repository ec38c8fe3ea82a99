"""JSON and JSON Lines: an array of objects or of lists, or one on each line."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from limo._memory import require_memory
from limo.datasets.options import Options
from limo.datasets.readers.registry import unpacked_name
from limo.datasets.readers.selection import repeated
from limo.datasets.readers.table import Table, stored_column, stored_table
from limo.datasets.readers.text import Row, bad_line, read_text, shown
from limo.datasets.readers.typed import as_cell

_SPACE = re.compile(r"\s*")
_LAYOUT = "expected an array of objects or of lists, or one on each line"


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        raise ValueError(f"the key {shown(repeated([key for key, _ in pairs])[0])} stands twice")
    return fields


def _documents(path: Path, text: str) -> Iterator[tuple[int, Any]]:
    """Each top-level value, with the line where it starts."""
    decoder = json.JSONDecoder(object_pairs_hook=_object)
    line, start, end = 1, 0, 0
    while (space := _SPACE.match(text, end)) and space.end() < len(text):
        line += text.count("\n", start, space.end())
        start = space.end()
        try:
            value, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            cause = f"this is not valid JSON ({error.msg.removesuffix(' at')}"
            raise bad_line(path, error.lineno, f"{cause} at column {error.colno})") from None
        except ValueError as error:
            raise bad_line(path, line, f"in the JSON that starts here, {error}") from None
        yield line, value


def _is_rows(value: object) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(row, dict) for row in value)


def _rows(path: Path, text: str, notes: list[str]) -> list[tuple[int, Any]]:
    documents = list(_documents(path, text))
    is_lines = unpacked_name(path).suffix.lower() in (".jsonl", ".ndjson")
    if len(documents) > 1 or (is_lines and isinstance(documents[0][1], dict)):
        return documents
    whole = documents[0][1]
    if isinstance(whole, dict):
        arrays = [key for key, value in whole.items() if _is_rows(value)]
        if len(arrays) == 1:
            notes.append(f"the rows are those under the key {arrays[0]!r}")
            whole = whole[arrays[0]]
        elif all(isinstance(value, dict | list) for value in whole.values()):
            raise ValueError(f'{path}: {_LAYOUT}; from pandas, save it with orient="records"')
    if isinstance(whole, list):
        return [(Row(number), row) for number, row in enumerate(whole, 1)]
    return documents


def _fields(row: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in row.items():
        if isinstance(value, dict) and list(value) == ["choices"]:
            # Label Studio writes several tags so.
            yield prefix + as_cell(key), value["choices"]
        elif isinstance(value, dict):
            yield from _fields(value, f"{prefix}{as_cell(key)}.")
        else:
            yield prefix + as_cell(key), value


def _flat_row(path: Path, line: int, row: object) -> dict[str, Any]:
    if isinstance(row, list):
        return {"values": row}
    if not isinstance(row, dict):
        raise bad_line(path, line, f"{_LAYOUT}, not {shown(json.dumps(row))}")
    try:
        return _object(list(_fields(row)))
    except ValueError as error:
        raise bad_line(path, line, str(error)) from None


def read_table(path: Path, options: Options, notes: list[str]) -> Table:
    """One column for each key. The keys of a nested object become `outer.inner`."""
    try:
        numbered = _rows(path, read_text(path, options.encoding, notes), notes)
        rows = [_flat_row(path, line, row) for line, row in numbered]
    except RecursionError:
        raise ValueError(f"{path}: the JSON is nested too deeply") from None
    names = dict.fromkeys(name for row in rows for name in row)
    require_memory(32 * len(rows) * len(names), f"{path}: a table of its {len(names):,} keys")
    places = [(path, line) for line, _ in numbered]
    columns = [stored_column(name, [row.get(name) for row in rows], places) for name in names]
    # A null in place of a nested object is no column of its own.
    outer = {name.rpartition(".")[0] for name in names if "." in name}
    return stored_table(path, [c for c in columns if c.name not in outer or any(c.cells)])
