"""What a section of the report declares about itself."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from limo._deferred import Deferred


@dataclass(frozen=True)
class Outline:
    """What decides which sections a study has."""

    #: The config's `sections`.
    asked: tuple[str, ...]
    #: The `estimator` of each method.
    estimators: tuple[str, ...]


@dataclass(frozen=True)
class Computation:
    """Work that a section needs beyond the study's results. It becomes a rule of the workflow."""

    #: Takes a `ComputeSection` task, and gives a data frame for the stem of each of `tables`.
    function: Deferred
    #: CSV files in the report's folder.
    tables: tuple[str, ...]
    #: Whether it reads the config's `solver_dataset`.
    reads_dataset: bool = False
    #: Whether it reads every dataset, with the stored scores of every method.
    reads_scores: bool = False
    #: The time to ask a cluster for.
    minutes: int = 10


@dataclass(frozen=True)
class Section:
    """A part of the report: its outputs, its computation, its text and its figures."""

    name: str
    #: Takes a `StudyFolder`, and gives a `Chapter` of text, tables and figures, or None.
    chapter: Deferred
    #: Whether a study has it only if the config's `sections` names it.
    optional: bool = False
    #: For a section that is not optional: whether a study has it. By default, every study does.
    applies: Callable[[Outline], bool] | None = None
    #: For an optional section: whether a study has the methods that it is about. A report that is
    #: rebuilt without them loses the section.
    subject: Callable[[Outline], bool] | None = None
    computation: Computation | None = None
    #: CSV files made from the results, each by a function of the `StudyFolder`.
    exports: Mapping[str, Deferred] = field(default_factory=dict)
    #: Gives a `Grouping`, by which the whole report then arranges its measures.
    grouping: Deferred | None = None
    #: Takes a study's provenance, and says what the section will lack and why, or nothing.
    notice: Callable[[dict[str, Any]], str] | None = None
    #: Whether its tables and figures rest on the study's own training labels.
    uses_training_labels: bool = True
    #: Whether it comes before the chapter of findings.
    opens_report: bool = False
    #: The page's tab that shows it. The registry sets this.
    tab: str = ""

    def is_in(self, outline: Outline) -> bool:
        if self.optional:
            return self.name in outline.asked
        return self.applies is None or self.applies(outline)
