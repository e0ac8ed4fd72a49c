"""The few largest eigenvalues of a large symmetric matrix, without finding all of the others.

Multiplying by G stretches a vector most along the leading eigenvectors. So for almost any k
starting vectors B, the span of B, GB, G²B, … soon holds the first k of them, and the small matrix
of G within that span has the same leading eigenvalues. This is Lanczos's method. It starts from at
least k vectors, not one, so that a repeated eigenvalue is found as often as it occurs.
"""

from collections.abc import Callable

import numpy as np

from pcalesson.engine.factorizations import is_orthonormal
from pcalesson.engine.threads import one_thread
from pcalesson.inputs.labels import Array


@one_thread()  # the steps are too short for BLAS to share
def leading_eigenpairs(
    times_G: Callable[[Array], Array], m: int, k: int, spare: int = 0
) -> tuple[Array, Array] | None:
    """Return the k largest eigenvalues of G, descending, and their eigenvectors in columns.

    G is m × m, and is needed only as the function that takes B to B @ G. Returns None if
    the progress is so slow that diagonalizing G is the better way. Spare starting vectors
    make each step dearer, and the steps fewer.

    >>> G = np.diag(0.5 ** np.arange(200.0))
    >>> values, vectors = leading_eigenpairs(lambda B: B @ G, 200, 2)
    >>> values
    array([1. , 0.5])
    """
    most = m // 3
    b = k + spare
    basis, images = np.empty((2, most, m))  # a vector in each row
    # The start is arbitrary, but fixed, so that every run gives the same digits.
    block = np.random.default_rng(0).standard_normal((b, m))
    next_look, last_look, last_excess = 4.0, 0, 0.0
    for step in range(1, most // b + 1):
        size = step * b
        basis[size - b : size] = _what_is_new(block, basis[: size - b])
        images[size - b : size] = block = times_G(basis[size - b : size])
        if step < next_look:
            continue
        values, mix = np.linalg.eigh(basis[:size] @ images[:size].T)
        values, mix = values[: -k - 1 : -1], mix[:, : -k - 1 : -1].T.copy()
        vectors = mix @ basis[:size]
        residual = (mix @ images[:size] - values[:, None] * vectors) / values[0]
        # Go on until Gv = λv holds to eleven digits, or to the rounding of the largest λ.
        # The error in λ is then about the square of that.
        error = (np.linalg.norm(residual, axis=1) / (1e-11 * values / values[0] + 1e-14)).max()
        if error <= 1:
            return (values, vectors.T) if is_orthonormal(vectors.T, k) else None
        # A look costs as much as a step. So foresee, from the digits that each step has gained,
        # when the next will be worth it. The first guess is a hopeful one.
        excess = np.log10(error)
        pace = (last_excess - excess) / (step - last_look) if last_look else 3
        # Eigenvalues that lie close together take some sixty steps. That is still quicker than
        # diagonalizing a very large G.
        if not pace > 0.3 and m < max(3000, 300 * b):
            return None
        next_look = step + min(excess / max(pace, 0.01), max(3, step / 4))
        last_look, last_excess = step, excess
    return None


def _what_is_new(block: Array, known: Array) -> Array:
    """Return orthonormal rows that span the part of the block at right angles to the known rows."""
    block = np.linalg.qr((block - block @ known.T @ known).T).Q.T
    # Rounding leaves a trace of the known rows. Removing it bends the new ones by its square.
    trace = block @ known.T
    block -= trace @ known
    return block if np.linalg.norm(trace) < 1e-8 else np.linalg.qr(block.T).Q.T
