"""Tests over datasets and within them, and what they can and cannot show."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

import pandas as pd

from limo.analysis.ranks import dataset_ranks
from limo.analysis.resampled import win_tie_loss
from limo.analysis.significance import (
    ALPHA,
    MIN_DATASETS,
    bonferroni_dunn,
    friedman_tests,
    smallest_holm_p,
    wilcoxon_holm,
)
from limo.report.blocks import (
    Block,
    Caution,
    Cell,
    Chapter,
    Choice,
    Columns,
    Finding,
    Heading,
    Paragraph,
    Plot,
    Table,
    Weight,
)
from limo.report.figures.ranks import critical_difference_diagram
from limo.report.figures.style import looks_of
from limo.report.results import outcomes
from limo.report.results.folder import StudyFolder
from limo.report.tables.cells import MISSING, count, number, numbers, p_value
from limo.report.text.absent import absences
from limo.report.text.wording import counted, listed, title

Part = tuple[list[Block], list[Finding]]

# Demšar's rule of thumb trusts the large-sample tests past this many datasets.
_FEW_DATASETS = 10


def _with_daggers(study: StudyFolder, table: Table, test: str) -> Table:
    """Mark the outcomes that depend on the thresholds, in a table with a row for each measure."""
    tests = outcomes.dependent_outcomes(study)
    tests = tests[tests["test"] == test]
    if tests.empty or not study.other_view:
        return table
    # Friedman's test has no rival.
    places = set(zip(map(title, tests["measure"]), tests["rival"].replace("", "p"), strict=True))
    columns = {column for _, column in places}

    def marked(row: list[Cell]) -> list[Cell]:
        return [
            replace(cell, mark="†" * ((row[0].text, column) in places))
            if column in columns
            else cell
            for column, cell in zip(table.header, row, strict=True)
        ]

    note = f"{table.note} †: the outcome is another with {study.other_view.name}; see Thresholds."
    rows, footer = ([*map(marked, part)] for part in (table.rows, table.footer))
    return replace(table, rows=rows, footer=footer, note=note)


def _friedman_table(study: StudyFolder, tests: pd.DataFrame) -> Table:
    columns: Columns = {
        "Measure": map(title, tests["measure"]),
        "Datasets": map(count, tests["datasets"]),
        "Methods": map(count, tests["methods"]),
        "χ²": numbers(tests["chi_square"], ".2f"),
        "Critical χ²": numbers(tests["critical_chi_square"], ".2f"),
        "F": numbers(tests["f_statistic"], ".2f"),
        "Critical F": numbers(tests["critical_f"], ".2f"),
        "p": map(p_value, tests["p_value"]),
        "CD": numbers(tests["critical_difference"], ".2f"),
    }
    heading = study.view.heading("Friedman test with the Iman–Davenport correction")
    note = (
        f"Bold marks p < {ALPHA}, not adjusted for the number of measures. χ² is corrected for "
        f"ties. The critical values are at {ALPHA}: for k methods and N datasets, χ² has k − 1 "
        "degrees of freedom, and F has k − 1 and (k − 1)(N − 1). "
        "Where all datasets agree, F is infinite and p is the exact chance of that. CD is "
        "Nemenyi's critical difference; n/a means fewer than two complete datasets or three "
        "methods."
    )
    return Table.from_columns("friedman", heading, note, columns, tests)


def _plots(study: StudyFolder, measure: str) -> list[Block]:
    """Nemenyi's diagram, and Bonferroni–Dunn's if the control has the measure."""
    cells, stem = study.summary[study.summary["measure"] == measure], study.measure_stems[measure]
    ranks, thresholds = dataset_ranks(cells, measure), study.view.thresholds([measure])
    draw = partial(critical_difference_diagram, ranks, measure, looks_of(study))
    subject = study.view.heading(f"Average ranks on {title(measure)}", [measure])
    caption = (
        f"{subject}, by Nemenyi's test. A bar joins methods that are not significantly different "
        "(5% level). The ruler is the critical difference (CD)."
    )
    caption = " ".join([caption, *absences(study, cells)])
    plots: list[Block] = [Plot(f"critical_difference_{stem}", caption, draw, thresholds)]
    if study.control in ranks:
        caption = (
            f"{subject}, by the Bonferroni–Dunn test. The band reaches one critical difference "
            f"(CD) to each side of {study.control}. A method outside it differs significantly "
            f"from {study.control} (5% level)."
        )
        plots.append(
            Plot(f"bonferroni_dunn_{stem}", caption, partial(draw, study.control), thresholds)
        )
    return plots


def _bonferroni_dunn(study: StudyFolder) -> list[Block]:
    tests = bonferroni_dunn(study.summary, study.control)
    if tests.empty:
        return []
    rows = _grid(study, tests, map(_signed_p_value, tests["p_adjusted"], tests["rank_lead"]))
    gaps = tests.groupby("measure")["critical_difference"].first()
    for key, row in zip(study.ordered_measures, rows, strict=True):
        row.append(number(gaps.get(key), ".2f"))
    table = Table(
        "bonferroni_dunn",
        study.view.heading(f"Bonferroni–Dunn test of {study.control} against each method"),
        "Two-sided p-values for the gap in average rank, multiplied by the number of rivals. "
        f"(+): {study.control} is ahead; (−): it is behind. Bold marks p < {ALPHA}, which is a gap "
        "larger than CD. Read it only where Friedman's test finds a difference.",
        ["Measure", *study.rivals, "CD"],
        rows,
        tests,
    )
    return [study.layout.arranged(_with_daggers(study, table, outcomes.BONFERRONI_DUNN))]


def _friedman(study: StudyFolder) -> Part:
    tests = friedman_tests(study.summary).set_index("measure")
    tests = tests.loc[study.ordered_measures].reset_index()
    tested = tests.dropna(subset="p_value")
    if tested.empty:
        reason = (
            "Friedman's test and the critical-difference diagrams are left out: they need at least "
            "three methods, with values on the same two datasets."
        )
        return [Caution(reason)], []
    diagrams: dict[str, list[Block]] = {}
    for row in study.view.counted(tested).itertuples():
        diagram = _plots(study, row.measure)
        if row.p_value >= ALPHA:
            warning = "Friedman's test finds no difference here, so read no gap as significant."
            diagram.append(Caution(warning))
        diagrams[title(row.measure)] = diagram
    finding = (
        f"Friedman's test finds a difference among the methods on "
        f"{(tested['p_value'] < ALPHA).sum()} of {counted(len(tested), 'measure')} "
        f"(p < {ALPHA})."
    )
    if len(study.datasets) <= _FEW_DATASETS:
        finding += f" With {len(study.datasets)} datasets, tests over datasets have little power."
    table = _with_daggers(study, _friedman_table(study, tests), outcomes.FRIEDMAN)
    blocks = [Choice("Measure", diagrams), table, *_bonferroni_dunn(study)]
    if len(diagrams) < len(tested):
        note = "Only the main measures have diagrams. limo report --measures gives others."
        blocks.append(Paragraph(note))
    return blocks, [Finding(finding, table.name, Weight.DETAIL)]


def _grid(study: StudyFolder, tests: pd.DataFrame, cells: Iterable[Cell]) -> list[list[Cell]]:
    """Measures × rivals, from one cell for each row of `tests`."""
    found = dict(zip(tests.set_index(["measure", "rival"]).index, cells, strict=True))
    return [
        [Cell(title(key)), *(found.get((key, rival), MISSING) for rival in study.rivals)]
        for key in study.ordered_measures
    ]


def _signed_p_value(p: float, lead: float) -> Cell:
    cell = p_value(p)
    if pd.isna(p) or lead == 0:
        return cell
    sign, tone = ("+", "good") if lead > 0 else ("−", "bad")
    return replace(cell, text=f"{cell.text} ({sign})", tone=tone if cell.bold else "")


def _wilcoxon(study: StudyFolder) -> list[Block]:
    tests = wilcoxon_holm(study.summary, study.control)
    table = Table(
        "wilcoxon_holm",
        study.view.heading(f"Wilcoxon signed-rank test of {study.control} against each method"),
        "Two-sided p-values over the datasets' means, with Holm's adjustment within each "
        f"measure. (+): {study.control} is ahead; (−): it is behind. Bold marks p < {ALPHA}.",
        ["Measure", *study.rivals],
        _grid(study, tests, map(_signed_p_value, tests["p_holm"], tests["signed_rank_sum"])),
        tests,
    )
    blocks: list[Block] = [study.layout.arranged(_with_daggers(study, table, outcomes.WILCOXON))]
    # A measure that some methods lack has fewer rivals, and so the milder adjustment.
    n_rivals = min(tests["measure"].value_counts(), default=0)
    if (smallest := smallest_holm_p(len(study.datasets), n_rivals)) >= ALPHA:
        blocks.append(
            Caution(
                f"With {len(study.datasets)} datasets and {counted(n_rivals, 'rival')}, "
                f"this test cannot reach p < {ALPHA}: winning on every dataset gives "
                f"{smallest:.3f}. Its silence is no evidence that the methods are equal."
            )
        )
    return blocks


def _tally_cell(wins: int, ties: int, losses: int) -> Cell:
    return Cell(f"{wins} / {ties} / {losses}", wins - losses) if wins + ties + losses else MISSING


def _within_datasets(study: StudyFolder) -> Part:
    single = list(study.facts.index[study.facts["splits"] < 2])
    if len(single) == len(study.datasets):
        return [Caution("Wins, ties and losses are left out: the t-test needs two splits.")], []
    counts = win_tie_loss(study.on_distinct_splits(study.results), study.control, study.test_shares)
    tally = ["wins", "ties", "losses"]
    totals = counts.groupby("rival")[tally].sum().reindex(study.rivals, fill_value=0)
    table = Table(
        "win_tie_loss",
        study.view.heading(f"Wins / ties / losses of {study.control} against each method"),
        f"Datasets on which {study.control} is significantly better, not significantly "
        f"different, or significantly worse, by the corrected resampled t-test at {ALPHA}, "
        "with no adjustment for the number of tests.",
        ["Measure", *study.rivals],
        _grid(study, counts, map(_tally_cell, counts["wins"], counts["ties"], counts["losses"])),
        counts,
        footer=[[Cell("total"), *(_tally_cell(*row) for row in totals.to_numpy().tolist())]],
    )
    blocks: list[Block] = [study.layout.arranged(_with_daggers(study, table, outcomes.T_TEST))]
    if untested := int(counts["untested"].sum()):
        cause = f" One split only: {listed(single)}." if single else ""
        blocks.append(
            Caution(
                f"Not counted, as the test needs at least two splits with values: "
                f"{counted(untested, 'comparison')}.{cause}"
            )
        )
    wins, ties, losses = totals.sum()
    finding = (
        f"Within datasets, {study.control} is significantly better than a rival in {wins:,} of "
        f"{counted(wins + ties + losses, 'comparison')} and significantly worse in {losses:,}, by "
        "the corrected resampled t-test, not adjusted for the number of tests."
    )
    return blocks, [Finding(finding, table.name, Weight.DETAIL)] if wins + ties + losses else []


def _over_datasets(study: StudyFolder) -> Part:
    if len(study.datasets) < MIN_DATASETS:
        reason = (
            "Friedman's, Nemenyi's and Wilcoxon's tests are left out: with fewer than "
            f"{MIN_DATASETS} datasets they say too little. Repeated splits of one dataset are not "
            "more datasets."
        )
        return [Caution(reason)], []
    lead = (
        "Each dataset counts once, by its mean: repeated splits share rows, so they are not "
        "independent datasets."
    )
    if len(study.datasets) <= _FEW_DATASETS:
        lead += (
            f" With {len(study.datasets)} datasets the tests have little power, and Friedman's "
            "and Nemenyi's p-values are rough approximations."
        )
    blocks, findings = _friedman(study)
    return [Paragraph(lead), *blocks, *_wilcoxon(study)], findings


def significance(study: StudyFolder) -> Chapter:
    if not study.rivals:
        return Chapter("Significance", [Caution("No test is run: they need two methods.")])
    over, over_findings = _over_datasets(study)
    within, within_findings = _within_datasets(study)
    blocks: list[Block] = [Heading("Over datasets"), *over, Heading("Within each dataset"), *within]
    if absent := absences(study, study.summary):
        consequence = "A measure's tests count only the methods that it has; n/a marks the rest."
        blocks.insert(0, Caution(" ".join([*absent, consequence])))
    return Chapter("Significance", blocks, over_findings + within_findings)
