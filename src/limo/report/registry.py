"""Every section of a report, in order."""

from dataclasses import replace
from pkgutil import resolve_name
from typing import Any

from limo._deferred import Deferred
from limo.report.outline import Outline, Section


def _generic(name: str, function: str, **keys: Any) -> Section:
    return Section(name, Deferred(f"limo.report.sections.{function}"), **keys)


def _declared_in(module: str) -> Section:
    return resolve_name(f"{module}:SECTION")


_TABS = {
    "Results": (
        _generic("results", "results:results"),
        _generic("ranks", "ranks:ranks"),
        _generic("seeds", "seeds:seeds"),
        _generic("curves", "curves:sweep_curves", uses_training_labels=False),
        _generic("ablation", "ablation:ablation"),
        _generic("fixed_splits", "published:fixed_splits", optional=True),
        _generic("published", "published:published_results", optional=True),
    ),
    "Compare": (
        _generic("head_to_head", "ranks:head_to_head"),
        _generic("significance", "significance:significance"),
    ),
    "Thresholds": (
        _generic("thresholds", "thresholds:thresholds"),
        _declared_in("limo.paper.margins"),
    ),
    "The paper": (
        _declared_in("limo.paper.reproduction"),
        _declared_in("limo.paper.theory"),
        _declared_in("limo.paper.synthetic"),
        _declared_in("limo.paper.verdicts"),
        _declared_in("limo.paper.fidelity"),
    ),
    "Details": (
        _generic("labels", "labels:labels"),
        _generic("tuning", "tuning:tuning"),
        _declared_in("limo.paper.solver"),
        _generic("cost", "cost:fit_time"),
    ),
    "Set-up": (
        _generic("setup", "setup:datasets_and_methods"),
        _generic("provenance", "provenance:provenance"),
    ),
}
_SECTIONS = [replace(section, tab=tab) for tab, sections in _TABS.items() for section in sections]
SECTIONS = {section.name: section for section in _SECTIONS}
OPTIONAL = tuple(section.name for section in _SECTIONS if section.optional)


def sections_of(outline: Outline) -> list[Section]:
    """The sections that a study has."""
    return [section for section in _SECTIONS if section.is_in(outline)]
