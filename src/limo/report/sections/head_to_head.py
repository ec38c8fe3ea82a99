"""The methods in order on one dataset, and any two of them side by side."""

from limo.report.blocks import Chapter, Explorer
from limo.report.folder import StudyFolder


def head_to_head(study: StudyFolder) -> Chapter | None:
    if not study.rivals:
        return None
    return Chapter("Head to head", [Explorer("order"), Explorer("head-to-head")])
