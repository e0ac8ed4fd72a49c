"""The table that PCA decomposes: centered, scaled if asked, and without its constant columns."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pcalesson.engine.deviations import Deviations, deviations
from pcalesson.inputs.labels import Array
from pcalesson.inputs.memory import require_memory
from pcalesson.inputs.tables import Table


class Prepared(NamedTuple):
    """The n-row matrix A = D[:, kept] * weights, in whichever form a route needs it."""

    centered: Deviations
    kept: Array | slice  # the columns that take part
    weights: Array | None  # None if they are all 1
    unit: float  # unscaled, A is the centered table divided by this
    matrix: Array  # A itself if it is held whole, and otherwise AᵀA
    is_whole: bool
    is_wide: bool  # a wide table is always held whole
    n: int
    most: int  # the highest rank that A can have; centered rows sum to zero, which costs one
    lengths: Array  # of the columns of A
    rounding: Array  # how much of each length may be the rounding of the stored values
    largest_rounding: float  # no singular value above this can be due to that rounding

    def scatter(self) -> Array:
        """Return AᵀA."""
        return self.matrix.T @ self.matrix if self.is_whole else self.matrix

    def blocks(self, rows: slice, V: Array | None = None) -> Iterator[Array]:
        """Yield these rows of A, or of AV, a block at a time."""
        for block in [self.matrix[rows]] if self.is_whole else self._read_again(rows):
            yield block if V is None else block @ V

    def _read_again(self, rows: slice) -> Iterator[Array]:
        for block in self.centered.blocks(rows):
            columns = block[:, self.kept]
            yield columns if self.weights is None else columns * self.weights


def prepare(table: Table, scale: bool, whole: bool = False) -> Prepared:
    """Center a table and, if asked, give each varying column length 1."""
    n, p = table.shape
    wide = p > 1.1 * n
    by_columns = wide if whole else None  # the layout on which Lanczos's products are quickest
    whole = whole or wide
    advice = "Analyze a sample of its rows or columns."
    require_memory(n if whole else p, p, "The working matrices of this PCA", advice, copies=5)
    centered = deviations(table, products=not whole, by_columns=by_columns)

    kept: Array | slice = slice(None)
    lengths, rounding, matrix = centered.lengths, centered.rounding, centered.matrix
    if np.count_nonzero(lengths > rounding) < p:
        varies = centered.varying()
        kept = np.flatnonzero(varies if scale else lengths)
        # No column holds much more rounding than it has length.
        lengths, rounding = lengths[kept], np.minimum(rounding, 2 * lengths)[kept]
        matrix = _columns_of(matrix, kept) if whole else matrix[np.ix_(kept, kept)]

    weights, unit = None, 1.0
    if scale:
        weights = 1 / lengths
    elif centered.unit is not None:
        unit = float(centered.unit[kept].max())
        weights = centered.unit[kept] / unit
    if weights is not None:
        lengths, rounding = lengths * weights, rounding * weights
        matrix *= weights
        if not whole:
            matrix *= weights[:, None]
            if scale:  # exactly 1, or rounding would break the ties that decide signs
                matrix.flat[:: len(matrix) + 1] = 1

    most = min(n - 1, len(lengths))
    largest = (float(rounding.dot(rounding)) * (1 + 1 / n)) ** 0.5
    return Prepared(
        centered, kept, weights, unit, matrix, whole, wide, n, most, lengths, rounding, largest
    )


def _columns_of(matrix: Array, kept: Array) -> Array:
    """Return some columns in the layout of the matrix, which was chosen for the products."""
    return matrix.T[kept].T if matrix.flags.f_contiguous else matrix.take(kept, axis=1)
