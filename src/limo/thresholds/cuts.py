"""The best cut of a row, a label or a whole matrix.

A cut lies midway between distinct scores, and the lowest of equally good cuts wins. Within one
row or label, F1 and the Jaccard index have the same best cut, and so have the fewest wrong cells
and an exact match.
"""

import numpy as np

from limo._arrays import Bools, Floats, Indices, row_blocks
from limo._compiled import compiled
from limo.measures.counting import place_positives
from limo.measures.records import Cut

#: How far outside the scores the cuts for "predict all" and "predict none" lie.
EDGE = 1e-5
_BLOCK_CELLS = 2**23
_SORTED_SHARES = (0.08, 0.3)
_BY_ERRORS = ("correct cells", "exact")
_F1, _JACCARD, _EXACT = range(3)
_GAINS = {"f1": _F1, "jaccard": _JACCARD, "exact": _EXACT}


@compiled(nogil=True)
def _between(lower: float, upper: float) -> float:
    """A cut with `upper` above it and `lower` not; either may be infinite, for no score."""
    if upper == np.inf:
        return lower + EDGE
    cut = upper - EDGE if lower == -np.inf else lower / 2 + upper / 2
    return min(cut, np.nextafter(upper, -np.inf))


@compiled(nogil=True)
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


@compiled(nogil=True)
def _highest_below(scores: Floats, limit: float) -> float:
    """The highest score below `limit`, or −∞."""
    # Four maxima at once, as each must wait for its last step.
    a = b = c = d = -np.inf
    for cell in range(0, len(scores) - 3, 4):
        a = max(a, scores[cell] if scores[cell] < limit else -np.inf)
        b = max(b, scores[cell + 1] if scores[cell + 1] < limit else -np.inf)
        c = max(c, scores[cell + 2] if scores[cell + 2] < limit else -np.inf)
        d = max(d, scores[cell + 3] if scores[cell + 3] < limit else -np.inf)
    for cell in range(len(scores) - len(scores) % 4, len(scores)):
        a = max(a, scores[cell] if scores[cell] < limit else -np.inf)
    return max(a, b, c, d)


@compiled(nogil=True)
def _row_cuts(scores: Floats, starts: Indices, positives: Floats, kept: Indices) -> Floats:
    cuts = np.empty((2, len(scores)))
    for row in range(len(scores)):
        own = slice(starts[row], starts[row + 1])
        for by_errors in range(2):
            upper = _lowest_kept(positives[own], kept[own], by_errors == 1)
            cuts[by_errors, row] = _between(_highest_below(scores[row], upper), upper)
    return cuts


def _both_cuts(Y: Bools, scores: Floats) -> Floats:
    """Each row's best cut for F1, and below these its best for the fewest errors."""
    cuts = np.empty((2, len(scores)))
    # A copy of the whole matrix would double the memory.
    for rows in row_blocks(len(scores), scores.shape[1], _BLOCK_CELLS):
        labels = np.ascontiguousarray(Y[rows], dtype=bool)
        block = np.ascontiguousarray(scores[rows], dtype=np.float64)
        starts, positives, _, kept = place_positives(labels, block)
        cuts[:, rows] = _row_cuts(block, starts, positives, kept)
    return cuts


@compiled(nogil=True)
def _gain(kind: int, hits: int, true: int, predicted: int, zero_division: float) -> float:
    if true + predicted == 0:
        return zero_division
    if kind == _EXACT:
        return 1.0 if hits == true == predicted else 0.0
    return 2 * hits / (true + predicted) if kind == _F1 else hits / (true + predicted - hits)


@compiled(nogil=True)
def _walk_down(
    relevant: Bools,
    values: Floats,
    groups: Indices,
    positives: Indices,
    floor: float,
    kind: int,
    zero_division: float,
) -> tuple[float, bool]:
    """Lower the cut cell by cell, keeping the sum of the groups' gains.

    The cells are the highest of the matrix, in descending order, and `floor` is the next score.
    Gives the best cut, and whether no lower one can be as good.
    """
    kept, hits = np.zeros_like(positives), np.zeros_like(positives)
    total = best = zero_division * np.count_nonzero(positives == 0)
    cut = _between(values[0], np.inf)
    for cell in range(len(values)):
        group = groups[cell]
        before = _gain(kind, hits[group], positives[group], kept[group], zero_division)
        hits[group] += relevant[cell]
        kept[group] += 1
        total += _gain(kind, hits[group], positives[group], kept[group], zero_division) - before
        below = values[cell + 1] if cell + 1 < len(values) else floor
        # The slack keeps rounding in the running sum from separating equally good cuts.
        if below < values[cell] and total > 0 and total >= best * (1 - 1e-12):
            best, cut = max(best, total), _between(below, values[cell])
    # At best, a lower cut adds every missing positive and nothing else.
    ceiling = 0.0
    for group, true in enumerate(positives):
        ceiling += _gain(kind, true, true, kept[group] + true - hits[group], zero_division)
    return cut, bool(ceiling < best * (1 - 1e-9))


class BestCuts:
    """The best cuts of one matrix. The searches for several measures share their work.

    A cell whose score is −∞ is unknown, and does not count.
    """

    def __init__(self, Y: Bools, scores: Floats) -> None:
        self.Y, self.scores = Y, scores
        self._found: dict[str, Floats] = {}
        self._highest: dict[float, tuple[Indices, Floats, float]] = {}

    def _of(self, lines: str, Y: Bools, scores: Floats, cut: Cut) -> Floats:
        if cut.gain == "value":
            raise ValueError("a measure with no built-in `cut` can only have a global threshold")
        if lines not in self._found:
            self._found[lines] = _both_cuts(Y, scores)
        return self._found[lines][int(cut.gain in _BY_ERRORS)].copy()

    def _highest_cells(self, share: float) -> tuple[Indices, Floats, float]:
        """About that share of the cells, their scores in descending order, and the next score."""
        if share not in self._highest:
            values = self.scores.ravel()
            sample = np.sort(values[:: max(1, len(values) // 5003)])
            lowest = sample[int((1 - share) * len(sample))] if share < 1 else -np.inf
            cells = np.flatnonzero(values >= lowest)
            cells = cells[np.argsort(-values[cells])]
            self._highest[share] = cells, values[cells], _highest_below(values, lowest)
        return self._highest[share]

    def _best_mean_cut(self, search: Cut) -> float:
        """Sorts only as many of the highest scores as it takes."""
        by_row, gain = search.over == "rows", (_GAINS[search.gain], float(search.zero_division))
        Y, positives = self.Y, self.Y.sum(axis=1 if by_row else 0)
        for share in (*_SORTED_SHARES, 1):
            cells, values, floor = self._highest_cells(share)
            groups = cells // Y.shape[1] if by_row else cells % Y.shape[1]
            cut, is_best = _walk_down(Y.ravel()[cells], values, groups, positives, floor, *gain)
            if is_best:
                break
        return cut

    def of_rows(self, cut: Cut) -> Floats:
        return self._of("rows", self.Y, self.scores, cut)

    def of_matrix(self, cut: Cut) -> float:
        if cut.over != "cells":
            return self._best_mean_cut(cut)
        return float(self._of("cells", self.Y.reshape(1, -1), self.scores.reshape(1, -1), cut)[0])

    def of_labels(self, cut: Cut, shrinkage: float = 0.0) -> Floats:
        """Each label's best cut, moved towards the global one the rarer the label is."""
        cuts, positives = self._of("labels", self.Y.T, self.scores.T, cut), self.Y.sum(axis=0)
        if shrinkage:
            cuts += shrinkage / (positives + shrinkage) * (self.of_matrix(cut) - cuts)
        return np.where(positives > 0, cuts, np.inf)
