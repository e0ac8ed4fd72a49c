"""Tools of numerical linear algebra that the routes call on."""

from contextlib import suppress

import numpy as np

from pcalesson.inputs.labels import Array


def all_eigenvalues_exceed(floor: float, G: Array) -> bool:
    """G − floor·I has a Cholesky factor exactly when all of its eigenvalues are positive."""
    lowered = G.copy()
    np.fill_diagonal(lowered, G.diagonal() - floor)
    try:
        np.linalg.cholesky(lowered.T)
    except np.linalg.LinAlgError:
        return False
    return True


def is_orthonormal(V: Array, k: int) -> bool:
    """Say whether V has k columns, and they are orthonormal to twelve digits."""
    return V.shape[1] == k and np.abs(V.T @ V - np.eye(k)).max() < 1e-12


def top_eigenpairs(G: Array, k: int) -> tuple[Array, Array] | None:
    """Return G's k largest eigenvalues and their vectors, in about a third of the time of all."""
    from scipy.linalg import eigh

    with suppress(np.linalg.LinAlgError):  # in a large tie LAPACK may fail, or find too few
        values, vectors = eigh(G.T, subset_by_index=[len(G) - k, len(G) - 1], check_finite=False)
        if is_orthonormal(vectors, k):
            return values[::-1], vectors[:, ::-1]
    return None


def jacobi_svd(matrix: Array) -> tuple[Array, Array]:
    """Return σ and V by Jacobi's rotations: slower, but no column's unit can drown another's."""
    from scipy.linalg.lapack import dgejsv

    tall = matrix.shape[0] >= matrix.shape[1]  # the routine takes tall matrices only
    # joba=2 allows for badly scaled rows and columns; jobp=0 forbids perturbing tiny entries.
    singular, left, right, work, _, failed = dgejsv(matrix if tall else matrix.T, joba=2, jobp=0)
    if failed:
        raise np.linalg.LinAlgError("The SVD did not converge.")
    return singular * (work[0] / work[1]), right if tall else left
