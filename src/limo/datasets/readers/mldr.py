"""The datasets of the R package mldr, in .rda and .rds files."""

import warnings
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import rdata
from scipy import sparse

from limo._arrays import Floats
from limo._memory import require_memory
from limo.datasets.dataset import Dataset
from limo.datasets.options import Labels, Options
from limo.datasets.readers import limits
from limo.datasets.readers.arff import as_dataset
from limo.datasets.readers.arff_syntax import ArffFile, Attribute
from limo.datasets.readers.compression import read_bytes, reading
from limo.datasets.readers.selection import ColumnFinder, column_roles, label_columns, repeated
from limo.datasets.readers.text import Row, listed, shown

# mldr computes these columns from the labels, so as features they would give the labels away.
_COMPUTED = (".labelcount", ".SCUMBLE")
_RDA_STARTS, _RDS_STARTS = (b"RDX", b"RDA", b"RDB"), (b"X\n", b"A\n", b"A\r\n", b"B\n")
# R stores a range such as 1:n as three numbers. rdata needs this much to unpack each element.
_BYTES_PER_RANGE_ELEMENT = 48
_MIN_IDENTIFIER_ROWS = 20


def _correct_encodings(root: Any) -> None:
    """Mark each string by what it holds. R does not check its marks, but rdata trusts them."""
    flags, waiting = rdata.parser.CharFlags, [root]
    while waiting:
        node = waiting.pop()
        if isinstance(node, list | tuple):
            waiting += node
        elif isinstance(node, rdata.parser.RObject):
            waiting += [node.value, node.attributes, node.tag]
            if node.info.type is rdata.parser.RObjectType.CHAR and not node.info.gp & flags.LATIN1:
                try:
                    (node.value or b"").decode()
                    node.info.gp = flags.UTF8
                except UnicodeDecodeError:
                    node.info.gp = 0


def _parse(path: Path) -> Any:
    # Unpacked here, as rdata unpacks with no limit.
    raw = read_bytes(path, limits.MAX_TEXT_BYTES)
    if not raw.startswith(_RDA_STARTS + _RDS_STARTS):
        raise ValueError(f"{path}: not a file of R data, or one that is compressed twice")
    unpacked = len(raw)

    def checked_range(unpack: Callable[[Any], Any], state: Any) -> Any:
        nonlocal unpacked
        unpacked += _BYTES_PER_RANGE_ELEMENT * abs(int(state.value[0]))
        limits.check_arrays(path, unpacked)
        return unpack(state)

    constructors = dict(rdata.parser.DEFAULT_ALTREP_MAP)
    for name in (b"compact_intseq", b"compact_realseq"):
        constructors[name] = partial(checked_range, constructors[name])
    with reading(path, "R"):
        # rdata warns of each class that it does not know, and so of mldr's.
        warnings.simplefilter("ignore")
        parsed = rdata.parser.parse_data(raw, altrep_constructor_dict=constructors)
        _correct_encodings(parsed.object)
        # Files from before R 3.5 do not name the encoding of their unmarked strings.
        return rdata.conversion.convert(parsed, default_encoding=parsed.extra.encoding or "cp1252")


def _is_mldr(value: Any) -> bool:
    return isinstance(value, dict) and all(
        isinstance(value.get(key), pd.DataFrame) for key in ("dataset", "labels")
    )


def _objects(value: Any, name: str) -> Iterator[tuple[str, Any]]:
    """The mldr objects and data frames in a file, under R's names for them."""
    if _is_mldr(value) or isinstance(value, pd.DataFrame):
        yield name, value
    elif isinstance(value, dict):
        for key, inner in value.items():
            yield from _objects(inner, f"{name}${key}" if name else str(key))
    elif isinstance(value, list):
        for at, inner in enumerate(value, 1):
            yield from _objects(inner, f"{name}[[{at}]]")


def _tables(path: Path) -> list[Any]:
    """The file's one mldr object or data frame, or those of its training and test parts."""
    found = dict(_objects(_parse(path), ""))
    parts = {name.rpartition("$")[2]: value for name, value in found.items()}
    if len(found) == 2 and set(parts) == {"train", "test"}:
        return [parts["train"], parts["test"]]
    if len(found) != 1:
        held = listed(found, 12) or "no table"
        raise ValueError(f"{path}: it holds {held}; save one mldr object in a file of its own")
    return list(found.values())


def holds_split(path: Path) -> bool:
    """Whether the file holds the tables `train` and `test`, as mldr's partitions do."""
    return len(_tables(path)) == 2


def _attribute(name: str, column: pd.Series) -> tuple[Attribute, Floats]:
    """A column as ARFF would declare it, and its codes."""
    declared, missing = Attribute(name, name, "numeric", (), Row(0)), np.full(len(column), np.nan)
    if pd.api.types.is_complex_dtype(column):
        return replace(declared, kind="complex number"), missing
    if pd.api.types.is_numeric_dtype(column):
        values = column.to_numpy(dtype=np.float64, na_value=np.nan)
        if (infinite := np.isinf(values)).any():
            row = Row(infinite.argmax() + 1)
            return replace(declared, kind="column with infinity", line=row), missing
        return declared, values
    try:
        factor = column.astype("category").cat
    except TypeError:
        return replace(declared, kind="list"), missing
    if categories := tuple(map(str, factor.categories)):
        many = column.nunique() > max(_MIN_IDENTIFIER_ROWS, len(column) // 2)
        declared = replace(declared, kind="nominal", categories=categories, is_identifier=many)
    return declared, np.where(factor.codes < 0, np.nan, factor.codes)


def _as_arff(path: Path, table: Any) -> tuple[ArffFile, list[str]]:
    """The table, and the names of its labels. A plain data frame has none."""
    frame = (table["dataset"] if _is_mldr(table) else table).rename(columns=str)
    names, label_names = list(frame.columns), []
    if twice := repeated(names):
        raise ValueError(f"{path}: two columns are named {shown(twice[0])}")
    if not len(frame):
        raise ValueError(f"{path}: its table has no rows")
    if _is_mldr(table):
        positions = list(table["labels"].get("index", ()))
        if not positions or not set(positions) <= set(range(1, len(names) + 1)):
            raise ValueError(f"{path}: labels$index must give columns from 1 to {len(names)}")
        label_names = [names[int(position) - 1] for position in dict.fromkeys(positions)]
    columns = [_attribute(name, frame[name]) for name in names if name not in _COMPUTED]
    attributes = [attribute for attribute, _ in columns]
    codes = sparse.hstack([sparse.csc_array(own[:, None]) for _, own in columns], "csc")
    places = [(path, Row(number)) for number in range(1, len(frame) + 1)]
    return ArffFile(path, "", attributes, codes, places, True, {}), label_names


def read(paths: list[Path], labels: Labels, options: Options) -> tuple[Dataset, list[int]]:
    """Stack mldr objects that have the same columns."""
    tables = [_as_arff(path, table) for path in paths for table in _tables(path)]
    path, files, notes = paths[0], [file for file, _ in tables], list[str]()
    if len(files) > len(paths) > 1:
        both = repeated([str(file.path) for file in files])[0]
        raise ValueError(f"{both}: it holds both a training and a test part; give it alone")
    finder = ColumnFinder(path, files[0].names)
    own_labels = finder.select(tables[0][1], "labels")
    if (chosen := label_columns(finder, labels, notes)) is None and not own_labels:
        raise ValueError(f"{path}: which columns are the labels? Give `labels`")
    if own_labels:
        notes.append(f"mldr computes {listed(_COMPUTED)} from the labels, so they are left out")
    roles = column_roles(finder, own_labels if chosen is None else chosen, options, own_labels)
    dataset, sizes = as_dataset(files, roles, options, notes)
    if 2 * dataset.X.nnz < (n_cells := sum(sizes) * dataset.X.shape[1]):
        return dataset, sizes
    require_memory(8 * n_cells, f"{path}: holding its features")
    return replace(dataset, X=dataset.X.toarray()), sizes
