"""The three LIMO variants on synthetic data."""

from limo._deferred import Deferred
from limo.paper import trains_limo
from limo.sections.unit import Computation, Section

SECTION = Section(
    "synthetic",
    Deferred(f"{__name__}.text:chapter"),
    optional=True,
    subject=trains_limo,
    computation=Computation(
        Deferred(f"{__name__}.experiment:compute"),
        tables=(
            "data/synthetic_points.csv",
            "data/synthetic_results.csv",
            "data/synthetic_margins.csv",
        ),
    ),
)
