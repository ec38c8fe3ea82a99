"""Inner products between two sets of rows, a block at a time."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import DTypeLike
from scipy import sparse

from limo._arrays import Floats, Indices, Matrix
from limo._compiled import compiled

_BLOCK_CELLS = 2**21
# A feature that this share of the rows has is cheaper in a dense matrix product.
_DENSE_SHARE = 0.15
# The same for small counts, whose columns are bytes.
_BYTES_SHARE = 0.05


def csr_parts(X: Matrix) -> tuple[Indices, Indices, Floats]:
    """A CSR matrix as kernels take it. Unsigned indices spare Numba's wrap-around checks."""
    return X.indptr.astype(np.int64), X.indices.astype(np.uint32), X.data


def squared_norms(X: Matrix) -> Floats:
    """Each row's squared length."""
    if sparse.issparse(X):
        return np.asarray(X.multiply(X).sum(axis=1)).ravel()
    return np.einsum("ij,ij->i", X, X)


def least_exact_dtype(*matrices: Matrix) -> DTypeLike:
    """Single precision for sparse counts, whose products it holds exactly, and else double."""
    for X in matrices:
        is_whole = sparse.issparse(X) and np.array_equal(X.data, np.rint(X.data))
        if not is_whole or squared_norms(X).max() >= 2**24:
            return np.float64
    return np.float32


@compiled(nogil=True)
def _add_sparse_products(
    queries: tuple[Indices, Indices, Floats],
    columns: tuple[Indices, Indices, Floats],
    chosen: Indices,
    out: Floats,
) -> None:
    query_starts, features, query_values = queries
    column_starts, rows, column_values = columns
    for place, query in enumerate(chosen):
        products = out[place]
        for entry in range(query_starts[query], query_starts[query + 1]):
            feature, value = features[entry], query_values[entry]
            start, stop = np.uint64(column_starts[feature]), np.uint64(column_starts[feature + 1])
            for holder in range(start, stop):
                products[rows[holder]] += value * column_values[holder]


@compiled(nogil=True)
def _count_products(
    queries: tuple[Indices, Indices, Floats], columns: Indices, chosen: Indices, out: Floats
) -> None:
    """In 16 bits, a vector instruction takes many rows at once."""
    (starts, features, values), sums = queries, np.empty(columns.shape[1], np.uint16)
    for place, query in enumerate(chosen):
        sums[:] = 0
        for entry in range(starts[query], starts[query + 1]):
            column, count = columns[features[entry]], np.uint16(values[entry])
            for row in range(len(sums)):
                sums[row] += count * column[row]
        products = out[place]
        for row in range(len(sums)):
            products[row] = sums[row]


def has_small_counts(X: Matrix) -> bool:
    """Whether the values of a sparse `X` fit in 8 bits, and the products of its rows in 16."""
    is_bytes = np.array_equal(X.data, np.clip(np.rint(X.data), 0, 255))
    return is_bytes and squared_norms(X).max() < 2**16


class Products:
    """Inner products of any of `queries` with all of `rows`, and the squared norms of both.

    Meant for distances: dense input is first moved to the origin, which keeps a large common
    offset from drowning the differences. `dtype` is that of the products of sparse `rows`.
    """

    def __init__(
        self,
        queries: Matrix,
        rows: Matrix,
        dtype: DTypeLike = np.float64,
        dense_share: float = _DENSE_SHARE,
    ) -> None:
        if not sparse.issparse(rows) and not sparse.issparse(queries):
            queries, rows = queries - rows[0], rows - rows[0]
        self.query_norms, self.row_norms = squared_norms(queries), squared_norms(rows)
        if not np.isfinite(2 * (self.query_norms.max() + self.row_norms.max())):
            raise ValueError("X is too large in magnitude: distances overflow; scale the features")
        self._queries, self._columns, self._rare = queries, rows.T, None
        if sparse.issparse(rows):
            is_small = has_small_counts(rows) and has_small_counts(sparse.csr_array(queries))
            queries, columns = (sparse.csr_array(X, dtype=dtype) for X in (queries, rows.T))
            share = _BYTES_SHARE if is_small else dense_share
            common = np.diff(columns.indptr) > share * rows.shape[0]
            self._queries = queries[:, common]
            self._columns = columns[common].astype(np.uint8 if is_small else dtype).toarray()
            self._counts = csr_parts(self._queries) if is_small else None
            self._rare = csr_parts(queries[:, ~common]), csr_parts(columns[~common])

    def of(self, chosen: slice | Indices) -> Floats:
        """A row of products for each of the `chosen` queries."""
        if self._rare is None:
            return self._queries[chosen] @ self._columns
        if isinstance(chosen, slice):
            chosen = np.arange(*chosen.indices(len(self.query_norms)))
        if self._counts is None:
            products = self._queries[chosen].toarray() @ self._columns
        else:
            products = np.empty((len(chosen), len(self.row_norms)), self._queries.dtype)
            _count_products(self._counts, self._columns, chosen, products)
        _add_sparse_products(*self._rare, chosen, products)
        return products


def product_blocks(
    queries: Matrix, rows: Matrix, dtype: DTypeLike = np.float64
) -> Iterator[tuple[slice, Floats, Floats, Floats]]:
    """Yield (slice of queries, their `Products` with `rows`, their and the rows' squared norms)."""
    products, step = Products(queries, rows, dtype), max(16, _BLOCK_CELLS // rows.shape[0])
    for start in range(0, queries.shape[0], step):
        block = slice(start, start + step)
        yield block, products.of(block), products.query_norms[block], products.row_norms
