"""What the report says of the synthetic study."""

from functools import partial

import pandas as pd

from limo.paper.reported import HOW_EXACT, WORST
from limo.paper.reported.figures import relative_values
from limo.paper.reported.tables import UNKNOWN, difference_table, figure_table
from limo.paper.synthetic import figures
from limo.paper.synthetic.comparison import has_papers_data, relative_figure, relative_spreads
from limo.report.blocks import Block, Chapter, Paragraph, Plot
from limo.report.results.folder import StudyFolder

_RELATIVE = "On each measure the best variant has 1, the worst has 0, and the others lie between."
_SUBJECTS = {2: "the measures of scores", 3: "the thresholded measures"}


def _threshold_note(runs: pd.DataFrame) -> str:
    note = " A variant has a threshold for each row (-t(x)), or for each label (-t)."
    # limo 0.3.0 used no global threshold, and did not store this column.
    if "threshold" in runs:
        note += (
            " For micro-F1 and instance-F1, -t is one global threshold, as in the authors' code."
        )
    return note


def _beside_paper(study: StudyFolder, figure: int, runs: pd.DataFrame) -> list[Block]:
    """Figure 2 or 3, with what does not repeat and with its numbers."""
    cells, subject = relative_figure(figure, runs), _SUBJECTS[figure]
    note = _RELATIVE + (_threshold_note(runs) if figure == 3 else "")
    worst, relative = cells[cells["method"] == WORST], cells[cells["method"] != WORST]
    caption = (
        f"The paper's Figure {figure}, with ours in the line below: {subject}. {note} Our worst "
        "values differ from its own by at most "
        f"{(worst['ours'] - worst['paper']).abs().max():.3f}. {HOW_EXACT[figure]}"
    )
    spreads = relative["measure"].map(relative_spreads(runs))
    return [
        Plot(f"paper_figure_{figure}", caption, partial(relative_values, cells)),
        *difference_table(figure, relative.assign(spread=spreads, cause=UNKNOWN)),
        figure_table(figure, subject, note, cells),
    ]


def chapter(study: StudyFolder) -> Chapter | None:
    # limo 0.2.0 and before stored results on other data.
    if not has_papers_data(study):
        return None
    points, runs = (study.stored_data(f"synthetic_{name}") for name in ("points", "results"))
    lead = (
        f"As in the paper, each of {runs['split'].nunique()} repeats draws {len(points):,} points "
        "and holds out half, and each active λ is 100. We add a constant feature, which the paper "
        "does not mention but its values need."
    )
    caption = (
        "The paper's Figure 1: its four regions and their labels, with our first repeat's points."
    )
    data = Plot("paper_figure_1", caption, partial(figures.triangles, points))
    blocks: list[Block] = [Paragraph(lead), data]
    for figure in _SUBJECTS:
        blocks += _beside_paper(study, figure, runs)
    return Chapter("Synthetic study", blocks)
