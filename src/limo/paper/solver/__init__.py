"""How LIMO's solvers converge, and which λ suit which measures."""

from limo._deferred import Deferred
from limo.paper import optional_section
from limo.report.outline import Computation

SECTION = optional_section(
    "solver",
    computation=Computation(
        Deferred(f"{__name__}.experiment:compute"),
        tables=("data/convergence.csv", "data/lambda_map.csv"),
        reads_dataset=True,
        minutes=60,
    ),
)
