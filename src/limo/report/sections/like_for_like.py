"""The thresholded measures when every method gets the same threshold rule."""

from limo.analysis.ranks import measures_in
from limo.report.blocks import Chapter, Paragraph
from limo.report.cells import rank_table
from limo.report.folder import StudyFolder
from limo.report.sections.findings import leaders, rank_figure
from limo.report.sections.results import by_measure, missing_cells
from limo.report.wording import counted, family_title, listed, title


def like_for_like(study: StudyFolder) -> Chapter | None:
    summary, ranks = study.calibrated_summary, study.calibrated_ranks
    if summary.empty:
        return None
    keys = measures_in(summary)
    protocol_ranks = study.ranks[study.ranks["measure"].isin(keys)]
    used = study.data("calibrated").groupby("measure")["threshold"].first()
    families = listed(f"{family_title(used[key])} for {title(key)}" for key in keys)
    caption = "Average ranks on the thresholded measures when all methods get the same rule."
    blocks = [
        Paragraph(
            "Under the study's protocol, each method has the threshold rule that its config "
            "entry names. Here every method's stored scores get the same "
            f"family of threshold: {families}. It is fitted on training rows: on training scores, "
            "leave-one-out scores for neighbour methods and out-of-fold scores for tuned methods. "
            "The other measures need no threshold, and do not change."
        ),
        *missing_cells(summary),
        rank_figure(study, "like_for_like_ranks", caption, ranks),
        rank_table("like_for_like_ranks", "Average ranks, like for like", ranks, study.grouping),
        rank_table(
            "protocol_ranks",
            "Average ranks under the study's protocol",
            protocol_ranks,
            study.grouping,
        ),
        by_measure(study, "like_for_like", ", like for like", summary, ranks),
    ]
    finding = (
        f"With the same threshold rule for every method, the best average rank on the "
        f"{counted(len(keys), 'thresholded measure')} goes to {leaders(ranks)}; under the "
        f"study's protocol, to {leaders(protocol_ranks)}."
    )
    return Chapter("Like for like", blocks, [finding] if study.rivals else [])
