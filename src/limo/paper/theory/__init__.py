"""The paper's table of which margin optimises which measure, checked by running it."""

from limo._deferred import Deferred
from limo.paper import trains_limo
from limo.report.outline import Computation, Section

SECTION = Section(
    "theory",
    Deferred(f"{__name__}.text:chapter"),
    optional=True,
    subject=trains_limo,
    uses_training_labels=False,
    computation=Computation(
        Deferred(f"{__name__}.checks:compute"),
        tables=("theory.csv", "data/counterexamples.csv", "data/micro_auc_curve.csv"),
    ),
)
