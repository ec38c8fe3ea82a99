"""All that is about Wu and Zhou's paper (ICML 2017). The rest of limo imports none of it.

Each subpackage is one section of the report, and declares itself as `SECTION`.
"""

from typing import Any

from limo._deferred import Deferred
from limo.report.outline import Outline, Section

_LIMO = ("limo.LIMO", "limo.LIMOCV", "limo.LIMO.for_measure")
_ABOUT_THE_THEORY = ("theory", "synthetic", "solver")


def trains_limo(outline: Outline) -> bool:
    return any(name.replace(":", ".") in _LIMO for name in outline.estimators)


def is_about_limo(outline: Outline) -> bool:
    """Whether a study trains LIMO, or asks for a section on its theory."""
    return trains_limo(outline) or any(name in _ABOUT_THE_THEORY for name in outline.asked)


def optional_section(name: str, **fields: Any) -> Section:
    """A section on LIMO that a config may ask for. The subpackage `name` has its text."""
    chapter = Deferred(f"limo.paper.{name}.text:chapter")
    return Section(name, chapter, optional=True, subject=trains_limo, **fields)
