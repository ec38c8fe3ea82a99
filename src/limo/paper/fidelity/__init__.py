"""Our LIMO variants beside runs of the authors' code."""

from limo.paper import optional_section

SECTION = optional_section("fidelity")
