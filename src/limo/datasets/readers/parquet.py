"""Parquet, through pyarrow."""

import json
from dataclasses import replace
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from limo._memory import require_memory
from limo.datasets.options import Options
from limo.datasets.readers import limits
from limo.datasets.readers.cells import Column
from limo.datasets.readers.compression import read_bytes, reading
from limo.datasets.readers.table import Table, stored_column, stored_table
from limo.datasets.readers.text import Places, Row
from limo.datasets.readers.typed import NumberCells, as_cell

# A number is held by Arrow, by NumPy and in X. Each row also has its place, for messages.
_MEMORY_PER_BYTE = 4
_MEMORY_PER_ROW = 150


def _text_bytes(array: Any) -> int:
    """The size of the texts in an array, once each repeat is written out."""
    if pa.types.is_dictionary(array.type):
        return pc.sum(pc.binary_length(array.dictionary).take(array.indices)).as_py() or 0
    if pa.types.is_struct(array.type):
        return sum(map(_text_bytes, array.flatten()))
    return _text_bytes(array.values) if pa.types.is_nested(array.type) else array.nbytes


def _check_unpacked_size(path: Path, raw: bytes, metadata: Any) -> None:
    leaves = [metadata.schema.column(at) for at in range(metadata.num_columns)]
    size = 0
    for group in map(metadata.row_group, range(metadata.num_row_groups)):
        for at, leaf in enumerate(leaves):
            chunk = group.column(at)
            size += max(chunk.total_uncompressed_size, chunk.num_values * max(8, leaf.length))
    limits.check_arrays(path, size)
    memory = _MEMORY_PER_BYTE * size + _MEMORY_PER_ROW * metadata.num_rows
    require_memory(memory, f"{path}: reading it")
    # A text that is stored once may stand in every row, which the sizes above do not show.
    if texts := [leaf.path for leaf in leaves if leaf.physical_type == "BYTE_ARRAY"]:
        packed = pq.ParquetFile(pa.BufferReader(raw), read_dictionary=texts)
        columns = packed.read(texts, use_threads=False).columns
        size = sum(_text_bytes(chunk) for column in columns for chunk in column.chunks)
        limits.check_size(path, size, limits.MAX_TEXT_BYTES, _MEMORY_PER_BYTE)
        require_memory(memory + _MEMORY_PER_BYTE * size, f"{path}: reading it")


def _numbers(array: Any) -> NumberCells | None:
    """A column of numbers, or of equally long lists of numbers, without a loop in Python."""
    shape: tuple[int, ...] = (len(array),)
    kinds = (pa.ListType, pa.LargeListType, pa.FixedSizeListType)
    if isinstance(array.type, kinds) and not array.null_count:
        lengths = pc.list_value_length(array).unique().to_pylist()
        if len(lengths) == 1:
            array, shape = pc.list_flatten(array), (len(array), lengths[0])
    if pa.types.is_integer(array.type) or pa.types.is_floating(array.type):
        return NumberCells(array.to_numpy().reshape(shape))
    return None


def _class_names(stored: Any) -> dict[str, list[str]]:
    """The names that Hugging Face's metadata gives to the numbers in each column."""
    metadata = json.loads((stored.schema.metadata or {}).get(b"huggingface", "{}"))
    found = {}
    for column, feature in metadata.get("info", {}).get("features", {}).items():
        feature = feature[0] if isinstance(feature, list) else feature.get("feature", feature)
        if isinstance(feature, dict) and isinstance(feature.get("names"), list):
            found[column] = feature["names"]
    return found


def _named_values(values: list[Any], names: list[str]) -> list[Any]:
    # A number with no name, such as -1, stands for a missing value.
    name_of = dict(enumerate(names)).get
    if not any(isinstance(value, list) for value in values):
        return list(map(name_of, values))
    if all(row and len(row) == len(names) and set(row) <= {0, 1} for row in values):
        return [list(compress(names, row)) for row in values]
    return [row and list(map(name_of, row)) for row in values]


def _column(name: str, array: Any, places: Places, class_names: list[str] | None) -> Column:
    if class_names:
        column = stored_column(name, _named_values(array.to_pylist(), class_names), places)
        return replace(column, is_categorical=True)
    if (numbers := _numbers(array)) is not None:
        return Column(name, numbers, places, is_stored=True)
    column = stored_column(name, array.to_pylist(), places)
    return replace(column, is_categorical=pa.types.is_dictionary(array.type))


def _as_table(path: Path, stored: Any) -> Table:
    index = (stored.schema.pandas_metadata or {}).get("index_columns", [])
    class_names = _class_names(stored)
    while any(pa.types.is_struct(field.type) for field in stored.schema):
        stored = stored.flatten()
    places = [(path, Row(number)) for number in range(1, stored.num_rows + 1)]
    columns = [
        _column(as_cell(name), array, places, class_names.get(name))
        for name, array in zip(stored.column_names, stored.columns, strict=True)
    ]
    index_names = [as_cell(level) for level in index if isinstance(level, str)]
    # pandas stores an evenly spaced index as its bounds alone.
    for level in (level for level in index if isinstance(level, dict)):
        numbers = range(level["start"], level["stop"], level["step"])
        name = as_cell(level["name"])
        is_default = not name and numbers == range(len(places))
        if len(numbers) == len(places) and not is_default and name not in stored.column_names:
            columns.append(Column(name, NumberCells(np.array(numbers)), places, is_stored=True))
            index_names.append(name)
    return stored_table(path, columns, index_names)


def read_table(path: Path, options: Options, notes: list[str]) -> Table:
    """The columns of one file. The fields of a struct become `outer.inner`."""
    raw = read_bytes(path, limits.MAX_ARRAY_BYTES)
    with reading(path, "Parquet"):
        file = pq.ParquetFile(pa.BufferReader(raw))
        _check_unpacked_size(path, raw, file.metadata)
        return _as_table(path, file.read(use_threads=False))
