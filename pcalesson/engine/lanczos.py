"""The few largest eigenvalues of a large symmetric matrix, without finding all of the others.

Multiplying by G stretches a vector most along the leading eigenvectors. So for almost any start b,
the span of b, Gb, G²b, … soon holds the first k of them, and the small matrix of G within that
span has the same leading eigenvalues. This is Lanczos's method.

One start finds a repeated eigenvalue only once, with no sign that there are more. Two starts find
it twice, which is the sign. Only then is it worth paying for k starts.
"""

from collections.abc import Callable

import numpy as np

from pcalesson.engine.factorizations import is_orthonormal
from pcalesson.engine.threads import one_thread
from pcalesson.inputs.labels import Array

CLOSE = 1e-7  # of two eigenvalues' size; any closer, and they might hide a third


@one_thread()  # the steps are too short for BLAS to share
def leading_eigenpairs(
    times_G: Callable[[Array], Array], m: int, k: int
) -> tuple[Array, Array] | None:
    """Return the k largest eigenvalues of G, descending, and their eigenvectors in columns.

    G is m × m, and is needed only as the function that takes B to B @ G. Returns None if
    the progress is so slow that diagonalizing G is the better way.

    >>> G = np.diag(0.5 ** np.arange(200.0))
    >>> values, vectors = leading_eigenpairs(lambda B: B @ G, 200, 2)
    >>> values
    array([1. , 0.5])
    """
    found = _search(times_G, m, k, starts=min(k, 2))
    if found and (found[0][1:-1] >= (1 - CLOSE) * found[0][:-2]).any():
        return _search(times_G, m, k, starts=k)
    return found


def _search(
    times_G: Callable[[Array], Array], m: int, k: int, starts: int
) -> tuple[Array, Array] | None:
    most = m // 3 // starts * starts
    basis, images = np.empty((2, most, m))  # a vector in each row
    # The start is arbitrary, but fixed, so that every run gives the same digits.
    fresh = np.random.default_rng(0).standard_normal
    block = fresh((starts, m))
    next_look, last_look, last_excess = 2.0 * k + 4, 0, 0.0
    for size in range(starts, most + 1, starts):
        for i, vector in enumerate(block, size - starts):
            new = _what_is_new(vector, basis[:i], 2 * starts)
            basis[i] = new if new.any() else _what_is_new(fresh(m), basis[:i], i)
        images[size - starts : size] = block = times_G(basis[size - starts : size])
        if size < min(next_look, most):
            continue
        values, vectors, error = _best_within(basis[:size], images[:size], k)
        if error <= 1:
            return (values, vectors) if is_orthonormal(vectors, k) else None
        # A look is dear. So foresee, from the digits that each vector has gained, when the next
        # will be worth it. The first guess is a hopeful one.
        excess = np.log10(error)
        pace = (last_excess - excess) / (size - last_look) if last_look else 1.5
        next_look = size + min(excess / max(pace, 0.001), max(8, size / 4))
        last_look, last_excess = size, excess
    return None


def _best_within(basis: Array, images: Array, k: int) -> tuple[Array, Array, float]:
    """Return the k best eigenpairs in the span of a basis, and their error over the one allowed."""
    values, mix = np.linalg.eigh(basis @ images.T)
    values, mix = values[: -k - 1 : -1], mix[:, : -k - 1 : -1].T.copy()
    vectors = mix @ basis
    residual = (mix @ images - values[:, None] * vectors) / values[0]
    # Gv = λv must hold to eleven digits, or to the rounding of the largest λ.
    # The error in λ is then about the square of that.
    allowed = 1e-11 * values / values[0] + 1e-14
    return values, vectors.T, (np.linalg.norm(residual, axis=1) / allowed).max()


def _what_is_new(vector: Array, known: Array, recent: int) -> Array:
    """Return the part of a vector at right angles to the known rows, with length 1 or 0."""
    vector = vector / (np.abs(vector).max() or 1)  # so that its squares stay in range
    # As G is symmetric, only the recent rows have a part in the vector. Rounding adds a trace of
    # the rest. If that trace was much of what remained, removing it leaves a trace in its turn.
    for rows in known[-recent:], known, known:
        vector -= rows.dot(vector).dot(rows)
        length = vector.dot(vector) ** 0.5
        vector /= length or 1
        if rows is known and length > 0.7:
            return vector
    return 0 * vector
