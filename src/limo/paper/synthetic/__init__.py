"""The three LIMO variants on the paper's synthetic data: its Figures 1 to 3."""

from limo._deferred import Deferred
from limo.paper import optional_section
from limo.report.outline import Computation

LABELS = "ABCD"
#: The square's diagonals cut it into four triangles. For each, its labels and its direction.
TRIANGLES = {"ABCD": (0, 1), "ABD": (0, -1), "A": (-1, 0), "BC": (1, 0)}

SECTION = optional_section(
    "synthetic",
    uses_training_labels=False,
    computation=Computation(
        Deferred(f"{__name__}.experiment:compute"),
        tables=("data/synthetic_points.csv", "data/synthetic_results.csv"),
    ),
)
