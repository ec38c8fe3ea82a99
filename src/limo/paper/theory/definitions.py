"""The eleven measures, as limo computes them."""

import pandas as pd

from limo.report.blocks import Cell, Table
from limo.report.text.wording import directed

_ROWS, _LABELS = r"\frac{1}{m}\sum_i", r"\frac{1}{l}\sum_j"
_ROW_PAIRS = r"{|Y_{i\cdot}^+|\,|Y_{i\cdot}^-|}"
_IN_ROW = r"(u,v)\in Y_{i\cdot}^+\times Y_{i\cdot}^-"
#: In the paper's order: each measure in words, and as a LaTeX formula.
_DEFINITIONS = {
    "hamming_loss": (
        "The share of cells that are predicted wrongly.",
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
        "F1 of all cells.",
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
        "The share of (positive, negative) pairs of cells that are in order.",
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
