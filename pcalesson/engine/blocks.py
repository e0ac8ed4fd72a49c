"""Work through a table a part at a time, so that it is never copied whole.

A table is cut into *slabs* of rows, which threads take in turn, and a slab into *blocks* that fit
in the processor's cache. A matrix that we hold whole is cut likewise, into *groups* of *strips*.
"""

from collections.abc import Iterator

import numpy as np

from pcalesson.engine.threads import MOST_WORKERS
from pcalesson.inputs.labels import Array
from pcalesson.inputs.tables import SLAB_CELLS, Table

CACHED_CELLS = 65_536  # 512 kB of float64
STRIP_CELLS = 2**18  # 2 MB, which the outermost cache keeps while it is used a few times over
# BLAS shares out a product well if it has this many columns, and so many multiplications that a
# wait for a busy core is small beside them. A QR factorization must be longer still.
BROAD, LONG_PRODUCT, LONG_QR = 256, 10**9, 10**10


def slabs(n: int, p: int, long: float = LONG_PRODUCT) -> list[slice]:
    """Cut the rows of an n × p table into equal parts, for threads to share."""
    # The cuts depend on the shape alone, so that sums come out the same on every run.
    # Their number is a power of two, which the usual numbers of threads divide evenly.
    count = 1 << ((n - 1) // max(SLAB_CELLS // p, 4096)).bit_length()
    if count == 1 or (p >= BROAD and n * p * p > long):
        return [slice(0, n)]
    return [slice(n * i // count, n * (i + 1) // count) for i in range(count)]


def groups(n: int, p: int) -> list[slice]:
    """Cut n rows of length p into a few parts, for threads to share in a job that is soon done."""
    count = 1 << (n * p // SLAB_CELLS).bit_length()
    return cut(slice(0, n), -(-n // min(count, MOST_WORKERS)))


def cut(whole: slice, length: int) -> list[slice]:
    """Cut a range into parts of this length, and the rest.

    >>> cut(slice(2, 7), 3)
    [slice(2, 5, None), slice(5, 7, None)]
    """
    return [slice(i, min(i + length, whole.stop)) for i in range(whole.start, whole.stop, length)]


def shifted_blocks(
    table: Table, shift: Array, height: int, unit: Array | None = None
) -> Iterator[tuple[slice, Array]]:
    """Yield X / unit − shift in float64, a block of rows at a time, for reading only."""
    shifts = None
    for where, rows in table.blocks(height):
        if shifts is None:
            buffer = np.empty_like(rows, dtype=np.float64)
            shifts = row_to_add(shift, buffer, table.shape[0])
            is_ready = unit is None and rows.dtype == float and not np.count_nonzero(shift)
        if is_ready:
            yield where, rows
            continue
        block = buffer[: len(rows)]
        if unit is not None:
            rows = np.divide(rows, unit, out=block)
        elif rows.dtype != float:  # converting first is quicker than converting on the way
            block[...] = rows
            rows = block
        yield where, np.subtract(rows, shifts[: len(rows)], out=block)


def row_to_add(row: Array, block: Array, n: int) -> Array:
    """Return a row in the form that is quickest to add to each block of a table of n rows."""
    # NumPy broadcasts over short rows slowly, so it pays to spell the row out once.
    if n >= 4 * len(block) and block.flags.c_contiguous and len(row) < 200:
        return np.tile(row, (len(block), 1))
    return row[None, :]


def block_height(p: int, by_columns: bool = False) -> int:
    """Return how many rows to take at a time for a matrix product."""
    # With few columns the product is cheap, and a block should stay in the cache. With many,
    # it should be long enough to repay the work of setting the product up. A table stored
    # by columns needs long blocks too, since NumPy is slow on many short runs.
    # A height of 4096 would put the start of every column in one line of the cache.
    long = min(4000, 2**23 // p + 1)
    return long if p > 64 else max(CACHED_CELLS // p, long * by_columns)
