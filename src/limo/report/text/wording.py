"""How measures, lists and counts are put into words."""

from collections.abc import Iterable, Mapping
from typing import Any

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


def listed(items: Iterable[str], joint: str = "and") -> str:
    """The items as a phrase, such as: a, b and c."""
    *first, last = items
    return f"{', '.join(first)} {joint} {last}" if first else last


def names_by_value(values: Mapping[str, Any]) -> dict[Any, list[str]]:
    """The names that have each value, so that one sentence can cover them. Skips empty values."""
    names: dict[Any, list[str]] = {}
    for name, value in values.items():
        if value:
            names.setdefault(value, []).append(name)
    return names


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
