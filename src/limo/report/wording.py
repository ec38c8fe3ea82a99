"""How measures, lists and counts are put into words."""

import re
from collections.abc import Iterable

from limo.measures.records import find_measure

DIRECTIONS = "↑ higher is better, ↓ lower is better."


def title(measure: str) -> str:
    return find_measure(measure).title


def directed(measure: str) -> str:
    """The measure's title with an arrow towards its better values."""
    return f"{title(measure)} {'↑' if find_measure(measure).higher_is_better else '↓'}"


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def family_title(family: str) -> str:
    return family.replace("_", " ")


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
