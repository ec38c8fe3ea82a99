"""A table in any format as rows of cells."""

from pathlib import Path

from limo.datasets.options import Options
from limo.datasets.readers import excel, json_rows, parquet
from limo.datasets.readers.delimited import Grid, Record, read_grid
from limo.datasets.readers.registry import format_by_suffix
from limo.datasets.readers.table import Table
from limo.datasets.readers.text import Row


def _as_grid(table: Table) -> Grid:
    # An index comes first, as in the CSV file that pandas would write.
    columns = sorted(table.columns, key=lambda column: column.name not in table.index_names)
    if table.unnamed_index:
        columns.insert(0, table.unnamed_index)
    names = ["" if column is table.unnamed_index else column.name for column in columns]
    rows = zip(columns[0].places, *(column.cells for column in columns), strict=True)
    records = [Record(line, cells) for (_, line), *cells in rows]
    return Grid(table.path, "", [Record(Row(0), names), *records], has_header=True)


def read_any_grid(path: Path, options: Options, notes: list[str]) -> Grid:
    """A CSV, JSON, Parquet or Excel table. JSON's keys and Parquet's names are its first row."""
    format = options.format or format_by_suffix(path)
    if format == "json":
        return _as_grid(json_rows.read_table(path, options, notes))
    if format == "parquet":
        return _as_grid(parquet.read_table(path, options, notes))
    if format == "excel":
        return excel.read_sheet(path, options, notes)
    return read_grid(path, options.encoding, notes, options.header, bool(options.text))
