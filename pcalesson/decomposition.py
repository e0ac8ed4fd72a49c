"""Principal component analysis and whitening, from a table to a :class:`PCAFit`."""

from collections.abc import Callable
from typing import Any

import numpy as np

from pcalesson.engine.blocks import BROAD
from pcalesson.engine.conventions import with_constant_columns, with_fixed_signs, without_noise
from pcalesson.engine.deviations import no_variance
from pcalesson.engine.prepared import Prepared, prepare
from pcalesson.engine.routes import by_products, decompose
from pcalesson.engine.threads import NARROW, threads_for
from pcalesson.fit import WHITENINGS, PCAFit
from pcalesson.inputs.arguments import divisor, is_whole, one_of, true_or_false
from pcalesson.inputs.labels import Array, column_name
from pcalesson.inputs.tables import as_table
from pcalesson.moments import require_finite_spread


def pca(X: Any, n_components: float | None = None, scale: bool = False, ddof: int = 1) -> PCAFit:
    """Find the principal components: the eigenvectors of the covariance matrix, S = VΛVᵀ.

    Parameters
    ----------
    X : array, list of rows or DataFrame, shape (n, p)
        Rows are observations and columns are variables. X is left unchanged.
    n_components : int or float, optional
        How many components to keep, or a share between 0 and 1: then the fewest are kept that
        explain that much of the variance. The default keeps min(n − 1, p).
    scale : bool, default False
        Whether to standardize the columns first, and so analyze the correlation matrix.
        A constant column then contributes nothing.
    ddof : int, default 1
        Variances are divided by n − ddof.

    Returns
    -------
    PCAFit
        Its results are arrays, or carry labels if X is a DataFrame.

    Examples
    --------
    >>> fit = pca([[6, 8], [-6, -8], [-4, 3], [4, -3]], ddof=0)
    >>> fit.explained_variance
    array([50. , 12.5])
    >>> fit.directions
    array([[ 0.6,  0.8],
           [ 0.8, -0.6]])
    """
    table = as_table(X)
    n, p = table.shape
    degrees = divisor(n, ddof)
    wanted = _checked_request(n_components, min(n - 1, p))
    scale = true_or_false(scale, "scale")

    k = wanted if isinstance(wanted, int) else min(n - 1, p)
    # For a few components of a large table that is not tall, even forming AᵀA costs too much.
    few = min(n, p) >= max(1000, 100 * k) and n <= 4 * p
    rank: int | Callable[[], int]
    # Our own threads share out a wide table's products, unless it has very many rows.
    with threads_for(n, p, narrow=BROAD - 1 if p > n else NARROW):
        A = prepare(table, scale, whole=few)
        if few and k < A.most and (found := by_products(A, k)):
            singular, V, rank = found.singular, found.directions, lambda: _components(A, k)[2]
        else:
            singular, V, rank = _components(A, k)
        # If the route stopped early, the total variance is that of the columns, which is the same.
        parts = singular if len(singular) == A.most else A.lengths
        shares = singular**2 / parts.dot(parts)
    if isinstance(wanted, float):  # the allowance lets exactly 80% satisfy a request for 0.8
        k = min(int((shares.cumsum() < wanted - 1e-12).sum()) + 1, len(shares))

    centered = A.centered
    units = np.ones(p)
    if scale:
        spread = singular
        deviation = centered.in_original_units(centered.lengths / degrees**0.5)
        if centered.unit is not None:
            require_finite_spread(deviation, table)
        units[A.kept] = deviation[A.kept]
    else:
        spread = _in_original_units(singular / degrees**0.5, A, V)
    return PCAFit(
        _spread=_first(k, spread),
        _shares=_first(k, shares),
        _directions=with_fixed_signs(with_constant_columns(V, A.kept, p, k)),
        _shift=centered.in_original_units(centered.shift),
        _offset=centered.in_original_units(centered.offset),
        _scale=units,
        _columns=None if table.columns is None else table.columns.view(),
        _rank=rank,
    )


def whiten(X: Any, method: str = "pca", ddof: int = 1) -> Any:
    """Transform the rows of X so that their covariance matrix is the identity.

    Parameters
    ----------
    X : array, list of rows or DataFrame, shape (n, p)
    method : {"pca", "zca"}, default "pca"
        "pca" standardizes the scores: (X − mean) V Λ^(−1/2). "zca" then turns them back to
        the original axes with Vᵀ.
    ddof : int, default 1
        The result has unit variances with the divisor n − ddof.

    Returns
    -------
    array or DataFrame, shape (n, rank) for "pca" and (n, p) for "zca"
        A direction without variance cannot be stretched to variance 1, and is left out.

    Examples
    --------
    >>> whiten([[6, 8], [-6, -8], [-4, 3], [4, -3]], ddof=0).var(axis=0)
    array([1., 1.])
    """
    one_of(method, "method", WHITENINGS)
    return pca(X, ddof=ddof).whiten(X, method)


def _components(A: Prepared, k: int) -> tuple[Array, Array, int]:
    singular, V, rank = without_noise(decompose(A, k), A)
    if rank == 0:
        raise no_variance()
    return singular, V, rank


def _checked_request(n_components: Any, most: int) -> int | float:
    if n_components is None:
        return most
    if is_whole(n_components) and 1 <= n_components <= most:
        return int(n_components)
    if isinstance(n_components, float | np.floating) and 0 < n_components < 1:
        return float(n_components)
    raise ValueError(
        f"n_components must be an integer from 1 to {most}, which is min(n - 1, p), or a share "
        f"strictly between 0 and 1 such as 0.95, or None for all; but got {n_components!r}."
    )


def _in_original_units(spread: Array, A: Prepared, V: Array) -> Array:
    """Return the components' standard deviations, if float64 can hold their squares."""
    largest = float(spread[0]) * A.unit
    if not 1.492e-154 < largest < 1.34e154:
        table = A.centered.table
        j = np.arange(table.shape[1])[A.kept][np.abs(V[:, 0]).argmax()]
        raise ValueError(
            f"The variance along {column_name(j, table.columns)} is too "
            f"{'large' if largest > 1 else 'small'} for float64, which spans 2.2e-308 to 1.8e308. "
            "Rescale the data by a power of ten, or pass scale=True to pca."
        )
    return spread * A.unit


def _first(k: int, values: Array) -> Array:
    """Return the first k values, and zeros where there are none."""
    return values[:k] if k <= len(values) else np.pad(values, (0, k - len(values)))
