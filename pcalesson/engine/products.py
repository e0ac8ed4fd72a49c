"""Products with a table M that is held whole, worked out a group of its columns at a time."""

import numpy as np

from pcalesson.engine.blocks import CACHED_CELLS, LONG_PRODUCT, cut, slabs
from pcalesson.engine.threads import added, kernels, shared
from pcalesson.inputs.labels import Array

# BLAS copies both factors into a layout of its own, which takes half of the time if one of them
# is thin. Some of its kernels skip the copy for a product of at most so many multiplications.
THIN, SMALL_PRODUCT = 32, 10**6
COPYING_KERNELS = {"Haswell", "Zen"}  # these never skip it
WORTH_A_COPY = 64  # vectors


def square(M: Array, long: float = LONG_PRODUCT) -> Array:
    """Return MMᵀ.

    >>> square(np.array([[1.0, 2.0, 2.0]]))
    array([[9.]])
    """
    parts = slabs(M.shape[1], len(M), long)
    return shared(lambda part: M[:, part] @ M[:, part].T, parts, added)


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


def at_a_time(factor: Array, most: int) -> int:
    """Return how many vectors, of at most so many, this matrix multiplies most quickly."""
    short, long = sorted(factor.shape)
    if short > THIN:
        return most
    count = max(8, min(SMALL_PRODUCT // factor.size, CACHED_CELLS // long))
    if count < min(most, WORTH_A_COPY) and kernels() & COPYING_KERNELS:
        count = WORTH_A_COPY
    return min(most, count)
