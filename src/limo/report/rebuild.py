"""A report made again from another's stored results, with no data and no training."""

import gzip
import json
import warnings
from collections.abc import Mapping
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from limo._csv import read_csv, write_csv
from limo._files import write_text
from limo.analysis.derived import derivable, with_derived
from limo.analysis.ranks import average_ranks, summarise
from limo.report.registry import sections_of
from limo.report.results.folder import display_names, layout_of, outline_of
from limo.report.results.layout import Layout
from limo.report.results.selection import (
    Kept,
    Selection,
    all_names,
    kept_names,
    references_of,
    selected_provenance,
    selected_rows,
    with_measures,
)
from limo.report.writing import write_figures, write_pages, write_tables
from limo.store.provenance import read_provenance, table_file
from limo.store.tables import (
    RESULTS,
    RUN_TABLES,
    check_unedited,
    label_counts,
    read_runs,
    read_table,
)
from limo.store.written import check_replaceable, replacing


def _control(provenance: dict[str, Any], selection: Selection, kept: Kept) -> str:
    control = selection.control or provenance["control"]
    if control in kept["method"]:
        return control
    first = next(name for name in kept["method"] if name not in references_of(provenance))
    warnings.warn(f"the control {control} is not selected, so {first} is the control", stacklevel=3)
    return first


def _copy(source: Path, target: Path, name: str) -> None:
    (target / name).parent.mkdir(exist_ok=True)
    file = table_file(source, name)
    content = file.read_bytes()
    (target / name).write_bytes(gzip.decompress(content) if file.suffix == ".gz" else content)


def _write_runs(source: Path, target: Path, kept: Kept | None, derived: dict[str, str]) -> None:
    counts = label_counts(source)
    for name in RUN_TABLES:
        if not (file := table_file(source, name)).is_file():
            continue
        if kept is None:
            _copy(source, target, name)
        else:
            # As text, so that no digit changes.
            table = with_derived(read_csv(file, as_text=True), derived, counts)
            write_csv(target / name, selected_rows(table, kept))
    summary = summarise(read_csv(target / RESULTS))
    write_csv(target / "summary.csv", summary)
    write_csv(target / "ranks.csv", average_ranks(summary))


def _copy_computed(source: Path, target: Path, provenance: dict[str, Any]) -> None:
    for section in sections_of(outline_of(provenance)):
        for name in set(section.computation.tables if section.computation else ()) - {*RUN_TABLES}:
            if read_table(source, name).empty:
                raise ValueError(f"{source / name} has no rows")
            _copy(source, target, name)


def _check_output(output: Path, source: Path) -> None:
    target, origin = output.resolve(), source.resolve()
    advice = "give another output folder"
    if target.is_relative_to(origin) or origin.is_relative_to(target):
        raise ValueError(f"the output {output} overlaps the report {source}: {advice}")
    if target.exists() and not target.is_dir():
        raise ValueError(f"the output {output} is a file: {advice}")
    check_replaceable(output, "report", [output / RESULTS])


def rebuild(
    source: str | Path,
    output: str | Path,
    selection: Selection | None = None,
    layout: Mapping[str, Any] | None = None,
    *,
    tables_only: bool = False,
) -> None:
    """Write the report folder `output` from the results in the report folder `source`.

    `layout` holds the fields of `Layout` that are to differ from the source's.
    """
    source, output, selection = Path(source), Path(output), selection or Selection()
    provenance = read_provenance(source)
    results = read_runs(source, provenance)[RESULTS]
    # Checked here, so that an error names the source's file and not its copy.
    display_names(source, provenance, results)
    chosen = replace(layout_of(source, provenance), **(layout or {}))
    check_unedited(source)
    _check_output(output, source)
    derived = derivable(selection.measures or (), set(results["measure"]))
    results = with_derived(results, derived, label_counts(source))
    provenance = with_measures(provenance, derived)
    everything = all_names(provenance, results)
    kept = kept_names(source, provenance, results, selection)
    record = selected_provenance(source, provenance, everything, kept)
    record["control"] = _control(provenance, selection, kept)
    if record["control"] != provenance["control"]:
        record["config"]["control"] = record["control"]
    if selection.measures:
        record["config"].pop("rank_by", None)
    record.pop("layout", None)
    if chosen != Layout():
        record["layout"] = asdict(chosen)
    with replacing(output, "report") as target:
        _write_runs(source, target, None if kept == everything and not derived else kept, derived)
        _copy_computed(source, target, record)
        text = json.dumps(record, indent=2, ensure_ascii=False)
        write_text(target / "provenance.json", text + "\n")
        write_tables(target)
        if not tables_only:
            write_figures(target)
            write_pages(target)
