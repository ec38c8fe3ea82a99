"""Exact Euclidean nearest neighbours, in which the lowest index wins a tie."""

import numpy as np

from limo._arrays import Bools, Floats, Indices, Matrix
from limo._compiled import compiled
from limo.solvers.products import least_exact_dtype, product_blocks

# Squared distances closer than this share of the squared norms differ by rounding alone.
_ROUNDING = 1e-13
_RUN = 64


@compiled(nogil=True)
def _select(
    products: Floats, query_norms: Floats, row_norms: Floats, first_own: int, out: Indices
) -> None:
    k = out.shape[1]
    distances = np.empty(k)
    for query in range(len(products)):
        distances[:] = np.inf
        own = first_own + query if first_own >= 0 else -1
        own_norm, limit = query_norms[query], np.inf
        for first in range(0, len(row_norms), _RUN):
            run_norms, run = row_norms[first : first + _RUN], products[query, first : first + _RUN]
            # Nearly all runs of rows fail this shorter test, which compiles to vector instructions.
            n_near = 0
            for at in range(len(run)):
                n_near += run_norms[at] - 2.0 * run[at] < limit
            for row in range(first, first + len(run) if n_near else first):
                if row_norms[row] - 2.0 * products[query, row] >= limit:
                    continue
                norms = own_norm + row_norms[row]
                distance = norms - 2.0 * products[query, row]
                at_most = distance + _ROUNDING * norms
                if at_most < distances[k - 1] and row != own:
                    place = k - 1
                    while place and at_most < distances[place - 1]:
                        distances[place] = distances[place - 1]
                        out[query, place] = out[query, place - 1]
                        place -= 1
                    distances[place], out[query, place] = distance, row
                    limit = distances[k - 1] - own_norm


def nearest_rows(rows: Matrix, k: int, queries: Matrix = None) -> Indices:
    """The `k` nearest `rows` to each query; with no queries, to each row, itself left out."""
    leave_one_out = queries is None
    queries = rows if leave_one_out else queries
    nearest = np.empty((queries.shape[0], k), dtype=np.int64)
    dtype = least_exact_dtype(queries, rows)
    for block, products, query_norms, row_norms in product_blocks(queries, rows, dtype):
        first_own = block.start if leave_one_out else -1
        _select(products, query_norms, row_norms, first_own, nearest[block])
    return nearest


@compiled(nogil=True)
def count_labels(Y: Bools, nearest: Indices) -> Indices:
    """For each query and label, how many of its neighbours have the label."""
    counts = np.zeros((len(nearest), Y.shape[1]), dtype=np.int32)
    for query in range(len(nearest)):
        for neighbour in nearest[query]:
            for label in range(Y.shape[1]):
                counts[query, label] += Y[neighbour, label]
    return counts


@compiled(nogil=True)
def _rank_by_gain(sets: Bools, sizes: Indices, size: int, order: Indices) -> float:
    """Sort the labels in `order` for a prediction of `size` labels, and give its summed F1."""
    gains = np.zeros(len(order))
    for neighbour in range(len(sets)):
        share = 2 / (size + sizes[neighbour])
        for label in range(len(order)):
            gains[label] += share * sets[neighbour, label]
    # Rounded, so that the order of a sum does not decide a tie.
    keys = np.rint(gains * 1e11)
    # An insertion sort, as the order for the size before is nearly right.
    for end in range(1, len(order)):
        label, place = order[end], end
        while place and (keys[order[place - 1]], label) < (keys[label], order[place - 1]):
            order[place] = order[place - 1]
            place -= 1
        order[place] = label
    total = 0.0
    for place in range(size):
        total += gains[order[place]]
    return total


@compiled(nogil=True)
def best_f1_sets(Y: Bools, nearest: Indices, zero_division: int) -> Bools:
    """For each query, the smallest label set with the highest F1 summed over its neighbours."""
    counts, k = count_labels(Y, nearest), nearest.shape[1]
    predictions = np.zeros(counts.shape, np.bool_)
    for query in range(len(nearest)):
        # A label that no neighbour has adds nothing and only dilutes the others.
        seen = np.flatnonzero(counts[query])
        sets, sizes = np.empty((k, len(seen)), np.bool_), np.zeros(k, np.int64)
        for neighbour in range(k):
            for place, label in enumerate(seen):
                sets[neighbour, place] = Y[nearest[query, neighbour], label]
                sizes[neighbour] += sets[neighbour, place]
        order, best = np.arange(len(seen)), float(zero_division * np.count_nonzero(sizes == 0))
        chosen = order[:0]
        for size in range(1, len(seen) + 1):
            total = _rank_by_gain(sets, sizes, size, order)
            if total > best + 1e-11:
                best, chosen = total, order[:size].copy()
        for place in chosen:
            predictions[query, seen[place]] = True
    return predictions
