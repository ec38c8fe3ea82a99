"""Reading a report folder's files, with a one-line error for any that is not as it should be."""

import json
import zlib
from gzip import BadGzipFile
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from limo._csv import read_csv
from limo._names import unknown_name
from limo.measures import records
from limo.report.table_files import table_file

FORMAT_VERSION = 1
_PROVENANCE_TYPES: dict[str, type] = {
    **dict.fromkeys(("study", "control", "hardware"), str),
    **dict.fromkeys(("methods", "config", "checksums", "versions"), dict),
    **dict.fromkeys(("seed", "commit"), object),
    "sections": list,
}


class Schema(NamedTuple):
    """The columns that a table must have."""

    #: They say what a row is about, so no two rows have the same.
    keys: tuple[str, ...]
    numbers: tuple[str, ...]
    others: tuple[str, ...] = ()
    #: Whether a folder may lack the table, as those of older releases do.
    optional: bool = False
    #: Whether rows may share their keys after all: a grid may list one candidate twice.
    repeats: bool = False

    @property
    def columns(self) -> list[str]:
        return [*self.keys, *self.numbers, *self.others]


RESULTS, DATASETS = "results.csv", "data/datasets.csv"
_RUN = ("dataset", "method", "split")
#: The tables that hold a study's runs. All else is made from them, or by a section.
RUN_TABLES = {
    RESULTS: Schema((*_RUN, "measure"), ("value", "left_out"), ("threshold",)),
    "data/calibrated.csv": Schema((*_RUN, "measure"), ("value",), ("threshold",)),
    "data/families.csv": Schema((*_RUN, "measure", "threshold"), ("value",)),
    "data/margins.csv": Schema((*_RUN, "part"), ("label_share", "instance_share")),
    "data/fits.csv": Schema(_RUN, ("fit_seconds", "duality_gap"), ("warnings",)),
    "data/tuning.csv": Schema((*_RUN, "measure"), ("validation_value",), ("candidate",)),
    "data/validation.csv": Schema(
        (*_RUN, "candidate", "parameters", "measure"), ("value",), optional=True, repeats=True
    ),
    "data/labels.csv": Schema(
        ("dataset", "method"),
        ("training_rows", "training_positives", "positives", "predicted", "correct"),
        ("measure", "label"),
        optional=True,
        repeats=True,
    ),
    "data/splits.csv": Schema(("dataset", "split"), ("rows",), ("test_rows",), optional=True),
    DATASETS: Schema(
        ("dataset",),
        ("rows", "features", "labels", "cardinality", "density", "splits", "test_share"),
        ("split_kind", "in_catalog", "citation", "notes"),
    ),
}


def read_provenance(folder: Path) -> dict[str, Any]:
    """A folder's `provenance.json`. From then on `find_measure` knows its measures."""
    source = folder / "provenance.json"
    if not folder.is_dir():
        raise ValueError(f"{folder} is not a folder: give one such as reports/<study>")
    if not source.is_file():
        raise ValueError(f"{folder} is not a report folder: it has no {source.name}")
    try:
        provenance = json.loads(source.read_text(encoding="utf-8"))
    except ValueError as error:
        raise ValueError(f"{source} is not valid JSON: {error}") from None
    version = provenance.get("format_version") if isinstance(provenance, dict) else None
    if version != FORMAT_VERSION:
        raise ValueError(
            f"{source} has format version {version}, but this release reads version "
            f"{FORMAT_VERSION}: run the study again"
        )
    for key, kind in _PROVENANCE_TYPES.items():
        if key not in provenance or not isinstance(provenance[key], kind):
            raise ValueError(f"{source} has no valid {key!r}")
    try:
        for entry in provenance.get("measures", []):
            key, title, direction = entry["key"], entry["title"], entry["higher_is_better"]
            records.declare(records.Measure(key, title, direction, input=entry["input"]))
    except (KeyError, TypeError):
        needed = "key, title, higher_is_better and input"
        raise ValueError(f"{source}: each of 'measures' needs {needed}") from None
    return provenance


def _check_numbers(source: Path, column: pd.Series) -> None:
    wrong = column[column.notna() & pd.to_numeric(column, errors="coerce").isna()]
    if len(wrong):
        place = f"{source}, row {wrong.index[0] + 1}"
        raise ValueError(f"{place}: {column.name} is {wrong.iloc[0]!r}, which is not a number")


def _check_parameters(source: Path, column: pd.Series) -> None:
    for row, text in column.drop_duplicates().items():
        try:
            valid = isinstance(json.loads(text), dict)
        except (ValueError, TypeError):
            valid = False
        if not valid:
            raise ValueError(f"{source}, row {row + 1}: parameters is not a JSON object")


def _check_table(source: Path, table: pd.DataFrame, schema: Schema) -> None:
    for column in schema.columns:
        if column not in table:
            raise ValueError(f"{source} has no column {column!r}")
    for column in (*schema.numbers, "split"):
        if column in table:
            _check_numbers(source, table[column])
    for column in (*_RUN, "measure"):
        if column in schema.keys and table[column].isna().any():
            raise ValueError(f"{source}, row {table[column].isna().idxmax() + 1}: no {column}")
    if "parameters" in schema.keys:
        _check_parameters(source, table["parameters"])
    repeated = table.duplicated(list(schema.keys)) & (not schema.repeats)
    if repeated.any():
        same = ", ".join(schema.keys)
        raise ValueError(f"{source}, row {repeated.idxmax() + 1}: an earlier row has this {same}")


def read_table(folder: Path, name: str) -> pd.DataFrame:
    """The table at the path `name` in `folder`. An optional one that is absent is empty."""
    source, schema = table_file(folder, name), RUN_TABLES.get(name)
    if not source.is_file():
        if schema and schema.optional:
            return pd.DataFrame(columns=schema.columns)
        raise ValueError(f"{source} is missing")
    try:
        table = read_csv(source)
    except (ValueError, EOFError, BadGzipFile, zlib.error) as error:
        raise ValueError(f"{source} is not a CSV table: {' '.join(str(error).split())}") from None
    if schema:
        _check_table(source, table, schema)
    return table


def read_runs(folder: Path, provenance: dict[str, Any]) -> dict[str, pd.DataFrame]:
    """All of `RUN_TABLES`, once it is sure that they name only what the folder describes."""
    tables = {name: read_table(folder, name) for name in RUN_TABLES}
    if tables[RESULTS].empty:
        raise ValueError(f"{folder / RESULTS} has no rows")
    described = {
        "method": ("provenance.json", list(provenance["methods"])),
        "dataset": (DATASETS, list(tables[DATASETS]["dataset"])),
    }
    for name, table in tables.items():
        for kind, (where, valid) in described.items():
            unknown = table.loc[~table[kind].isin(valid), kind] if kind in table else []
            for first in unknown:
                problem = unknown_name(kind, first, valid)
                raise ValueError(f"{folder / name} does not agree with {where}: {problem}")
        for key in table["measure"].unique() if "measure" in table else []:
            try:
                records.find_measure(key)
            except ValueError as error:
                raise ValueError(f"{folder / name}: {error}") from None
    return tables
