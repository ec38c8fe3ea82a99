"""The definitions of the eleven measures, and the tables of the theory's checks."""

from dataclasses import replace

import pandas as pd

from limo.measures.records import EFFECTIVENESS, MEASURES
from limo.paper.grouping import BY_MARGIN
from limo.report.blocks import Cell, Columns, Table
from limo.report.tables.cells import count, numbers
from limo.report.text.wording import directed, family_title, title

_MARKS = {"yes": "✓", "no": "✗", "conditional": "(✓)", "invalid": "?"}
_ROWS, _LABELS = r"\frac{1}{m}\sum_i", r"\frac{1}{l}\sum_j"
_ROW_PAIRS = r"{|Y_{i\cdot}^+|\,|Y_{i\cdot}^-|}"
_IN_ROW = r"(u,v)\in Y_{i\cdot}^+\times Y_{i\cdot}^-"
#: In the paper's order: each measure in words, and as a LaTeX formula.
_DEFINITIONS = {
    "hamming_loss": (
        "The share of all decisions that is wrong.",
        r"\frac{1}{ml}\sum_{i,j}[h_{ij}\neq y_{ij}]",
    ),
    "ranking_loss": (
        "A row's share of (relevant, irrelevant) pairs that are reversed or tied.",
        rf"{_ROWS}\frac{{|\{{{_IN_ROW}:f_{{iu}}\leq f_{{iv}}\}}|}}{_ROW_PAIRS}",
    ),
    "one_error": (
        "The share of rows whose top label is irrelevant.",
        rf"{_ROWS}[\arg\max_j f_{{ij}}\notin Y_{{i\cdot}}^+]",
    ),
    "coverage": (
        "The worst rank of a row's relevant labels, minus 1.",
        rf"{_ROWS}(\max_{{u\in Y_{{i\cdot}}^+}}r_{{iu}}-1)",
    ),
    "average_precision": (
        "A row's mean precision at the ranks of its relevant labels.",
        _ROWS + r"\frac{1}{|Y_{i\cdot}^+|}\sum_{u\in Y_{i\cdot}^+}"
        r"\frac{|\{w\in Y_{i\cdot}^+:r_{iw}\leq r_{iu}\}|}{r_{iu}}",
    ),
    "macro_f1": (
        "F1, averaged over labels.",
        _LABELS + r"\frac{2\sum_i y_{ij}h_{ij}}{\sum_i(y_{ij}+h_{ij})}",
    ),
    "instance_f1": (
        "F1, averaged over rows.",
        _ROWS + r"\frac{2\sum_j y_{ij}h_{ij}}{\sum_j(y_{ij}+h_{ij})}",
    ),
    "micro_f1": (
        "F1 of the whole matrix.",
        r"\frac{2\sum_{i,j}y_{ij}h_{ij}}{\sum_{i,j}(y_{ij}+h_{ij})}",
    ),
    "macro_auc": (
        "A label's share of (positive, negative) pairs of rows that are in order.",
        _LABELS + r"\frac{|\{(a,b)\in Y_{\cdot j}^+\times Y_{\cdot j}^-:f_{aj}>f_{bj}\}|}"
        r"{|Y_{\cdot j}^+|\,|Y_{\cdot j}^-|}",
    ),
    "instance_auc": (
        "A row's share of (relevant, irrelevant) pairs that are in order.",
        rf"{_ROWS}\frac{{|\{{{_IN_ROW}:f_{{iu}}>f_{{iv}}\}}|}}{_ROW_PAIRS}",
    ),
    "micro_auc": (
        "The whole matrix's share of (positive, negative) pairs that are in order.",
        r"\frac{|\{(p,q)\in Y^+\times Y^-:f_p>f_q\}|}{|Y^+|\,|Y^-|}",
    ),
}


def definition_table() -> Table:
    records = [(key, *definition) for key, definition in _DEFINITIONS.items()]
    return Table(
        "paper_table_1",
        "limo's definitions of the eleven measures",
        "They have not been checked against the paper's Table 1. There are m rows and l labels, "
        "with true labels y, scores f, ranks r and predictions h. Y⁺ and Y⁻ are the positives and "
        "negatives of row i, of label j or of the matrix. [·] is 1 if true, and else 0. The paper "
        "assumes that scores never tie. In limo a tie takes the worst rank, counts ½ in an AUC, "
        "and is shared in one-error.",
        ["Measure", "Definition"],
        [[Cell(directed(key)), Cell(words, formula=formula)] for key, words, formula in records],
        pd.DataFrame(records, columns=["measure", "definition", "formula"]),
    )


def summary_table(checks: pd.DataFrame) -> Table:
    paper = checks["claimed"].replace("conditional", "yes")
    cases = checks[["measure", "effectiveness"]].assign(paper=paper, ours=checks["observed"])
    marks = {
        (row.measure, row.effectiveness): Cell(f"{_MARKS[row.paper]} / {_MARKS[row.ours]}")
        for row in cases.itertuples()
    }
    rows = []
    for key in BY_MARGIN.ordered(MEASURES):
        families = " or ".join(map(family_title, MEASURES[key].threshold_families)) or "none"
        rows.append([Cell(title(key)), *(marks[key, k] for k in EFFECTIVENESS), Cell(families)])
    return Table(
        "paper_table_2",
        "The paper's Table 2, with our checks: which effective scores optimise a measure",
        "Each cell has the paper's mark and then ours. ✓: such scores optimise the measure. ✗: "
        "they need not. (✓): only in the limit, for some score distributions. ?: our check failed. "
        "A measure of predictions takes the best threshold of the kind named. The file theory.csv "
        "has the evidence for each case.",
        ["Measure", *(kind.capitalize() for kind in EFFECTIVENESS), "Threshold"],
        rows,
        cases,
    )


def bound_table(bounds: pd.DataFrame) -> Table:
    columns: Columns = {
        "Theorem": map(str, bounds["theorem"]),
        "Measure": map(title, bounds["measure"]),
        "Matrices": map(count, bounds["matrices"]),
        "Bound broken": [replace(count(n), tone="bad" if n else "") for n in bounds["broken"]],
        "By at most": numbers(bounds["worst"]),
    }
    heading = "Do the bounds hold when thresholds are misplaced?"
    note = (
        "Theorem 4 is about label-wise effective scores. If a row has n relevant labels and its "
        "threshold misplaces ε labels, let b = min(2(n − ε) / (2n − ε), 2n / (2n + ε)). It says "
        "that instance-F1 and micro-F1 are at least the mean of b, and that Hamming loss is at "
        "most Σε over rows × labels. Theorem 5 says the same of macro-F1 and Hamming loss, "
        "for instance-wise effective scores and a threshold for each label. The matrices are "
        "random, with ε up to 3."
    )
    return Table.from_columns("theorem_bounds", heading, note, columns, bounds, label_columns=2)


def _matrix(rows: str) -> str:
    return rows.replace("], [", "; ").replace(",", "")[1:-1]


def counterexample_table(cases: pd.DataFrame) -> Table:
    columns = {
        "Measure": map(directed, cases["measure"]),
        "Effectiveness": cases["effectiveness"],
        "Labels": map(_matrix, cases["labels"]),
        "Scores": map(_matrix, cases["scores"]),
        "Value": numbers(cases["value"]),
        "Optimum": map(count, cases["optimum"]),
    }
    note = (
        "The scores are effective on the labels in the way named, yet the measure misses its "
        "optimum. Semicolons separate the rows. A thresholded measure shows its best value over "
        "every threshold of its family."
    )
    name, heading = "counterexamples", "Counterexamples"
    return Table.from_columns(name, heading, note, columns, cases, folded=True)
