"""A check of the structure of a version 5 to 7 .mat file, before SciPy reads it.

SciPy's compiled reader trusts the type codes in a file, and one damaged byte can crash Python.
"""

import math
import struct
import zlib
from collections.abc import Callable, Iterator
from itertools import islice

_HEADER_BYTES = 128
_MATRIX, _COMPRESSED = 14, 15
_PLAIN_TYPES = frozenset((1, 2, 3, 4, 5, 6, 7, 9, 12, 13, 16, 17, 18))
_CELL_CLASS, _STRUCT_CLASS, _CHAR_CLASS, _SPARSE_CLASS, _LAST_NUMERIC_CLASS = 1, 2, 4, 5, 15
_INT8 = 1
# Enough of a variable's start to hold its class, its shape and its name.
_START_BYTES = 1024
_COMPLEX_FLAG = 0x800


def _elements(data: memoryview, order: str) -> Iterator[tuple[int, memoryview]]:
    """The type and content of each element."""
    at = 0
    while at < len(data):
        kind, size = struct.unpack_from(f"{order}II", data, at)
        if small_size := kind >> 16:
            kind, size, start, at = kind & 0xFFFF, small_size, at + 4, at + 8
        else:
            start, at = at + 8, at + 8 + size + (0 if kind == _COMPRESSED else -size % 8)
        if start + size > min(at, len(data)):
            raise ValueError("it is cut short or damaged")
        yield kind, data[start : start + size]


def _is_plain_matrix(content: memoryview, order: str) -> bool:
    """Whether a sound matrix holds only numbers, text and cells of those."""
    if not content:
        return True
    (_, flags), (_, dimensions), _name, *parts = _elements(content, order)
    word, _ = struct.unpack(f"{order}II", flags)
    array_class, kinds = word & 0xFF, {kind for kind, _ in parts}
    if not (array_class == _CELL_CLASS or _CHAR_CLASS <= array_class <= _LAST_NUMERIC_CLASS):
        return False
    size = math.prod(struct.unpack(f"{order}{len(dimensions) // 4}I", dimensions))
    if array_class == _CELL_CLASS:
        sound = len(parts) == size and kinds <= {_MATRIX}
    else:
        n_parts = (3 if array_class == _SPARSE_CLASS else 1) + bool(word & _COMPLEX_FLAG)
        sound = len(parts) == n_parts and kinds <= _PLAIN_TYPES
        sound = sound and (array_class == _SPARSE_CLASS or size <= max(len(parts[0][1]), 1))
    if not sound or len(dimensions) < 8:
        raise ValueError("a variable is damaged")
    return all(_is_plain_matrix(part, order) for kind, part in parts if kind == _MATRIX)


def _class_and_name(content: memoryview, order: str) -> tuple[int, bytes]:
    (_, flags), _dimensions, (_, name) = islice(_elements(content, order), 3)
    return struct.unpack(f"{order}II", flags)[0] & 0xFF, bytes(name)


def _flattened(content: memoryview, order: str, name: bytes) -> Iterator[tuple[bytes, memoryview]]:
    """A variable itself, or the fields of a structure under names such as `data.X`."""
    if not content:
        return
    if _class_and_name(content, order)[0] != _STRUCT_CLASS:
        yield name, content
        return
    _flags, _dimensions, _name, (_, width), (_, names), *fields = _elements(content, order)
    (step,) = struct.unpack(f"{order}I", width)
    # An array of structures has more values than names, and is never used.
    if len(fields) * step != len(names):
        return
    for at, (kind, field) in enumerate(fields):
        if kind != _MATRIX:
            raise ValueError("a variable is damaged")
        own_name = bytes(names[at * step : (at + 1) * step]).partition(b"\0")[0]
        yield from _flattened(field, order, name + b"." + own_name)


def _packed(kind: int, content: bytes | memoryview, order: str) -> list[bytes | memoryview]:
    return [struct.pack(f"{order}II", kind, len(content)), content, bytes(-len(content) % 8)]


def _renamed(content: memoryview, order: str, name: bytes) -> list[bytes | memoryview]:
    flags, dimensions, _name, *parts = _elements(content, order)
    elements = (flags, dimensions, (_INT8, memoryview(name)), *parts)
    pieces = [piece for kind, part in elements for piece in _packed(kind, part, order)]
    return [struct.pack(f"{order}II", _MATRIX, sum(map(len, pieces))), *pieces]


def _byte_order(raw: bytes) -> str:
    mark = raw[_HEADER_BYTES - 2 : _HEADER_BYTES]
    if mark not in (b"IM", b"MI"):
        raise ValueError("it has no MATLAB header")
    return "<" if mark == b"IM" else ">"


def _variables(
    raw: bytes, check_size: Callable[[int], None], names_only: bool
) -> Iterator[tuple[bytes, memoryview]]:
    order, total = _byte_order(raw), 0
    for kind, content in _elements(memoryview(raw)[_HEADER_BYTES:], order):
        if kind == _COMPRESSED:
            stream = zlib.decompressobj()
            kind, size = struct.unpack(f"{order}II", stream.decompress(content, 8))
            check_size(total + size)
            start = memoryview(stream.copy().decompress(stream.unconsumed_tail, _START_BYTES))
            if names_only and size and _class_and_name(start, order)[0] != _STRUCT_CLASS:
                content = start
            else:
                content = memoryview(stream.decompress(stream.unconsumed_tail, size + 8))[:size]
                if not stream.eof:
                    raise ValueError("a compressed variable is damaged")
        if kind != _MATRIX:
            raise ValueError("a variable is damaged")
        total += len(content)
        if content:
            yield from _flattened(content, order, _class_and_name(content, order)[1])


def is_version_4(raw: bytes) -> bool:
    """Whether a file has the oldest layout, which SciPy reads in plain Python."""
    return 0 in raw[:4]


def variable_names(raw: bytes, check_size: Callable[[int], None]) -> list[str]:
    """The names in `checked_mat`. Only structures are unpacked to find them."""
    order, names = _byte_order(raw), []
    for name, content in _variables(raw, check_size, names_only=True):
        array_class = _class_and_name(content, order)[0]
        if array_class == _CELL_CLASS or _CHAR_CLASS <= array_class <= _LAST_NUMERIC_CLASS:
            names.append(name.decode("latin-1"))
    return names


def checked_mat(raw: bytes, check_size: Callable[[int], None]) -> bytes:
    """The file uncompressed, without objects, and with a variable for each field of a structure.

    `check_size` gets the running total of bytes before each variable is unpacked.
    """
    if is_version_4(raw):
        return raw
    order = _byte_order(raw)
    kept: list[bytes | memoryview] = [raw[:_HEADER_BYTES]]
    for name, content in _variables(raw, check_size, names_only=False):
        if _is_plain_matrix(content, order):
            kept += _renamed(content, order, name)
    return b"".join(kept)
