"""The view of the thresholds that the rest of the report does not show, and what it changes."""

from dataclasses import replace

from limo.measures.records import find_measure
from limo.report.blocks import Bullets, Caution, Chapter, Finding, Heading, Paragraph, Table, Weight
from limo.report.results.folder import StudyFolder
from limo.report.results.outcomes import dependent_outcomes
from limo.report.results.views import OWN_THRESHOLDS, SHARED_THRESHOLDS, View
from limo.report.sections.ranks import rank_figure
from limo.report.sections.results import by_measure, missing_cells
from limo.report.tables.methods import rank_table
from limo.report.text.absent import absences
from limo.report.text.settings import shared_phrase
from limo.report.text.winners import MAX_NAMED, among_whom, changed_leaders
from limo.report.text.wording import capitalised, listed, title
from limo.thresholds.policy import OWN

#: For each `threshold_scores` of data/fits.csv, the scores that the thresholds are fitted on.
_SOURCES = {
    "held out": "Held-out scores (out-of-fold, leave-one-out or out-of-bag)",
    "training": "Training scores that show no sign of memorising",
    "given": "Given training scores that show no sign of memorising",
    "unchecked": "Training scores of a model that may overfit its training rows",
    "memorised": "Training scores that look memorised",
}
_WARNINGS = {
    "unchecked": "The thresholds of {} are fitted on training scores, and are likely to be poor if "
    "the model memorises its training rows.",
    "memorised": "The training scores of {} look memorised, so thresholds that are fitted on them "
    "are likely to be poor.",
}
_MAX_OPEN_ROWS = 12
_ADVICE = (
    "Scores look memorised if they fit the training rows almost perfectly, and the test rows less "
    "well. For a method that the study trains, set out_of_fold to true: its thresholds are then "
    "fitted on out-of-fold scores."
)


def _methods_by_source(study: StudyFolder) -> dict[str, str]:
    """For each kind of scores, its methods as a phrase. Older folders do not record the kind."""
    fits, phrases = study.data("fits"), {}
    for source in _SOURCES:
        shares = (fits["threshold_scores"] == source).groupby(fits["method"], sort=False).mean()
        if len(shares := shares[shares > 0]):
            phrases[source] = listed(
                name if share == 1 else f"{name} ({max(share, 0.01):.0%} of its fits)"
                for name, share in shares.sort_values(ascending=False, kind="stable").items()
            )
    return phrases


def _warnings(study: StudyFolder) -> list[Finding]:
    methods = _methods_by_source(study)
    texts = [text.format(methods[kind]) for kind, text in _WARNINGS.items() if kind in methods]
    return [Finding(text, weight=Weight.WARNING) for text in texts]


def _own_phrase(study: StudyFolder) -> str:
    own = set(study.own.runs.loc[study.own.runs["threshold"] == OWN, "method"])
    if not own:
        return "the thresholds are fitted as each method's config entry says"
    if own == set(study.methods):
        return "every method predicts by a rule of its own"
    named = listed(method for method in study.methods if method in own)
    return f"a rule of the method's own predicts for {named}, and the study fits those of the rest"


def _introduction(study: StudyFolder, other: View) -> list[Paragraph | Bullets]:
    lead = (
        f"With {OWN_THRESHOLDS}, {_own_phrase(study)}. With {SHARED_THRESHOLDS}, every method's "
        f"scores get the same rule: {shared_phrase(study)}. The rest of this report uses "
        f"{study.view.name}, and this section shows {other.name}."
    )
    if not all(find_measure(key).thresholded for key in study.measures):
        lead += " The other measures need no threshold, and do not change."
    if not (sources := _methods_by_source(study)):
        return [Paragraph(f"{lead} The thresholds are fitted on training rows.")]
    return [
        Paragraph(
            f"{lead} A threshold is chosen for its measure, on these scores of training rows:"
        ),
        Bullets([f"{_SOURCES[source]}: {methods}." for source, methods in sources.items()]),
    ]


def _dependent_tests(study: StudyFolder) -> list[Table]:
    tests = dependent_outcomes(study)
    if tests.empty:
        return []
    columns = {
        "Test": tests["test"],
        "Measure": map(title, tests["measure"]),
        "Method": tests["rival"],
        capitalised(OWN_THRESHOLDS): tests["own"],
        capitalised(SHARED_THRESHOLDS): tests["shared"],
    }
    heading = "Tests whose outcome depends on the thresholds"
    note = (
        f"Ahead and behind mean that {study.control} differs significantly from the rival. The "
        "t-test's numbers are its wins, ties and losses over the datasets."
    )
    table = Table.from_columns("threshold_tests", heading, note, columns, tests, label_columns=3)
    return [replace(table, folded=len(tests) > _MAX_OPEN_ROWS)]


def _finding(study: StudyFolder, table: str) -> list[Finding]:
    ranks = study.both_views[1].ranks.dropna() if study.both_views else None
    # A leader needs a measure on which two methods are ranked.
    if ranks is None or ranks["measure"].is_unique:
        return []
    changes = [
        f"{title(key)} (from {listed(own)} to {listed(shared)})"
        for key, (own, shared) in changed_leaders(study).items()
    ]
    if not changes:
        return [Finding("No measure's leader depends on the thresholds.", table, Weight.DETAIL)]
    if len(changes) > MAX_NAMED:
        changes[MAX_NAMED - 1 :] = [f"{len(changes) - MAX_NAMED + 1} more measures"]
    text = f"From {OWN_THRESHOLDS} to shared ones, the leader changes on {listed(changes)}."
    return [Finding(f"{text} {among_whom(study)}".strip(), table)]


def thresholds(study: StudyFolder) -> Chapter | None:
    if not study.other_view:
        return None
    other, warnings = study.other_view.thresholded(), _warnings(study)
    prefix = "shared" if other.is_shared else "own"
    ranks = f"{prefix}_ranks"
    blocks = [
        *_introduction(study, other),
        *([Paragraph(_ADVICE)] if warnings else []),
        *_dependent_tests(study),
        Heading(f"With {other.name}"),
        *map(Caution, absences(study, other.summary, other)),
        *missing_cells(other.summary),
        rank_table(study, ranks, other.heading("Average ranks"), other.ranks),
        by_measure(study, other, f"{prefix}_measure"),
        rank_figure(study, ranks, other),
    ]
    return Chapter("Thresholds", blocks, _finding(study, ranks) + warnings)
