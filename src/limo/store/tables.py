"""Reading a report folder's files, with a one-line error for any that is not as it should be."""

import json
import zlib
from gzip import BadGzipFile
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from limo._csv import read_csv
from limo._names import unknown_name
from limo.analysis.ranks import summarise
from limo.measures import records
from limo.store.provenance import table_file
from limo.store.written import check_tables_unedited, written_files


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
#: The last two are with shared thresholds, and may be missing.
LABEL_COUNTS = [
    *("training_rows", "training_positives", "positives", "predicted", "correct"),
    *("shared_predicted", "shared_correct"),
]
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
        tuple(LABEL_COUNTS[:-2]),
        ("measure", "label"),
        optional=True,
        repeats=True,
    ),
    "data/sweep.csv": Schema((*_RUN, "measure", "kind", "setting"), ("value",), optional=True),
    "data/readings.csv": Schema(
        ("reading", "dataset", "method", "measure"), ("value",), optional=True
    ),
    "data/splits.csv": Schema(("dataset", "split"), ("rows",), ("test_rows",), optional=True),
    DATASETS: Schema(
        ("dataset",),
        ("rows", "features", "labels", "cardinality", "density", "splits", "test_share"),
        ("split_kind", "in_catalog", "citation", "notes"),
    ),
}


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
            return _upgraded(folder, name, pd.DataFrame(columns=schema.columns))
        raise ValueError(f"{source} is missing")
    try:
        table = read_csv(source)
    except (ValueError, EOFError, BadGzipFile, zlib.error) as error:
        raise ValueError(f"{source} is not a CSV table: {' '.join(str(error).split())}") from None
    if schema:
        _check_table(source, table, schema)
    return _upgraded(folder, name, table)


def _upgraded(folder: Path, name: str, table: pd.DataFrame) -> pd.DataFrame:
    """`table` with the columns that earlier releases did not write."""
    if name == "data/fits.csv" and "threshold_scores" not in table:
        return table.assign(threshold_scores=None)
    if name == "data/labels.csv" and "shared_correct" not in table:
        return table.assign(shared_predicted=float("nan"), shared_correct=float("nan"))
    if name == DATASETS and "copies" not in table:
        table = table.assign(copies=float("nan"), test_copies=float("nan"))
    if name == DATASETS and "unlabelled_share" not in table:
        # The test rows that these measures left out give an estimate.
        results = read_table(folder, RESULTS)
        keys = [k for k, m in records.MEASURES.items() if m.leaves_out == "rows with no label"]
        counts = results[results["measure"].isin(keys)].groupby("dataset")["left_out"].mean()
        test_rows = table["rows"] * table["test_share"]
        return table.assign(unlabelled_share=table["dataset"].map(counts) / test_rows)
    return table


def label_counts(folder: Path) -> dict[str, int]:
    """Each dataset's number of labels."""
    return read_table(folder, DATASETS).set_index("dataset")["labels"].to_dict()


def check_unedited(folder: Path) -> None:
    """Raise a ValueError if a table in `folder` was edited or cut short."""
    check_tables_unedited(folder)
    results, summary = table_file(folder, RESULTS), folder / "summary.csv"
    if results in written_files(folder) or not summary.is_file():
        return
    # Without a list of hashes, as in an earlier release's folder, the means must bear it out.
    stated, found = (
        table.set_index(["dataset", "method", "measure"])["mean"].dropna()
        for table in (read_table(folder, summary.name), summarise(read_table(folder, RESULTS)))
    )
    for cell, gap in (stated - found).abs().items():
        if not gap < 1e-9:
            raise ValueError(
                f"{results} does not agree with {summary.name} on {', '.join(cell)}: one of them "
                "was edited or cut short. Restore it, or run that study again"
            )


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
