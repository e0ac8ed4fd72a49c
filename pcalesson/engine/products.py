"""Products with a table M that is held whole, worked out a group of its columns at a time."""

from collections.abc import Callable

import numpy as np

from pcalesson.engine.blocks import CACHED_CELLS, STRIP_CELLS, cut, groups, slabs
from pcalesson.engine.threads import added, shared
from pcalesson.inputs.labels import Array

# BLAS copies both factors into a layout of its own, which takes half of the time if one of them
# is thin. On many processors it skips the copy for a product of at most so many multiplications.
THIN, SMALL_PRODUCT = 32, 10**6


def square(M: Array) -> Array:
    """Return MMᵀ.

    >>> square(np.array([[1.0, 2.0, 2.0]]))
    array([[9.]])
    """
    return shared(lambda part: M[:, part] @ M[:, part].T, slabs(*M.T.shape), added)


def times(B: Array, M: Array) -> Array:
    """Return BM."""
    if M.size <= CACHED_CELLS:
        return B @ M
    result = np.empty((len(B), M.shape[1]))

    def fill(slab: slice) -> None:
        for part in cut(slab, at_a_time(B, slab.stop - slab.start)):
            np.matmul(B, M[:, part], out=result[:, part])

    shared(fill, slabs(*M.T.shape), list)
    return result


def times_square(M: Array, B: Array) -> Array:
    """Return B MMᵀ, for a few rows B, without forming MMᵀ. M is best stored by columns."""
    return _combinations(M.T, B, lambda b, rows: M.T[rows].dot(b))


def times_symmetric(G: Array, B: Array) -> Array:
    """Return BG, for a few rows B."""
    return _combinations(G, B, lambda b, rows: b[rows])


def at_a_time(factor: Array, most: int) -> int:
    """Return how many vectors, of at most so many, this matrix multiplies most quickly."""
    short, long = sorted(factor.shape)
    if short > THIN:
        return most
    return min(most, max(8, min(SMALL_PRODUCT // factor.size, CACHED_CELLS // long)))


def _combinations(P: Array, B: Array, weights: Callable[[Array, slice], Array]) -> Array:
    """Return a weighted sum of P's rows for each row of B, reading P from memory only once."""

    def of_group(group: slice) -> Array:
        total = np.zeros(B.shape)
        for rows in cut(group, STRIP_CELLS // P.shape[1] + 1):
            for i, b in enumerate(B):  # for a single vector, BLAS makes no copy of the strip
                total[i] += weights(b, rows).dot(P[rows])
        return total

    return shared(of_group, groups(*P.shape), added)
