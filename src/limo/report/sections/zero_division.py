"""What the report says of 0/0, and of the rows with no label."""

from limo.measures.records import find_measure
from limo.report.blocks import Block, Caution, Paragraph
from limo.report.results.folder import StudyFolder
from limo.report.text.wording import listed, title

_MEANS_OVER_ROWS = ("instance_f1", "jaccard")
# A smaller share does not show in three decimals.
_SMALLEST_SHARE = 0.0005


def _with_zero_division(measures: list[str]) -> list[str]:
    return [key for key in measures if "zero_division" in find_measure(key).takes]


def cap_notes(
    study: StudyFolder, measures: list[str], datasets: list[str] | None = None
) -> list[str]:
    """How the rows with no label limit or lift some of `measures`, if they do."""
    keys = [key for key in measures if key in _MEANS_OVER_ROWS]
    shares = study.facts.loc[datasets or study.datasets, "unlabelled_share"]
    shares = shares[shares >= _SMALLEST_SHARE]
    if not keys or shares.empty:
        return []
    named = listed(map(title, keys))
    values = shares if study.zero_division else 1 - shares
    where = listed(
        f"{value:.{2 if 0.01 <= value <= 0.99 else 3}f} on {name}" for name, value in values.items()
    )
    if study.zero_division:
        return [
            f"A row with no label scores 1 if nothing is predicted for it, so for {named} "
            f"predicting nothing already gives about {where}."
        ]
    return [f"A row with no label always scores 0, so {named} cannot exceed about {where}."]


def zero_division_notes(study: StudyFolder) -> list[Block]:
    keys = _with_zero_division(study.ordered_measures)
    if not keys:
        return []
    convention = (
        f"In {listed(map(title, keys))}, 0/0 counts as {study.zero_division}. It arises where a "
        "row or a label has no positive, or none is predicted. The config key zero_division sets "
        "this."
    )
    return [Paragraph(convention), *map(Caution, cap_notes(study, keys))]


def other_convention(study: StudyFolder, measures: list[str]) -> list[Block]:
    """A caution for figures from elsewhere, if this study changed what 0/0 counts as."""
    keys = _with_zero_division(measures)
    if not keys or not study.zero_division:
        return []
    named = listed(map(title, keys))
    return [Caution(f"This study counts 0/0 as 1. That alone may explain a difference in {named}.")]
