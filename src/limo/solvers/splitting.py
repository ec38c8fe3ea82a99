"""Grows a tree by the Gini impurity summed over labels, touching only what is not zero.

scikit-learn spends time on every label of every row. Here a node owns its rows' non-zero cells,
which are sorted once by feature and value, and a row adds only the labels that it has.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from limo._arrays import Bools, Floats, Indices, Matrix
from limo._compiled import compiled
from limo.solvers.trees import Splits

_CELL = np.dtype([("feature", np.int32), ("row", np.uint32), ("value", np.float32)])
Cells = NDArray[np.void]


class Sample(NamedTuple):
    """What a tree learns from, and how. The labels are in the form of a CSR matrix."""

    label_starts: Indices
    labels: Indices
    #: How often each row was drawn.
    counts: Indices
    n_labels: int
    n_features: int
    max_features: int
    min_samples_leaf: int


class _Node(NamedTuple):
    n_rows: int
    #: Sums over its rows, each as often as it was drawn: of 1, and of each label.
    weight: int
    totals: Indices
    #: The sum of the squares of `totals`.
    squares: int


def sorted_cells(X: Matrix) -> Cells:
    """The non-zero cells of a sparse matrix in single precision, by feature and then by value."""
    entries = X.tocoo()
    cells = np.empty(entries.nnz, _CELL)
    cells["feature"], cells["row"], cells["value"] = entries.col, entries.row, entries.data
    cells = cells[cells["value"] != 0]
    return cells[np.lexsort((cells["value"], cells["feature"]))]


@compiled(nogil=True)
def _summarise(sample: Sample, rows: Indices) -> _Node:
    weight, totals = 0, np.zeros(sample.n_labels, np.int64)
    for row in rows:
        weight += sample.counts[row]
        for at in range(sample.label_starts[row], sample.label_starts[row + 1]):
            totals[sample.labels[at]] += sample.counts[row]
    return _Node(len(rows), weight, totals, (totals * totals).sum())


@compiled(nogil=True)
def _candidates(
    sample: Sample, cells: Cells, n_rows: int, rng: np.random.Generator
) -> list[tuple[int, int]]:
    """Where the cells of the drawn features start and stop, in a random order.

    As in scikit-learn, a feature that is constant here uses up a draw, but one that varies is kept.
    """
    varying, start, n_drawn = [], 0, 0
    for stop in range(1, len(cells) + 1):
        if stop == len(cells) or cells[stop]["feature"] != cells[start]["feature"]:
            if stop - start < n_rows or cells[start]["value"] != cells[stop - 1]["value"]:
                varying.append((start, stop))
            start = stop
    for seen in range(len(varying)):
        n_drawn += rng.random() * (sample.n_features - seen) < sample.max_features - n_drawn
    n_drawn = min(max(n_drawn, 1), len(varying))
    for place in range(n_drawn):
        other = place + int(rng.random() * (len(varying) - place))
        varying[place], varying[other] = varying[other], varying[place]
    return varying[:n_drawn]


@compiled(nogil=True, error_model="numpy")
def _best_cut(
    sample: Sample, node: _Node, cells: Cells, sign: int, sums: Indices
) -> tuple[float, float]:
    """The highest purity from cutting off first cells of this sign, and the cut that gives it.

    `cells` are one feature's, from the far end of that sign. `sums` is zeros to work in.
    """
    best, cut, n_rows, weight, squares, products = -1.0, 0.0, 0, 0, 0, 0
    while n_rows < len(cells) and sign * cells[n_rows]["value"] > 0:
        row, value = cells[n_rows]["row"], np.float64(cells[n_rows]["value"])
        count = sample.counts[row]
        n_rows, weight = n_rows + 1, weight + count
        for at in range(sample.label_starts[row], sample.label_starts[row + 1]):
            label = sample.labels[at]
            squares += count * (2 * sums[label] + count)
            products += count * node.totals[label]
            sums[label] += count
        following = np.float64(cells[n_rows]["value"]) if n_rows < len(cells) else 0.0
        if sign * following < 0 and len(cells) < node.n_rows:
            following = 0.0
        if following != value and min(n_rows, node.n_rows - n_rows) >= sample.min_samples_leaf:
            other_squares = node.squares - 2 * products + squares
            purity = squares / weight + other_squares / (node.weight - weight)
            if purity > best:
                best, cut = purity, (value + following) / 2
    if n_rows:
        sums[:] = 0
    return best, cut


@compiled(nogil=True)
def _best_split(
    sample: Sample, node: _Node, cells: Cells, rng: np.random.Generator
) -> tuple[Cells, float]:
    """The cells of the feature to test, and its cut. A leaf has no such cells."""
    best, chosen, best_cut, sums = -1.0, cells[:0], 0.0, np.zeros_like(node.totals)
    is_pure = node.squares == node.weight * node.totals.sum()
    if not is_pure and node.n_rows >= 2 * sample.min_samples_leaf:
        for start, stop in _candidates(sample, cells, node.n_rows, rng):
            for sign in (-1, 1):
                purity, cut = _best_cut(sample, node, cells[start:stop][::-sign], sign, sums)
                if purity > best:
                    best, chosen, best_cut = purity, cells[start:stop], cut
    return chosen, best_cut


@compiled(inline="always")
def _copy(cell: np.void, to: np.void) -> None:
    """Three times as fast as Numba's assignment of a whole record."""
    to["feature"], to["row"], to["value"] = cell["feature"], cell["row"], cell["value"]


@compiled(nogil=True)
def _partition(cells: Cells, goes_left: Bools, spare: Cells) -> int:
    """Move the left child's cells to the front, keep the order in each child, and count them."""
    n_left = 0
    for at, cell in enumerate(cells):
        is_left = goes_left[cell["row"]]
        # Writing to both sides spares a branch that cannot be predicted.
        _copy(cell, spare[at - n_left])
        _copy(cell, cells[n_left])
        n_left += is_left
    for at in range(n_left, len(cells)):
        _copy(spare[at - n_left], cells[at])
    return n_left


@compiled(nogil=True)
def grow(sample: Sample, cells: Cells, rng: np.random.Generator) -> Splits:
    """The tree for the drawn rows. `cells` are theirs from `sorted_cells`, and are overwritten."""
    drawn = np.flatnonzero(sample.counts)
    size = 2 * len(drawn)
    left, right, tested = np.full(size, -1), np.full(size, -1), np.zeros(size, np.int64)
    cuts: Floats = np.zeros(size)
    goes_left, spare = np.empty(len(sample.counts), np.bool_), np.empty_like(cells)
    waiting, n_nodes = [(0, drawn, cells)], 1
    while waiting:
        number, rows, own = waiting.pop()
        chosen, cut = _best_split(sample, _summarise(sample, rows), own, rng)
        if len(chosen):
            left[number], right[number] = n_nodes, n_nodes + 1
            tested[number], cuts[number] = chosen[0]["feature"], cut
            goes_left[rows] = cut >= 0
            for cell in chosen:
                goes_left[cell["row"]] = cell["value"] <= cut
            n_left = _partition(own, goes_left, spare)
            waiting.append((n_nodes, rows[goes_left[rows]], own[:n_left]))
            waiting.append((n_nodes + 1, rows[~goes_left[rows]], own[n_left:]))
            n_nodes += 2
    return left[:n_nodes], right[:n_nodes], tested[:n_nodes], cuts[:n_nodes]
