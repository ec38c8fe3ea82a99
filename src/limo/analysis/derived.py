"""Values of a measure that follow from those stored for another."""

from collections.abc import Collection, Iterable, Mapping

import pandas as pd

from limo.measures.records import built_in_measure

_VALUE_COLUMNS = ("value", "seed_std", "validation_value")


def derivable(wanted: Iterable[str], stored: Collection[str]) -> dict[str, str]:
    """Each wanted measure that is not stored but follows from one that is, with that one."""
    records = filter(None, (built_in_measure(key) for key in wanted if key not in stored))
    return {r.key: r.normalises for r in records if r.normalises and r.normalises in stored}


def with_derived(
    table: pd.DataFrame, sources: Mapping[str, str], label_counts: Mapping[str, int]
) -> pd.DataFrame:
    """`table` with rows for each measure in `sources`. Its numbers may be held as text."""
    if "measure" not in table:
        return table
    parts = [table]
    for key, source in sources.items():
        rows = table[table["measure"] == source]
        if len(rows):
            counts = rows["dataset"].map(label_counts)
            scaled = {c: rows[c].map(float) / counts for c in _VALUE_COLUMNS if c in rows}
            parts.append(rows.assign(measure=key, **scaled))
    return pd.concat(parts, ignore_index=True)
