"""Products with a table M that is held whole, worked out a group of its columns at a time."""

import numpy as np

from pcalesson.engine.blocks import CACHED_CELLS, cut, slabs
from pcalesson.engine.threads import MOST_WORKERS, added, shared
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
        for part in _strips(slab, B):
            np.matmul(B, M[:, part], out=result[:, part])

    shared(fill, slabs(*M.T.shape), list)
    return result


def times_square(M: Array, B: Array) -> Array:
    """Return B MMᵀ without forming MMᵀ. It is quickest if M is stored by columns."""

    def of_group(group: slice) -> Array:
        total, term = np.zeros((2, *B.shape))
        for part in _strips(group, B):
            P = M[:, part].T  # the second product finds it in the cache
            total += P.dot(B.T).T.dot(P, out=term)
        return total

    width = M.shape[1]
    return shared(of_group, cut(slice(0, width), -(-width // MOST_WORKERS)), added)


def at_a_time(factor: Array, most: int) -> int:
    """Return how many vectors, of at most so many, this matrix multiplies most quickly."""
    short, long = sorted(factor.shape)
    if short > THIN:
        return most
    return min(most, max(8, min(SMALL_PRODUCT // factor.size, CACHED_CELLS // long)))


def _strips(columns: slice, B: Array) -> list[slice]:
    return cut(columns, at_a_time(B, columns.stop - columns.start))
