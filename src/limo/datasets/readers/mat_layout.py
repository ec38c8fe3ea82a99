"""A check of the structure of a version 5 to 7 .mat file, before SciPy reads it.

SciPy's compiled reader trusts the type codes in a file, and one damaged byte can crash Python.
"""

import math
import struct
import zlib
from collections.abc import Callable, Iterator

_HEADER_BYTES = 128
_MATRIX, _COMPRESSED = 14, 15
_PLAIN_TYPES = frozenset((1, 2, 3, 4, 5, 6, 7, 9, 12, 13, 16, 17, 18))
_CELL_CLASS, _CHAR_CLASS, _SPARSE_CLASS, _LAST_NUMERIC_CLASS = 1, 4, 5, 15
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


def checked_mat(raw: bytes, check_size: Callable[[int], None]) -> bytes:
    """The file uncompressed, and without the structures and objects, which are never used.

    `check_size` gets the running total of bytes before each variable is unpacked.
    """
    mark = raw[_HEADER_BYTES - 2 : _HEADER_BYTES]
    if 0 in raw[:4]:
        return raw  # Version 4, which SciPy reads in plain Python.
    if mark not in (b"IM", b"MI"):
        raise ValueError("it has no MATLAB header")
    order, total = "<" if mark == b"IM" else ">", 0
    kept: list[bytes | memoryview] = [raw[:_HEADER_BYTES]]
    for kind, content in _elements(memoryview(raw)[_HEADER_BYTES:], order):
        if kind == _COMPRESSED:
            stream = zlib.decompressobj()
            kind, size = struct.unpack(f"{order}II", stream.decompress(content, 8))
            check_size(total + size)
            content = memoryview(stream.decompress(stream.unconsumed_tail, size + 8))[:size]
            if not stream.eof:
                raise ValueError("a compressed variable is damaged")
        if kind != _MATRIX:
            raise ValueError("a variable is damaged")
        total += len(content)
        if _is_plain_matrix(content, order):
            kept += [struct.pack(f"{order}II", _MATRIX, len(content)), content]
    return b"".join(kept)
