"""How measures, lists and counts are put into words."""

import re
from collections.abc import Iterable

from limo.measures.records import DOUBLE, INSTANCE_WISE, LABEL_WISE, MEASURES

MARGIN_TITLES = {
    LABEL_WISE: "label-wise margin",
    INSTANCE_WISE: "instance-wise margin",
    DOUBLE: "both margins",
    "either": "either margin",
}
DIRECTIONS = "↑ higher is better, ↓ lower is better."


def title(measure: str) -> str:
    return MEASURES[measure].title


def directed(measure: str) -> str:
    """The measure's title with an arrow towards its better values."""
    return f"{title(measure)} {'↑' if MEASURES[measure].higher_is_better else '↓'}"


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def family_title(family: str) -> str:
    return family.replace("_", " ")


def by_margin(measures: Iterable[str]) -> dict[str, list[str]]:
    """The measures, grouped by the margin that optimises them."""
    keys = list(measures)
    groups = {
        margin: [key for key in keys if MEASURES[key].margin == margin] for margin in MARGIN_TITLES
    }
    return {margin: group for margin, group in groups.items() if group}


def in_margin_order(measures: Iterable[str]) -> list[str]:
    return [key for group in by_margin(measures).values() for key in group]


def listed(items: Iterable[str]) -> str:
    """The items as a phrase, such as: a, b and c."""
    *first, last = items
    return f"{', '.join(first)} and {last}" if first else last


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def file_stems(names: Iterable[str]) -> dict[str, str]:
    """For each name a different stem that is safe in a path and in LaTeX's \\input."""
    stems: dict[str, str] = {}
    for name in names:
        stem = base = re.sub(r"[^a-z0-9]+", "_", name.lower()).strip("_")[:60] or "unnamed"
        copies = 1
        while stem in stems.values():
            copies += 1
            stem = f"{base}_{copies}"
        stems[name] = stem
    return stems
