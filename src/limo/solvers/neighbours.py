"""Exact Euclidean nearest neighbours, in which the lowest index wins a tie."""

import numpy as np

from limo._arrays import Bools, Floats, Indices, Matrix
from limo._compiled import compiled
from limo.solvers.products import product_blocks

# Squared distances closer than this share of the squared norms differ by rounding alone.
_ROUNDING = 1e-13


@compiled(nogil=True)
def _select(
    products: Floats, query_norms: Floats, row_norms: Floats, first_own: int, out: Indices
) -> None:
    k = out.shape[1]
    distances = np.empty(k)
    for query in range(len(products)):
        distances[:] = np.inf
        own = first_own + query if first_own >= 0 else -1
        for row in range(len(row_norms)):
            norms = query_norms[query] + row_norms[row]
            distance = norms - 2 * products[query, row]
            at_most = distance + _ROUNDING * norms
            if at_most < distances[k - 1] and row != own:
                place = k - 1
                while place and at_most < distances[place - 1]:
                    distances[place] = distances[place - 1]
                    out[query, place] = out[query, place - 1]
                    place -= 1
                distances[place], out[query, place] = distance, row


def nearest_rows(rows: Matrix, k: int, queries: Matrix = None) -> Indices:
    """The `k` nearest `rows` to each query; with no queries, to each row, itself left out."""
    leave_one_out = queries is None
    queries = rows if leave_one_out else queries
    nearest = np.empty((queries.shape[0], k), dtype=np.int64)
    for block, products, query_norms, row_norms in product_blocks(queries, rows):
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
