"""Multiply a vector or two by a large symmetric matrix, as Lanczos's method does at every step."""

from collections.abc import Callable

import numpy as np

from pcalesson.engine.blocks import STRIP_CELLS, cut, groups
from pcalesson.engine.products import square
from pcalesson.engine.threads import added, shared
from pcalesson.inputs.labels import Array


def times_square(M: Array, B: Array) -> Array:
    """Return B MMᵀ, for a few rows B, without forming MMᵀ. M is best stored by columns."""
    return _combinations(M.T, B, lambda b, rows: M.T[rows].dot(b))


def times_symmetric(G: Array, B: Array) -> Array:
    """Return BG, for a few rows B."""
    return _combinations(G, B, lambda b, rows: b[rows])


def by_square(M: Array) -> Callable[[Array], Array]:
    """Return the function that takes a few rows B to B MMᵀ, for a caller that uses it many times.

    MMᵀ costs as much as len(M) / 20 products with a vector. If M is oblong, it makes the later
    products much cheaper. So it is formed once that much has been spent without it.
    """
    G, spent = None, 0

    def product(B: Array) -> Array:
        nonlocal G, spent
        if G is None and spent > len(M) / 20 and M.shape[1] > 1.5 * len(M):
            G = square(M, long=np.inf)  # on our threads, as the caller holds BLAS at one
        spent += len(B)
        return times_square(M, B) if G is None else times_symmetric(G, B)

    return product


def _combinations(P: Array, B: Array, weights: Callable[[Array, slice], Array]) -> Array:
    """Return a weighted sum of P's rows for each row of B, reading P from memory only once."""

    def of_group(group: slice) -> Array:
        total = np.zeros(B.shape)
        for rows in cut(group, STRIP_CELLS // P.shape[1] + 1):
            for i, b in enumerate(B):  # for a single vector, BLAS makes no copy of the strip
                total[i] += weights(b, rows).dot(P[rows])
        return total

    return shared(of_group, groups(*P.shape), added)
