"""The best cut of a row, a label or a whole matrix.

A cut lies midway between distinct scores, and the lowest of equally good cuts wins. Within one
row or label, each of the three F1 measures means that group's own F1.
"""

import numpy as np
from numba import njit

from limo._arrays import Bools, Floats, Indices

#: How far outside the scores the cuts for "predict all" and "predict none" lie.
EDGE = 1e-5
_BLOCK_CELLS = 2**23


@njit(cache=True, nogil=True)
def _between(lower: float, upper: float) -> float:
    """A cut with `upper` above it and `lower` not; either may be infinite, for no score."""
    if upper == np.inf:
        return lower + EDGE
    cut = upper - EDGE if lower == -np.inf else lower / 2 + upper / 2
    return min(cut, np.nextafter(upper, -np.inf))


@njit(cache=True, nogil=True)
def _lowest_kept(positives: Floats, kept: Indices, hamming: bool) -> float:
    """The lowest score to predict, or +∞ for none.

    Only the sorted `positives` can be it, as a negative below them all only adds an error.
    `kept` counts the scores at or above each.
    """
    n_positives = len(positives)
    best, lowest = 0.0, np.inf
    for index in range(n_positives - 1, -1, -1):
        if index and positives[index - 1] == positives[index]:
            continue
        hits = n_positives - index
        gain = 2.0 * hits - kept[index] if hamming else hits / (kept[index] + n_positives)
        if gain >= best:
            best, lowest = gain, positives[index]
    return lowest


@njit(cache=True, nogil=True)
def _row_cuts(Y: Bools, scores: Floats, ordered: Floats, hamming: bool) -> Floats:
    n_rows, size = scores.shape
    cuts = np.empty(n_rows)
    for row in range(n_rows):
        positives = np.sort(scores[row][Y[row]])
        kept = size - np.searchsorted(ordered[row], positives)
        upper = _lowest_kept(positives, kept, hamming)
        n_below = np.searchsorted(ordered[row], upper)
        cuts[row] = _between(ordered[row, n_below - 1] if n_below else -np.inf, upper)
    return cuts


def _row_blocks(scores: Floats) -> list[slice]:
    """Slices small enough that sorting one never doubles the memory of a large matrix."""
    step = max(1, _BLOCK_CELLS // scores.shape[1])
    return [slice(start, start + step) for start in range(0, len(scores), step)]


def best_row_cuts(Y: Bools, scores: Floats, measure: str) -> Floats:
    """Each row's best cut for `measure`. Pass transposes for each label's."""
    cuts = np.empty(len(scores))
    for rows in _row_blocks(scores):
        labels = np.ascontiguousarray(Y[rows], dtype=bool)
        block = np.ascontiguousarray(scores[rows], dtype=np.float64)
        cuts[rows] = _row_cuts(labels, block, np.sort(block, axis=1), measure == "hamming_loss")
    return cuts


@njit(cache=True, nogil=True)
def _best_mean_f1_cut(Y: Bools, scores: Floats, ascending: Indices, by_row: bool) -> float:
    """Lower the cut cell by cell, keeping the sum of the rows' or the labels' F1."""
    n_labels = Y.shape[1]
    sizes = Y.sum(axis=1) if by_row else Y.sum(axis=0)
    hits = np.zeros(len(sizes))
    relevant, values = Y.ravel(), scores.ravel()
    total, best = 0.0, 0.0
    cut = _between(values[ascending[-1]], np.inf)
    for position in range(len(ascending) - 1, -1, -1):
        cell = ascending[position]
        group = cell // n_labels if by_row else cell % n_labels
        before = hits[group] / max(sizes[group], 1)
        hits[group] += relevant[cell]
        sizes[group] += 1
        total += hits[group] / sizes[group] - before
        below = values[ascending[position - 1]] if position else -np.inf
        # The slack keeps rounding in the running sum from parting equally good cuts.
        if below < values[cell] and total > 0 and total >= best * (1 - 1e-12):
            best, cut = max(best, total), _between(below, values[cell])
    return cut


def best_global_cut(Y: Bools, scores: Floats, measure: str) -> float:
    """The single cut of the matrix that is best for `measure`."""
    if measure in ("instance_f1", "macro_f1"):
        ascending = np.argsort(scores, axis=None)
        return _best_mean_f1_cut(Y, scores, ascending, measure == "instance_f1")
    positives = np.sort(scores[Y])
    blocks = [scores[rows] for rows in _row_blocks(scores)]
    kept = np.full(len(positives), scores.size)
    for block in blocks:
        kept -= np.searchsorted(np.sort(block, axis=None), positives)
    upper = _lowest_kept(positives, kept, measure == "hamming_loss")
    lower = max(block.max(where=block < upper, initial=-np.inf) for block in blocks)
    return _between(lower, upper)
