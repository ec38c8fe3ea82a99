"""Mulan and MEKA ARFF."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path

import numpy as np
from scipy import sparse

from limo._arrays import Floats, Matrix
from limo._memory import require_memory
from limo.datasets.dataset import Dataset
from limo.datasets.options import Labels, Options
from limo.datasets.readers import limits
from limo.datasets.readers.arff_syntax import ArffFile, Attribute, parse_arff
from limo.datasets.readers.cells import Column, parse_labels
from limo.datasets.readers.identifiers import (
    categories_identify_rows,
    identifier_note,
    names_identifier,
    numbers_identify_rows,
)
from limo.datasets.readers.nominal import LABEL_VALUES, encode_nominal, label_code
from limo.datasets.readers.selection import (
    ColumnFinder,
    column_order,
    column_roles,
    label_columns,
    matches,
)
from limo.datasets.readers.text import bad_line, listed, shown
from limo.datasets.readers.typed import NumberCells


def _aligned(first: ArffFile, file: ArffFile) -> ArffFile:
    order = column_order(first.path, first.names, file.path, file.names)
    attributes = [file.attributes[at] for at in order]
    for theirs, ours in zip(first.attributes, attributes, strict=True):
        if theirs.kind != ours.kind:
            cause = f"{shown(ours.name)} is {ours.kind} here, but {theirs.kind} in {first.path}"
            raise bad_line(file.path, ours.line, cause)
    return replace(file, attributes=attributes, codes=file.codes[:, order])


def _meka_labels(file: ArffFile, notes: list[str]) -> list[int]:
    width = len(file.attributes)
    match = re.search(r"(?<![^\s:'\"])-C\s*(-?\d{1,9})\b", file.relation, re.I)
    if not match:
        raise ValueError(
            f"{file.path}: which attributes are the labels? There is no Mulan XML file beside it "
            "and no MEKA `-C n` in its @relation; give `labels`"
        )
    count = int(match[1])
    if not 0 < abs(count) < width:
        raise ValueError(f"{file.path}: `-C {count}` in @relation does not fit {width} attributes")
    side = "first" if count > 0 else "last"
    notes.append(f"the labels are the {side} {abs(count)} attributes, by MEKA's `-C {count}`")
    return list(range(count) if count > 0 else range(width + count, width))


def _recoded(positions: Floats, codes: Sequence[int | None]) -> Floats:
    """The code at each position. A missing one stays NaN."""
    return np.array([*codes, np.nan])[np.nan_to_num(positions, nan=-1).astype(np.intp)]


def _label_column(file: ArffFile, at: int) -> Column:
    attribute, values = file.attributes[at], file.column(at)
    if attribute.kind != "numeric":
        codes = [label_code(category) for category in attribute.categories]
        if not codes or None in codes:
            declared = listed(attribute.categories) or attribute.kind
            cause = f"the label {shown(attribute.name)} is declared as {declared}"
            raise bad_line(file.path, attribute.line, f"{cause}, not as {LABEL_VALUES}")
        values = _recoded(values, codes)
    return Column(attribute.name, NumberCells(values), file.places)


def _labels(file: ArffFile, columns: list[int], unknown: int | str | None) -> Matrix:
    if not columns:
        return np.zeros((len(file.places), 0), dtype=np.int8)
    # One column at a time, as all of them as floats may not fit in memory.
    return parse_labels((_label_column(file, at) for at in columns), unknown)


def _joint_codes(files: list[ArffFile], at: int) -> tuple[list[str], Floats]:
    """The categories that any file declares, and each row's position among them."""
    declared = [file.attributes[at].categories for file in files]
    categories = list(dict.fromkeys(category for own in declared for category in own))
    position = {category: index for index, category in enumerate(categories)}
    joint = ([position[category] for category in own] for own in declared)
    codes = [_recoded(file.column(at), own) for file, own in zip(files, joint, strict=True)]
    return categories, np.concatenate(codes)


def _codes_are_values(attribute: Attribute) -> bool:
    return attribute.kind == "numeric" or attribute.categories == ("0", "1")


def _features(
    files: list[ArffFile], columns: list[int], notes: list[str]
) -> tuple[list[str], Matrix, dict[str, list[str]]]:
    """The names, the matrix, and the categories of the columns that were encoded."""
    attributes, path = files[0].attributes, files[0].path
    if not columns:
        return [], np.empty((sum(len(file.places) for file in files), 0)), {}
    names, blocks, one_hot, categories = [], [], [], {}
    runs = groupby(columns, lambda at: all(_codes_are_values(f.attributes[at]) for f in files))
    for plain, group in runs:
        run = list(group)
        if plain:
            names += [attributes[at].name for at in run]
            blocks.append(sparse.vstack([file.codes[:, run] for file in files], format="csc"))
            continue
        for at in run:
            attribute = attributes[at]
            if attribute.kind != "nominal":
                cause = f"{shown(attribute.name)} is a {attribute.kind}, which is no feature"
                as_text = "name it in `text` (--text), or " if attribute.kind == "string" else ""
                advice = f"{as_text}leave it out with `ignore`"
                raise bad_line(path, attribute.line, f"{cause}; {advice}")
            own, codes = _joint_codes(files, at)
            encoded_names, block = encode_nominal(attribute.name, own, codes)
            categories[attribute.name] = own
            names += encoded_names
            blocks.append(block)
            one_hot += [attribute.name] * (len(encoded_names) > 1)
    if one_hot:
        notes.append(f"one-hot encoded: {listed(one_hot)}")
    X = sparse.hstack(blocks, format="csr")
    if any(file.is_sparse for file in files):
        return names, X, categories
    require_memory(8 * X.shape[0] * X.shape[1], f"{path}: holding its features")
    return names, X.toarray(), categories


def _is_identifier(files: list[ArffFile], at: int) -> bool:
    attribute = files[0].attributes[at]
    if attribute.kind == "numeric":
        values = np.concatenate([file.column(at) for file in files])
        return numbers_identify_rows(attribute.name, values)
    if attribute.kind == "string":
        # Texts differ in every row too, so only the name can tell.
        return names_identifier(attribute.name)
    if attribute.is_identifier or len(attribute.categories) <= 2:
        return attribute.is_identifier
    return categories_identify_rows(max(files, key=lambda f: len(f.places)).column(at))


def _identifiers(files: list[ArffFile], columns: list[int]) -> list[int]:
    # Most columns of a wide file are nearly all zero, and need no closer look.
    filled = sum(np.diff(file.codes.indptr) for file in files)
    candidates = 2 * np.asarray(filled) > sum(len(file.places) for file in files)
    candidates |= [attribute.kind == "string" for attribute in files[0].attributes]
    return [at for at in columns if candidates[at] and _is_identifier(files, at)]


def _texts(files: list[ArffFile], at: int) -> list[str]:
    attribute = files[0].attributes[at]
    if attribute.kind != "string":
        cause = f"`text` names {shown(attribute.name)}, which is {attribute.kind}, not a string"
        raise bad_line(files[0].path, attribute.line, cause)
    return [text for file in files for text in file.cells(at)]


def as_dataset(
    files: list[ArffFile], roles: tuple[list[int], ...], options: Options, notes: list[str]
) -> tuple[Dataset, list[int]]:
    """Stack files with the same attributes. `roles` are the first's labels, texts and features."""
    first, (labels, texts, features) = files[0], roles
    files = [first, *(_aligned(first, file) for file in files[1:])]
    names, sizes = first.names, [len(file.places) for file in files]
    limits.check_shape(first.path, sum(sizes), len(features), len(labels))
    left_out = [at for at in _identifiers(files, features) if not matches(names[at], options.keep)]
    notes += [identifier_note(names[at]) for at in left_out]
    features = sorted(set(features) - set(left_out))
    if not features and not texts:
        raise ValueError(f"{first.path}: no feature is left: {identifier_note(names[left_out[0]])}")
    Y = np.vstack([_labels(file, labels, options.unknown) for file in files])
    feature_names, X, categories = _features(files, features, notes)
    text_of = {names[at]: _texts(files, at) for at in texts}
    cells_of = {names[at]: [cell for file in files for cell in file.cells(at)] for at in left_out}
    dataset = Dataset(X, Y, feature_names, [names[at] for at in labels], tuple(notes), text_of)
    return replace(dataset, categories=categories, identifiers=cells_of), sizes


def read(paths: list[Path], labels: Labels, options: Options) -> tuple[Dataset, list[int]]:
    """Stack ARFF files that declare the same attributes."""
    notes: list[str] = []
    files = [parse_arff(path, options.encoding, notes) for path in paths]
    written = {attribute.written: at for at, attribute in enumerate(files[0].attributes)}
    finder = ColumnFinder(paths[0], files[0].names, written)
    if (chosen := label_columns(finder, labels, notes)) is None:
        chosen = _meka_labels(files[0], notes)
    return as_dataset(files, column_roles(finder, chosen, options), options, notes)
