"""LIMO's two pairwise hinge losses and their gradients, without listing a pair.

A pair (positive p, negative n) falls short by t = n + 1 - p. Smoothed over a width h, its hinge
has slope clip(t / h, 0, 1). Summed over a group's positives, that slope is piecewise linear in
n + 1, with knots at each p and p + h. So each negative is placed among the knots by binary search,
and the count, sum and sum of squares within each piece give every total.

The kernels use plain loops where an array expression would do: those compile far more slowly.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from limo._arrays import Bools, Floats, Indices
from limo._compiled import compiled
from limo.solvers.lbfgs import LossPoint
from limo.solvers.products import csr_parts

PAIR_WEIGHTS = ("normalized", "sum", "balanced")
_SMOOTH, _HINGE, _DUAL = range(3)
_TILE = 32


@compiled(nogil=True)
def _lay_knots(
    ordered: Floats, running: Floats, width: float, knots: Floats, pieces: Floats, at: Indices
) -> None:
    """Merge each p and p + h; note for each piece how many positives are entered and passed.

    The first k positives count as `running[k]`.
    """
    entered = passed = 0
    for piece in range(2 * len(ordered)):
        if entered == passed or (
            entered < len(ordered) and ordered[entered] <= ordered[passed] + width
        ):
            knots[piece], at[0, entered] = ordered[entered], piece
            entered += 1
        else:
            knots[piece], at[1, passed] = ordered[passed] + width, piece
            passed += 1
        pieces[piece, 0], pieces[piece, 2] = running[entered], running[passed]
        pieces[piece, 1] = (running[entered] - running[passed]) / width
        if piece and entered > passed:
            rise = pieces[piece - 1, 1] * (knots[piece] - knots[piece - 1])
            pieces[piece, 2] = pieces[piece - 1, 2] + rise
        pieces[piece, 3] = pieces[piece, 4] = pieces[piece, 5] = 0


@compiled(nogil=True, error_model="numpy")
def _add_groups(
    scores: Floats,
    starts: Indices,
    members: Indices,
    weights: Floats,
    counts: Floats | None,
    width: float,
    slopes: Floats,
    curvatures: Floats,
    totals: Floats,
) -> None:
    """Add each row's weighted loss to `totals`, its gradient to `slopes`, and its curvature.

    `curvatures` has one entry a row or one a column, and sums the Hessian's diagonal over it.
    `counts` says how much each column counts. Numba compiles its tests for None away.
    """
    n_groups, size = scores.shape
    most = 0
    for group in range(n_groups):
        most = max(most, starts[group + 1] - starts[group])
    knots, beyond = np.empty(4 * most + 1), np.empty((2 * most + 1, 2))
    # A piece: positives entered, curvature, slope at its knot; then its negatives' moments.
    pieces, at = np.empty((2 * most, 6)), np.empty((2, most), np.int64)
    ordered, running, cells = np.empty(most), np.zeros(most + 1), np.empty(most, np.uint32)
    shifted, levels = np.empty(size), np.empty(size)
    active, places = np.empty(size, np.uint32), np.empty(size, np.uint32)
    for group in range(n_groups):
        weight, positives = weights[group], members[starts[group] : starts[group + 1]]
        if weight == 0:
            continue
        row, slope = scores[group], slopes[group]
        n_positives = len(positives)
        for index in range(n_positives):
            ordered[index] = row[positives[index]]
        order = np.argsort(ordered[:n_positives])
        for index in range(n_positives):
            cells[index] = positives[order[index]]
            ordered[index] = row[cells[index]]
            running[index + 1] = running[index] + (1.0 if counts is None else counts[cells[index]])
        n_pieces, span = 2 * n_positives, 2
        _lay_knots(ordered[:n_positives], running, width, knots, pieces, at)
        while span < n_pieces:
            span *= 2
        for piece in range(n_pieces, span):
            knots[piece] = np.inf

        for cell in range(size):
            shifted[cell] = row[cell] + 1
        for index in range(n_positives):
            shifted[cells[index]] = -np.inf
        n_active, lowest = np.uint64(0), knots[0]
        for cell in range(size):
            levels[n_active], active[n_active], places[n_active] = shifted[cell], cell, 0
            n_active += np.uint64(shifted[cell] > lowest)
        # All searches advance together and without branches, which keeps the pipeline full.
        while span > 1:
            span //= 2
            stride = np.uint32(span)
            for index in range(n_active):
                reached = knots[places[index] + stride] < levels[index]
                places[index] += stride * np.uint32(reached)
        for index in range(n_active):
            piece, cell = places[index], active[index]
            offset = levels[index] - knots[piece]
            count = 1.0 if counts is None else counts[cell]
            slope[cell] += weight * count * (pieces[piece, 2] + pieces[piece, 1] * offset)
            pieces[piece, 3] += count
            pieces[piece, 4] += count * offset
            pieces[piece, 5] += count * offset * offset
            if curvatures.shape[0] == 1:
                curvatures[0, cell] += weight * count * pieces[piece, 1]

        smooth = hinge = 0.0
        for piece in range(n_pieces):
            entered, bend, base = pieces[piece, 0], pieces[piece, 1], pieces[piece, 2]
            count, first, second = pieces[piece, 3], pieces[piece, 4], pieces[piece, 5]
            totals[_SMOOTH] += weight * (count * smooth + base * first + bend * second / 2)
            totals[_HINGE] += weight * (count * hinge + entered * first)
            totals[_DUAL] += weight * (count * base + bend * first)
            if piece + 1 < n_pieces:
                length = knots[piece + 1] - knots[piece]
                smooth += length * (base + bend * length / 2)
                hinge += length * entered
        # How many negatives lie beyond each knot, and by how much in all.
        beyond[n_pieces, 0] = beyond[n_pieces, 1] = 0
        for piece in range(n_pieces - 1, -1, -1):
            length = knots[piece + 1] - knots[piece] if piece + 1 < n_pieces else 0.0
            beyond[piece, 0] = beyond[piece + 1, 0] + pieces[piece, 3]
            beyond[piece, 1] = beyond[piece + 1, 1] + beyond[piece + 1, 0] * length
            beyond[piece, 1] += pieces[piece, 4]
        for index in range(n_positives):
            cell, enters, passes = cells[index], at[0, index], at[1, index]
            share = weight if counts is None else weight * counts[cell]
            slope[cell] -= share * (beyond[enters, 1] - beyond[passes, 1]) / width
            bend = share * (beyond[enters, 0] - beyond[passes, 0]) / width
            if curvatures.shape[0] == 1:
                curvatures[0, cell] += bend
            else:
                curvatures[group, 0] += 2 * bend


@compiled(nogil=True)
def _add_columns(
    scores: Floats,
    starts: Indices,
    members: Indices,
    weights: Floats,
    counts: Floats | None,
    width: float,
    slopes: Floats,
    curvatures: Floats,
    totals: Floats,
) -> None:
    """`_add_groups` on the columns, transposed a few at a time."""
    n_rows, n_labels = scores.shape
    height = min(_TILE, n_labels)
    tile, tile_slopes = np.empty((height, n_rows)), np.empty((height, n_rows))
    for first in range(0, n_labels, _TILE):
        count = min(_TILE, n_labels - first)
        for top in range(0, n_rows, _TILE):
            for label in range(count):
                column = np.uint64(first + label)
                for row in range(np.uint64(top), np.uint64(min(top + _TILE, n_rows))):
                    tile[label, row], tile_slopes[label, row] = scores[row, column], 0.0
        bends = np.zeros((_TILE, 1))
        bounds = starts[first : first + count + 1]
        _add_groups(
            tile[:count],
            bounds,
            members,
            weights[first:],
            counts,
            width,
            tile_slopes,
            bends,
            totals,
        )
        for label in range(count):
            curvatures[first + label] += bends[label, 0]
        for row in range(n_rows):
            for label in range(count):
                slopes[row, np.uint64(first + label)] += tile_slopes[label, row]


@dataclass(frozen=True)
class HingePoint(LossPoint):
    """The smoothed loss, with what the duality gap needs."""

    hinge: float
    dual_sum: float


class PairwiseHinge:
    """λ1 times the label-wise term plus λ2 times the instance-wise term, for fixed labels.

    Cells where `known` is false, which must be false in `Y` too, are in no pair.
    `counts` says how much each row counts.
    """

    def __init__(
        self,
        Y: Bools,
        lambda_label: float,
        lambda_instance: float,
        pair_weights: str,
        known: Bools | None = None,
        counts: Floats | None = None,
    ) -> None:
        n_rows, n_labels = Y.shape
        positives = sparse.csr_array(Y)
        self._by_row, self._by_label = csr_parts(positives)[:2], csr_parts(positives.tocsc())[:2]
        in_row, in_label = np.diff(self._by_row[0]), np.diff(self._by_label[0])
        self._known, self._counts = known, counts
        row_negatives = (n_labels if known is None else known.sum(axis=1)) - in_row
        label_negatives = (n_rows if known is None else known.sum(axis=0)) - in_label
        if counts is not None:
            in_label, label_negatives = counts @ Y, counts @ (~Y if known is None else known & ~Y)
        row_pairs, label_pairs = in_row * row_negatives, in_label * label_negatives
        self._row_weights = (
            float(lambda_label) * (row_pairs > 0) * (1 if counts is None else counts)
        )
        self._label_weights = float(lambda_instance) * (label_pairs > 0)
        if pair_weights != "sum":
            self._row_weights /= np.maximum(row_pairs, 1)
            mean_positives = np.average(in_row, weights=counts)
            self._label_weights /= np.where(label_pairs, mean_positives * label_negatives, 1)
        if pair_weights == "balanced" and in_label.any():
            # A label then weighs as the square root of its positives, with the same total.
            roots = np.sqrt(in_label)
            self._label_weights *= in_label.sum() / roots.sum() / np.where(roots, roots, 1)

    @property
    def has_pairs(self) -> bool:
        return bool(self._row_weights.any() or self._label_weights.any())

    def __call__(self, scores: Floats, width: float, *, steady: bool = False) -> HingePoint:
        """The loss at `scores`. With `steady`, its curvatures suit a width that will be narrow."""
        if self._known is not None:
            # The kernels take an unknown cell for a negative; one this low is in no short pair.
            scores = np.where(self._known, scores, -np.inf)
        slopes, totals = np.zeros_like(scores), np.zeros(3)
        curvatures = np.zeros((1, scores.shape[1]))
        if self._row_weights.any():
            weights = self._row_weights
            _add_groups(scores, *self._by_row, weights, None, width, slopes, curvatures, totals)
        if self._label_weights.any():
            columns = *self._by_label, self._label_weights, self._counts
            _add_columns(scores, *columns, width, slopes, curvatures[0], totals)
        if steady and self._label_weights.any():
            # This term's curvature for a label comes from the few pairs within the width, and a
            # step moves it onto others. The geometric mean with all labels' is the better guide.
            curvatures = np.sqrt(curvatures) * np.sqrt(curvatures.mean())
        return HingePoint(totals[_SMOOTH], slopes, curvatures[0], totals[_HINGE], totals[_DUAL])
