"""Deviations from the mean, and their sums of squares, in one pass and without cancellation.

The textbook formula Σx² − n·mean² subtracts two huge numbers when the mean is large, as it is for
timestamps. The formula is harmless once the mean is small. So we first subtract a *shift*, a
typical row, and apply the formula to what is left. The mean is then ``shift + offset``.
The two parts are kept apart, because their sum may need more digits than float64 has.
"""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from pcalesson.engine.blocks import block_height, shifted_blocks
from pcalesson.engine.sums import shifted_copy, shifted_products
from pcalesson.inputs.labels import Array
from pcalesson.inputs.memory import require_memory
from pcalesson.inputs.tables import Table


class Deviations(NamedTuple):
    """The centered table D = X / unit − shift − offset, which need not be in memory."""

    table: Table
    unit: Array | None  # powers of two, only if some squares would overflow or underflow
    shift: Array
    offset: Array
    lengths: Array  # of the columns of D
    rounding: Array  # the length that the rounding of its stored values alone could give a column
    matrix: Array  # DᵀD or D, whichever was asked for

    def varying(self) -> Array:
        """Say which columns vary by more than their own rounding. At least one must."""
        varies = self.lengths > self.rounding
        if not varies.any():
            raise no_variance()
        return varies

    def in_original_units(self, values: Array) -> Array:
        """Undo the division by ``unit``, along the last axis."""
        if self.unit is None:
            return values
        with np.errstate(over="ignore", under="ignore"):
            return values * self.unit

    def blocks(self, rows: slice) -> Iterator[Array]:
        """Yield these rows of D, a block at a time."""
        height = block_height(len(self.shift))
        for _, block in shifted_blocks(self.table.part(rows), self.shift, height, self.unit):
            yield block - self.offset


def no_variance() -> ValueError:
    """Return the error for a table in which nothing varies."""
    return ValueError(
        "There is no variance to analyze: every column is constant, up to the rounding of its "
        "stored values. At least one column must vary from row to row."
    )


@np.errstate(all="ignore")
def deviations(table: Table, *, products: bool, by_columns: bool | None = None) -> Deviations:
    """Center a table, and refuse it if a cell is missing or infinite.

    With ``products``, the result holds DᵀD and the table is never copied. Otherwise it holds D,
    stored by columns or by rows as asked, and by default as the table is.
    """
    n, p = table.shape
    summed = shifted_products
    if not products:
        require_memory(n, p, "The centered table", "Work on a sample of its rows or columns.")
        summed = partial(shifted_copy, by_columns=by_columns)
    unit, shift = None, _typical_row(table)
    matrix, sums, squares = summed(table, unit, shift)
    size = squares + shift * shift  # within a factor of 4n of the largest square
    in_range = (size > 1e-180) & (size < 1e180)  # NaN is not
    if np.count_nonzero(in_range) < p and (unit := _safe_units(table, ~in_range)) is not None:
        shift = shift / unit
        matrix, sums, squares = summed(table, unit, shift)
    excess = sums * sums / n  # what the squares owe to the shift's distance from the mean
    if np.count_nonzero(excess > 0.95 * squares):
        # The shift was far from the mean after all, and the formula would cancel. Go again.
        shift = shift + sums / n
        matrix, sums, squares = summed(table, unit, shift)
        excess = sums * sums / n

    offset, squares = sums / n, squares - excess
    if products:
        correction = sums[:, None] * sums
        correction /= n
        matrix -= correction
    else:
        matrix -= offset
    rounding = table.precision * np.sqrt(squares + n * (shift + offset) ** 2)
    return Deviations(table, unit, shift, offset, np.sqrt(squares), rounding, matrix)


def _typical_row(table: Table) -> Array:
    """Return a value from each column, or zeros if a long table looks centered already."""
    # With one of a column's own values as its shift, whole numbers stay whole and exact,
    # and a constant column becomes exactly 0.
    n, p = table.shape
    is_long = n >= 10_000
    if not is_long and n * p < 50_000:  # so small that a poor choice is cheap to mend
        return table.values[:1][0].astype(np.float64)
    sample = table.values[:: 1 + n // (63 if is_long else 7)].astype(np.float64)
    sample.sort(axis=0)
    if is_long and (sample[8] < 0).all() and (sample[-9] > 0).all():
        return np.zeros(p)
    return sample[len(sample) // 2]


def _safe_units(table: Table, suspect: Array) -> Array | None:
    """Return powers of two that bring the suspect columns near 1; None if those are all zeros."""
    peak = np.zeros(table.shape[1])
    for _, rows in table.blocks():
        largest = np.abs(rows[:, suspect], dtype=np.float64).max(axis=0)
        peak[suspect] = np.maximum(peak[suspect], largest)
    if not np.isfinite(peak).all():
        table.require_finite()
        raise ValueError("The table has values too large for float64. Rescale its columns.")
    if not peak.any():
        return None
    # Dividing by a power of two changes the exponent alone, so it rounds nothing.
    return np.where(peak > 0, np.ldexp(0.5, np.frexp(peak)[1]), 1.0)
