"""One pass over Y = X / unit − shift, for each column's sum and sum of squares, and YᵀY or Y."""

from functools import partial

import numpy as np

from pcalesson.engine.blocks import STRIP_CELLS, block_height, cut, groups, shifted_blocks, slabs
from pcalesson.engine.threads import NARROW, added, shared
from pcalesson.inputs.labels import Array
from pcalesson.inputs.tables import Table

_ONES = np.ones(4096)  # a product with ones is NumPy's quickest way to sum columns
# Up to so many multiplications, BLAS's threads do better than ours, because they are often awake.
BRIEF_PRODUCT = 2 * 10**9


def shifted_products(table: Table, unit: Array | None, shift: Array) -> tuple[Array, Array, Array]:
    """Return YᵀY, the sums and the sums of squares, without holding Y if it is large."""
    n, p = table.shape
    height = block_height(p, table.is_by_columns)
    if n <= height:
        X = table.values[:]
        Y = np.subtract(X if unit is None else X / unit, shift, dtype=np.float64)
        matrix, sums = Y.T.dot(Y), _ones(n).dot(Y)
    else:
        parts = [slice(0, n)] if p > NARROW and n * p * p < BRIEF_PRODUCT else slabs(n, p)
        if len(parts) > 1 and p > NARROW:
            height = 1000  # each of our threads has only its own core's cache
        total = shared(partial(_products_of, table, unit, shift, height), parts, added)
        matrix, sums = total[:p], total[p]
    return matrix, sums, matrix.diagonal()


def shifted_copy(
    table: Table, unit: Array | None, shift: Array, by_columns: bool | None = None
) -> tuple[Array, Array, Array]:
    """Return Y, the sums and the sums of squares. Each strip is summed while it is in the cache."""
    n, p = table.shape
    if by_columns is None:
        by_columns = table.is_by_columns
    Y = np.empty((n, p), order="F" if by_columns else "C")
    fill = partial(_copy_of, table.values[:], unit, shift, Y, by_columns)
    sums, squares = shared(fill, groups(p, n) if by_columns else groups(n, p), added)
    return Y, sums, squares


def _ones(n: int) -> Array:
    return _ONES[:n] if n <= len(_ONES) else np.ones(n)


@np.errstate(all="ignore")
def _products_of(table: Table, unit: Array | None, shift: Array, height: int, rows: slice) -> Array:
    """Return YᵀY for these rows, with the sums of Y's columns as one more row."""
    p = len(shift)
    total, ones = np.zeros((p + 1, p)), _ones(height)
    for _, block in shifted_blocks(table.part(rows), shift, height, unit):
        # Left to itself, dot would make two copies, and miss that the product is symmetric.
        Y = block if block.flags.forc else block.copy("K")
        total[:p] += Y.T.dot(Y)  # unlike @, dot always lets other threads run meanwhile
        total[p] += ones[: len(Y)].dot(Y)
    return total


@np.errstate(all="ignore")
def _copy_of(
    X: Array, unit: Array | None, shift: Array, Y: Array, by_columns: bool, group: slice
) -> Array:
    """Fill these columns or rows of Y, and return their part of the sums and sums of squares."""
    n, p = Y.shape
    total = np.zeros((2, p))
    for part in cut(group, STRIP_CELLS // (n if by_columns else p) + 1):
        rows, columns = (slice(None), part) if by_columns else (part, slice(None))
        strip = Y[rows, columns]
        strip[...] = X[rows, columns]
        if unit is not None:
            strip /= unit[columns]
        strip -= shift[columns]
        # Without BLAS, whose threads would then spin on the cores that we need.
        total[0, columns] += np.einsum("ij->j", strip)
        total[1, columns] += np.einsum("ij,ij->j", strip, strip)
    return total
