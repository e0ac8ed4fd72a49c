"""Diagonalize AᵀA or AAᵀ with the least work that gives the k components asked for.

Three solvers give the same answer. From the quickest, they are Lanczos's method, LAPACK's search
for the largest few eigenvalues, and the whole of ``eigh``. The sizes at which each of the first two
begins to pay were found by timing them.
"""

from functools import partial

import numpy as np

from pcalesson.engine.factorizations import all_eigenvalues_exceed, top_eigenpairs
from pcalesson.engine.lanczos import leading_eigenpairs
from pcalesson.engine.operators import by_square, times_symmetric
from pcalesson.engine.prepared import Prepared
from pcalesson.engine.trust import SQUARING_IS_SAFE, noise_ceiling, stand_clear
from pcalesson.inputs.labels import Array


def diagonalize(G: Array, A: Prepared, k: int) -> tuple[Array, Array]:
    """Return the roots of G's eigenvalues, descending, and its eigenvectors.

    A fit reports the rank of the whole table. So the result stops at k only if none of the
    other eigenvalues can be zero.
    """
    leading = None
    if len(G) >= max(300, 40 * k):
        leading = leading_eigenpairs(partial(times_symmetric, G), len(G), k)
    if not leading and len(G) >= max(250, 10 * k):
        leading = top_eigenpairs(G, k)
    if leading and stand_clear(leading[0], A):
        floor = noise_ceiling(A, leading[0][0] ** 0.5)
        # The corner leaves out the zeros that the shape forces. If it has full rank, so has A.
        if all_eigenvalues_exceed(floor**2, G[: A.most, : A.most]):
            return np.sqrt(leading[0]), leading[1]
    values, vectors = np.linalg.eigh(G)
    singular, vectors = np.sqrt(np.maximum(values[::-1], 0)), vectors[:, ::-1]
    if (
        k < A.most
        and singular[k - 1] > SQUARING_IS_SAFE * singular[0]
        and singular[A.most - 1] > noise_ceiling(A, singular[0])
    ):
        return singular[:k], vectors[:, :k]
    return singular, vectors.copy()  # NumPy is slow on a reversed view


def first_few(M: Array, A: Prepared, k: int) -> tuple[Array, Array] | None:
    """Return the same for the first k of MMᵀ, if they can be trusted. The rank stays unknown."""
    if A.largest_rounding > 1e-5 * np.linalg.norm(A.lengths):
        return None  # components made of rounding would count in the total variance
    leading = leading_eigenpairs(by_square(M), len(M), k) or top_eigenpairs(M @ M.T, k)
    if not leading or not stand_clear(leading[0], A):
        return None
    return np.sqrt(leading[0]), leading[1]
