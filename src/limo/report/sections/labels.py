"""Precision, recall and F1 against a label's frequency."""

from limo.report.blocks import Chapter, Explorer, Paragraph
from limo.report.results.folder import StudyFolder
from limo.report.text.wording import title


def labels(study: StudyFolder) -> Chapter | None:
    counts, view = study.label_counts
    if counts.empty:
        return None
    lead = (
        "The table data/labels.csv counts each label's right and wrong predictions, as each "
        f"method makes them for {title(counts['measure'].iloc[0])}. The page plots them with "
        f"{view.name}. The counts are summed over the splits, so the mean over labels need not "
        "equal a macro measure."
    )
    if view is not study.view:
        lead += f" Some of the results are too old to have counts with {study.view.name}."
    return Chapter("Labels", [Paragraph(lead), Explorer("labels")])
