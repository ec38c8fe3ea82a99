"""The paper's table of which margin optimises which measure, checked by running it."""

from limo._deferred import Deferred
from limo.paper import optional_section
from limo.report.outline import Computation

SECTION = optional_section(
    "theory",
    uses_training_labels=False,
    computation=Computation(
        Deferred(f"{__name__}.checks:compute"),
        tables=("theory.csv", "data/counterexamples.csv", "data/micro_auc_curve.csv"),
    ),
)
