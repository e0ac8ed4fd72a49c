"""Shrink a tall table A to the small triangle R of A = QR, which has the same σ and V.

Since RᵀR = AᵀA, R is also the Cholesky factor of AᵀA, and that is about ten times as quick to find.
Squaring does it no harm, however much the columns differ in length, as long as they are far from
parallel. Where they are not, we turn them until they are, or else fall back on QR itself.
"""

from collections.abc import Iterable

import numpy as np

from pcalesson.engine.blocks import CACHED_CELLS, LONG_QR, slabs
from pcalesson.engine.factorizations import all_eigenvalues_exceed
from pcalesson.engine.prepared import Prepared
from pcalesson.engine.threads import added, shared
from pcalesson.engine.trust import SQUARING_IS_SAFE
from pcalesson.inputs.labels import Array

SHORTEST = 1e-140  # the squares of a shorter column lose digits to underflow


def triangle(A: Prepared, V: Array | None = None) -> Array:
    """Return R of A = QR, or of AV = QR."""
    p = len(A.centered.shift)
    if A.is_whole or A.n <= max(4 * p, CACHED_CELLS // p):  # QR is quick enough
        return _by_qr(A.blocks(slice(0, A.n), V))
    R = _from_squares(A) if V is None else _cholesky(_scatter(A, V))
    if R is not None:
        return R
    # The triangles of the slabs, stacked, have the same triangle as the slabs themselves.
    return shared(lambda rows: _by_qr(A.blocks(rows, V)), slabs(A.n, p, LONG_QR), _by_qr)


def _from_squares(A: Prepared) -> Array | None:
    """Return R from the AᵀA at hand, or from a second reading of the rows along better axes."""
    if A.lengths.min() < SHORTEST:
        return None
    if (R := _cholesky(A.scatter())) is not None:
        return R
    # Even blurred principal axes of the standardized table give scores that are far from parallel.
    W = np.linalg.eigh(A.scatter() / np.outer(A.lengths, A.lengths)).eigenvectors
    R = _cholesky(_scatter(A, W / A.lengths[:, None]))
    return None if R is None else _by_qr([R @ W.T * A.lengths])  # back to the table's own axes


def _cholesky(G: Array) -> Array | None:
    """Return R with RᵀR = G, unless the columns whose products G holds are too near to parallel."""
    lengths = np.sqrt(G.diagonal())
    if lengths.min() < SHORTEST:
        return None
    cosines = G / np.outer(lengths, lengths)
    largest = np.linalg.norm(cosines)  # no eigenvalue is larger
    if not all_eigenvalues_exceed(SQUARING_IS_SAFE**2 * largest, cosines):
        return None
    return np.linalg.cholesky(cosines, upper=True) * lengths


def _scatter(A: Prepared, V: Array) -> Array:
    """Return (AV)ᵀ(AV) from the rows. VᵀAᵀAV would keep the errors of AᵀA."""
    parts = slabs(A.n, len(A.centered.shift))
    return shared(lambda rows: added(B.T.dot(B) for B in A.blocks(rows, V)), parts, added)


def _by_qr(blocks: Iterable[Array]) -> Array:
    """Return R for some blocks of rows, taking in one block at a time."""
    R = None
    for block in blocks:
        R = np.linalg.qr(block if R is None else np.vstack([R, block]), mode="r")
    return np.asarray(R)
