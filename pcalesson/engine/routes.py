"""The routes to the singular values σ and the directions V of a table.

A is the centered table, the book's Xc, standardized if that was asked for. The eigenvalues of AᵀA
and of AAᵀ are the σ². Either matrix is quick to form and to diagonalize, but squaring costs digits:
every eigenvalue comes with an error near 1e-16 of the *largest*. An SVD of A has that error in σ
instead, and so sees twice as many digits down. Each quick route therefore looks at the σ that it
found, and returns None if it cannot vouch for them.

A tall table is never held in memory, so A is an object that can give AᵀA or read the rows again.
"""

from typing import NamedTuple

import numpy as np

from pcalesson.engine.eigenpairs import diagonalize, first_few
from pcalesson.engine.factorizations import jacobi_svd
from pcalesson.engine.prepared import Prepared
from pcalesson.engine.products import square, times
from pcalesson.engine.triangles import triangle
from pcalesson.engine.trust import (
    ARITHMETIC_NOISE,
    SQUARING_IS_SAFE,
    SQUARING_NOISE,
    past_repair,
    units_differ,
)
from pcalesson.inputs.labels import Array


class Spectrum(NamedTuple):
    """What a route finds. It may stop at the k components that were asked for."""

    singular: Array  # σ, descending
    directions: Array  # V, a column for each σ
    error: Array | float  # how far the arithmetic may have moved A's columns; a smaller σ is 0


def decompose(A: Prepared, k: int) -> Spectrum:
    """Take the quick route that suits the shape, and the SVD if that was not accurate enough.

    A result with only k components is a promise that none of the others is zero.
    """
    quick = by_gram_matrix(A, k) if A.is_wide else by_covariance(A, k)
    return by_svd(A) if quick is None else quick


def by_covariance(A: Prepared, k: int) -> Spectrum | None:
    """Diagonalize the p × p matrix AᵀA, whose eigenvectors are the directions."""
    singular, V = diagonalize(A.scatter(), A, k)
    if singular[-1] < SQUARING_IS_SAFE * singular[0]:
        return _repaired(singular, V, A)
    return Spectrum(singular, V, ARITHMETIC_NOISE * singular[0])


def by_gram_matrix(A: Prepared, k: int) -> Spectrum | None:
    """Diagonalize the n × n matrix AAᵀ. From each eigenvector u, the direction is Aᵀu / σ."""
    singular, U = diagonalize(square(A.matrix), A, k)
    return _from_rows(singular[: A.most], U[:, : A.most], A)  # the rank is at most n − 1


def by_svd(A: Prepared) -> Spectrum:
    """Take the SVD of A, or of the small triangle R of A = QR, which has the same σ and V."""
    matrix = A.matrix if A.is_wide else triangle(A)
    if units_differ(A):
        # An error of 1e-16 of a column of timestamps would drown a column of micrometers.
        # Jacobi's slower SVD keeps the error in each column small beside that column.
        return Spectrum(*jacobi_svd(matrix), ARITHMETIC_NOISE * A.lengths)
    V, singular, _ = np.linalg.svd(matrix.T, full_matrices=False)
    return Spectrum(singular, V, ARITHMETIC_NOISE * singular[0])


def by_products(A: Prepared, k: int) -> Spectrum | None:
    """Find a few components of a large table, if possible without forming AᵀA or AAᵀ.

    `pca` tries this first, where it pays. It uses Lanczos's method, which is power iteration
    that keeps all of its steps and takes the best combination of them.
    """
    found = first_few(A.matrix if A.is_wide else A.matrix.T, A, k)
    if found is None:
        return None
    singular, vectors = found
    if A.is_wide:
        return _from_rows(singular, vectors, A)
    return Spectrum(singular, vectors, ARITHMETIC_NOISE * singular[0])


def _repaired(singular: Array, V: Array, A: Prepared) -> Spectrum | None:
    """Restore the small components that squaring has blurred into one another.

    Together they still span the right subspace. So project A on it, and take an SVD of that.
    """
    largest = singular[0]
    small = singular < SQUARING_IS_SAFE * largest
    if small.mean() > 0.75 or past_repair(singular, A, SQUARING_NOISE):
        return None  # the SVD of all of A would cost no more, or will be needed anyway
    _, refined, turn = np.linalg.svd(triangle(A, V[:, small]))
    singular[small] = np.pad(refined, (0, len(turn) - len(refined)))  # n rows give only n values
    V[:, small] = V[:, small] @ turn.T
    singular = np.minimum.accumulate(singular)  # rounding must not disorder a tie
    if past_repair(singular, A, ARITHMETIC_NOISE):
        return None
    return Spectrum(singular, V, ARITHMETIC_NOISE * largest)


def _from_rows(singular: Array, U: Array, A: Prepared) -> Spectrum | None:
    """Turn eigenvectors u of AAᵀ into directions Aᵀu / σ, unless those come out crooked."""
    if singular[-1] < SQUARING_IS_SAFE * singular[0]:
        return None
    V = times((U / singular).T, A.matrix).T  # AᵀU / σ, with each direction in one run of memory
    cosines = V[:, -1] @ V  # the weakest direction has the largest errors
    cosines[-1] -= 1
    if np.abs(cosines).max() > 1e-11:
        return None
    return Spectrum(singular, V, ARITHMETIC_NOISE * singular[0])
