"""Inner products between two sets of rows, a block at a time."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from limo._arrays import Floats, Indices, Matrix
from limo._compiled import compiled

_BLOCK_CELLS = 2**21
# A feature that this share of the rows has is cheaper in a dense matrix product.
_DENSE_SHARE = 0.15


def csr_parts(X: Matrix) -> tuple[Indices, Indices, Floats]:
    """A CSR matrix as kernels take it. Unsigned indices spare Numba's wrap-around checks."""
    return X.indptr.astype(np.int64), X.indices.astype(np.uint32), X.data


def squared_norms(X: Matrix) -> Floats:
    """Each row's squared length."""
    if sparse.issparse(X):
        return np.asarray(X.multiply(X).sum(axis=1)).ravel()
    return np.einsum("ij,ij->i", X, X)


@compiled(nogil=True)
def _add_sparse_products(
    queries: tuple[Indices, Indices, Floats], columns: tuple[Indices, Indices, Floats], out: Floats
) -> None:
    query_starts, features, query_values = queries
    column_starts, rows, column_values = columns
    for query in range(len(out)):
        products = out[query]
        for entry in range(query_starts[query], query_starts[query + 1]):
            start, stop = column_starts[features[entry]], column_starts[features[entry] + 1]
            value, holders, values = (
                query_values[entry],
                rows[start:stop],
                column_values[start:stop],
            )
            for holder in range(len(holders)):
                products[holders[holder]] += value * values[holder]


def _products(queries: Matrix, rows: Matrix, blocks: list[slice]) -> Iterator[Floats]:
    if not sparse.issparse(rows):
        for block in blocks:
            yield queries[block] @ rows.T
        return
    columns = sparse.csr_array(rows.T)
    common = np.diff(columns.indptr) > _DENSE_SHARE * rows.shape[0]
    common_columns, rare_columns = columns[common].toarray(), csr_parts(columns[~common])
    queries = sparse.csr_array(queries)
    common_queries, rare_queries = queries[:, common], queries[:, ~common]
    for block in blocks:
        products = common_queries[block].toarray() @ common_columns
        _add_sparse_products(csr_parts(rare_queries[block]), rare_columns, products)
        yield products


def product_blocks(queries: Matrix, rows: Matrix) -> Iterator[tuple[slice, Floats, Floats, Floats]]:
    """Yield (slice of queries, their products with `rows`, their and the rows' squared norms).

    Meant for distances: dense input is first moved to the origin, which keeps a large common
    offset from drowning the differences.
    """
    if not sparse.issparse(rows) and not sparse.issparse(queries):
        queries, rows = queries - rows[0], rows - rows[0]
    query_norms, row_norms = squared_norms(queries), squared_norms(rows)
    if not np.isfinite(2 * (query_norms.max() + row_norms.max())):
        raise ValueError("X is too large in magnitude: distances overflow; scale the features")
    step = max(16, _BLOCK_CELLS // rows.shape[0])
    blocks = [slice(start, start + step) for start in range(0, queries.shape[0], step)]
    for block, products in zip(blocks, _products(queries, rows, blocks), strict=True):
        yield block, products, query_norms[block], row_norms
