"""Rows without labels, encoded as the model's training rows were."""

import re
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from limo._arrays import Floats, Matrix
from limo.datasets.dataset import Dataset, with_texts, without_unused_features
from limo.datasets.loading import format_of, load_parts
from limo.datasets.options import NO_LABELS, Options
from limo.datasets.readers.cells import MISSING_WORDS, Column, is_missing_number, is_number
from limo.datasets.readers.features import parse_number_columns
from limo.datasets.readers.identifiers import names_identifier
from limo.datasets.readers.nominal import label_code
from limo.datasets.readers.registry import FORMATS, MATRIX_FORMATS, TABLE_FORMATS
from limo.datasets.readers.selection import ColumnFinder, IfPresent, folded, matches, plain_spelling
from limo.datasets.readers.table import Table, read_table, without_totals
from limo.datasets.readers.table_data import texts_of
from limo.datasets.readers.text import UNICODE_ENCODINGS, Row, listed
from limo.datasets.readers.typed import NumberCells
from limo.store.models import Schema


class NewRows(NamedTuple):
    X: Matrix
    #: The cells of each column that names the rows.
    identifiers: dict[str, list[str]]
    #: What was left out, and how many values training never saw.
    notes: list[str]


def _nominal_features(schema: Schema, finder: ColumnFinder) -> dict[str, dict[str, str]]:
    """For each nominal column, the feature `column=category` of each category that has one."""
    features: dict[str, dict[str, str]] = defaultdict(dict)
    for name in schema.feature_names:
        # A column's own name may hold "=", so the longest match wins.
        starts = [name[: found.start()] for found in re.finditer("=", name)][::-1]
        known = [column for column in starts if column in schema.categories]
        if starts and (known or finder.find(name) is None):
            found = (column for column in starts if finder.find(column) is not None)
            column = next(iter(known), None) or next(found, starts[-1])
            features[column][name[len(column) + 1 :]] = name
    return features


def _value_of(cell: str) -> str | float:
    """What is left of a category without its letter case and its spelling of a number."""
    if re.fullmatch(r"[-+]?\d*[.,]?\d*(e[-+]?\d+)?", cell, re.I | re.A) and is_number(cell):
        return float(cell.replace(",", "."))
    return plain_spelling(cell)


def _encode_categories(
    column: Column, features: dict[str, str], known: list[str] | None, unseen: list[str]
) -> dict[str, Floats]:
    """A category that training never saw counts as missing."""
    categories, alike = known or list(features), defaultdict(list)
    for category in categories:
        alike[_value_of(category)].append(category)
    category_of, strangers = {}, Counter[str]()
    for cell, count in Counter(column.cells).items():
        found = [cell] if cell in categories else alike[_value_of(cell)]
        if len(found) == 1:
            category_of[cell] = found[0]
        elif cell.lower() in MISSING_WORDS:
            continue
        elif known is None and len(features) == 1:
            # A model of format 1 does not name the other one of two categories.
            category_of[cell] = ""
        else:
            strangers[cell] = count
    if strangers:
        unseen.append(
            f"rows in which {column.name!r} has a category that training never saw: "
            f"{strangers.total():,} ({listed(strangers)}). It counts as missing"
        )
    cells = np.array([category_of.get(cell) for cell in column.cells], dtype=object)
    is_missing = np.array([cell is None for cell in cells])
    return {name: np.where(is_missing, np.nan, cells == own) for own, name in features.items()}


def _truth_values(column: Column) -> Floats | None:
    """A column of words such as y and n as numbers. A few rows may hold only one of them."""
    if isinstance(column.cells, NumberCells):
        return None
    present = [cell for cell in column.distinct if not is_missing_number(cell)]
    if not present or any(label_code(cell) is None for cell in present):
        return None
    return np.array([label_code(cell) for cell in column.cells], dtype=np.float64)


def _require(path: Path, finder: ColumnFinder, names: list[str]) -> dict[str, int]:
    """Where each of the columns `names` stands."""
    found = {name: finder.find(name) for name in names}
    if absent := [name for name, at in found.items() if at is None]:
        raise ValueError(f"{path}: the model needs the columns {listed(absent)}, which it lacks")
    return {name: at for name, at in found.items() if at is not None}


def _stored_as(X: Matrix, schema: Schema) -> Matrix:
    if schema.is_sparse:
        return sparse.csr_array(X)
    return X.toarray() if sparse.issparse(X) else X


def _numbers(table: Table, columns: dict[str, Column], decimal: str | None) -> dict[str, Floats]:
    """The features in `columns`, by name."""
    values = {name: own for name, c in columns.items() if (own := _truth_values(c)) is not None}
    others = [replace(column, name=name) for name, column in columns.items() if name not in values]
    advice = "; the model was trained on numbers there"
    for name, own in parse_number_columns(others, [table], decimal, advice, []).items():
        values |= (
            {name: own} if own.ndim == 1 else {f"{name}[{at}]": v for at, v in enumerate(own.T)}
        )
    return values


def _identifiers(table: Table, schema: Schema) -> dict[str, list[str]]:
    columns = {"index": table.unnamed_index} if table.unnamed_index else {}
    for column in table.columns:
        is_id = names_identifier(column.name) or column.name in table.index_names
        if (
            is_id or matches(column.name, schema.ignored)
        ) and column.name not in schema.label_names:
            columns[column.name] = column
    return {name: list(map(str, column.cells)) for name, column in columns.items()}


def _from_table(table: Table, schema: Schema, options: Options) -> NewRows:
    finder, unseen = ColumnFinder(table.path, [c.name for c in table.columns]), list[str]()
    nominal = _nominal_features(schema, finder)
    encoded = {name for features in nominal.values() for name in features.values()}
    numeric = [
        name if finder.find(name) is not None else re.sub(r"\[\d+\]$", "", name)
        for name in schema.feature_names
        if name not in encoded
    ]
    places = _require(table.path, finder, [*numeric, *nominal, *schema.text_names])
    columns = {name: table.columns[at] for name, at in places.items()}
    values = _numbers(table, {name: columns[name] for name in numeric}, options.decimal)
    for name, features in nominal.items():
        values |= _encode_categories(columns[name], features, schema.categories.get(name), unseen)
    if odd := values.keys() ^ set(schema.feature_names):
        raise ValueError(
            f"{table.path}: its lists differ in length from the model's: {listed(sorted(odd))}"
        )
    X = np.vstack([np.empty((0, len(table))), *map(values.__getitem__, schema.feature_names)]).T
    texts = [texts_of(columns[name]) for name in schema.text_names]
    return NewRows(with_texts(_stored_as(X, schema), texts), _identifiers(table, schema), unseen)


def _cells_again(path: Path, data: Dataset, X: Matrix, finder: ColumnFinder, name: str) -> Column:
    """A column of a file that declares its categories, as the cells that it had."""
    own = next((column for column in data.categories if folded(column) == folded(name)), name)
    places = [(path, Row(number)) for number in range(1, X.shape[0] + 1)]
    if finder.find(own) is not None or own not in data.categories:
        return Column(
            own, NumberCells(X[:, [_require(path, finder, [own])[own]]].toarray().ravel()), places
        )
    categories = data.categories[own]
    named = [f"{own}={category}" for category in categories[-1 if len(categories) <= 2 else 0 :]]
    block = X[:, list(_require(path, finder, named).values())].toarray()
    codes = (
        np.nan_to_num(block[:, 0]).astype(int) * (len(categories) - 1)
        if len(named) == 1
        else block.argmax(axis=1)
    )
    cells = [
        "" if np.isnan(first) else categories[code]
        for first, code in zip(block[:, 0], codes, strict=True)
    ]
    return Column(own, cells, places)


def _from_matrix(path: Path, schema: Schema, options: Options) -> NewRows:
    whole, _ = load_parts([path], NO_LABELS, is_pair=False, **vars(options))
    width = schema.width or len(schema.feature_names)
    if options.format in MATRIX_FORMATS and whole.X.shape[1] != width:
        raise ValueError(f"{path} has {whole.X.shape[1]} features, but the model has {width}")
    data, unseen = without_unused_features(whole), list[str]()
    X, finder = sparse.csr_array(data.X), ColumnFinder(path, data.feature_names)
    encoded: dict[str, Floats] = {}
    sources = ColumnFinder(path, list(data.categories))
    for name, features in _nominal_features(schema, sources).items():
        if name in schema.categories or sources.find(name) is not None:
            column = _cells_again(path, data, X, finder, name)
            encoded |= _encode_categories(column, features, schema.categories.get(name), unseen)
    plain = [name for name in schema.feature_names if name not in encoded]
    # A LIBSVM file leaves out what is 0 in all of its rows.
    if options.format == "libsvm" or data is not whole:
        plain = [name for name in plain if finder.find(name) is not None]
    position = _require(path, finder, plain)
    if options.format == "libsvm" and (n_new := X.nnz - X[:, list(position.values())].nnz):
        unseen.append(f"values of features that training never saw: {n_new:,}. They are left out")
    extra = np.column_stack([np.zeros(X.shape[0]), *encoded.values()])
    position |= {name: X.shape[1] + at for at, name in enumerate(encoded, 1)}
    order = [position.get(name, X.shape[1]) for name in schema.feature_names]
    X = sparse.hstack([X, sparse.csr_array(extra)], "csr")[:, order]
    texts = [data.texts[name] for name in schema.text_names]
    return NewRows(with_texts(_stored_as(X, schema), texts), {}, unseen)


def read_new_rows(path: Path, schema: Schema, options: Options) -> NewRows:
    """Columns are matched by name, and those that the model does not use are passed over."""
    if schema.encoding and not options.encoding:
        options = replace(options, encoding=(*UNICODE_ENCODINGS, schema.encoding))
    is_libsvm_model = schema.is_sparse and all(map(str.isdecimal, schema.feature_names))
    format = format_of(path, not is_libsvm_model, options)
    trained: dict[str, Any] = {
        "text": schema.text_names or None,
        "ignore": IfPresent(schema.ignored),
        "categorical": list(schema.categories),
    }
    usable = FORMATS[format].options
    options = replace(
        options, format=format, keep="*", **{k: v for k, v in trained.items() if k in usable}
    )
    if format not in TABLE_FORMATS:
        is_text = "encoding" in usable or isinstance(options.encoding, str)
        return _from_matrix(path, schema, options if is_text else replace(options, encoding=None))
    has_header = schema.has_header if options.header is None else options.header
    table = read_table(path, replace(options, header=has_header), [], lambda _: has_header)
    notes: list[str] = []
    rows = _from_table(without_totals(table, notes), schema, options)
    return rows._replace(notes=notes + rows.notes)
