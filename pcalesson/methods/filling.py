"""Fill the missing cells of a table from the cells that it has."""

import warnings
from typing import Any, NamedTuple

import numpy as np

from pcalesson.engine.threads import threads_for
from pcalesson.inputs.arguments import true_or_false, whole_number
from pcalesson.inputs.labels import Array, column_name, labeled
from pcalesson.inputs.memory import require_memory
from pcalesson.inputs.tables import Table, as_table
from pcalesson.methods.em import expected_table

AMPLE_ROWS = 5  # for each number that is fitted to a column; with so many, no trial is needed
MAX_STEPS = 2000
FOLDS, TRIAL_CELLS, TRIAL_STEPS = 10, 200, 30


class Filling(NamedTuple):
    """A filled table, and how the filling went."""

    table: Any
    n_components: int  # as many as were used; 0 for the column means
    was_reduced: bool  # whether more had filled trial cells worse than the means
    converged: bool


def fill_missing(X: Any, n_components: int, scale: bool = True, max_steps: int = MAX_STEPS) -> Any:
    """Fill each missing cell with its expected value, given the rest of its row.

    The model is that of :func:`probabilistic_pca`, fitted to the observed cells by EM. It assumes
    that no cell is missing *because of* its own value. A fill has no noise in it, so the filled
    table overstates the share of the first components.

    Parameters
    ----------
    X : array, list of rows or DataFrame, shape (n, p)
        A missing cell is NaN, None, ``pd.NA`` or masked. A row with no value is filled with the
        model's mean. A column with no value is refused. X is left unchanged.
    n_components : int
        The number k of components in the signal, from 1 to min(n − 1, p). With few rows, too many
        would fit the noise. So if a column with gaps has under 5 (k + 1) values, k is first tried
        on observed cells, hidden in turn, and is halved until it fills them better than the means.
    scale : bool, default True
        Whether to model the z-scores, so that the result does not depend on the columns' units.
        The fills are in the original units either way.
    max_steps : int, default 2000
        Give up after about this many steps of EM. A few dozen are usual.

    Returns
    -------
    array or DataFrame, shape (n, p)
        The table in float64, with its labels, and with every observed cell as it was. A fill may
        be a fraction in a column of counts, or lie outside its column's range.

    Warns
    -----
    RuntimeWarning
        If EM has not converged, or if fewer components were used.

    Examples
    --------
    >>> fill_missing([[1, 10], [2, 20], [3, None], [4, 40], [None, 50]], 1).round(3)
    array([[ 1., 10.],
           [ 2., 20.],
           [ 3., 30.],
           [ 4., 40.],
           [ 5., 50.]])
    """
    found = fill(X, n_components, scale, max_steps)
    if found.was_reduced:
        used = f"n_components={found.n_components}" if found.n_components else "the column means"
        warnings.warn(
            f"fill_missing used {used}. The table has too few values for "
            f"n_components={n_components}, which filled trial cells worse than the means did.",
            RuntimeWarning,
            stacklevel=2,
        )
    if not found.converged:
        warnings.warn(
            f"fill_missing has not converged after {max_steps:,} steps of EM, so the fills may "
            "still change. Use fewer components, or raise max_steps.",
            RuntimeWarning,
            stacklevel=2,
        )
    return found.table


def fill(X: Any, n_components: int, scale: bool, max_steps: int = MAX_STEPS) -> Filling:
    """Do the work of :func:`fill_missing`, and return what that would warn of."""
    table, filled = _with_nan_for_gaps(X)
    n, p = table.shape
    k = whole_number(n_components, "n_components", 1, min(n - 1, p))
    scale = true_or_false(scale, "scale")
    max_steps = whole_number(max_steps, "max_steps", 1)
    columns = filled.T
    gaps = np.isnan(columns)
    low, high = np.fmin.reduce(columns, axis=1), np.fmax.reduce(columns, axis=1)
    if not (np.isfinite(low) & np.isfinite(high)).all():
        _refuse(table, filled, np.isnan(low))

    # A constant column says nothing about the others, and would pass for one without noise.
    half_range = high / 2 - low / 2
    varies = half_range > table.precision * np.maximum(-low, high)
    middle = low + half_range
    np.copyto(columns, middle[:, None], where=gaps)
    used, converged = k, True
    if gaps[varies].any():
        unit = half_range[varies] if scale else half_range.max(keepdims=True)
        Z = (columns[varies] - middle[varies, None]) / unit[:, None]  # squares cannot overflow
        seen = 1.0 - gaps[varies]
        k = min(k, len(Z) - 1)  # with the noise, p − 1 components make any covariance matrix
        require_memory(len(Z) + 64, (k + 2) ** 2, "EM's sums", "Use fewer components.", copies=4)
        with threads_for(n, p):
            used = _supported(Z, seen, k, scale)
            fills, converged = _expected(Z, seen, used, scale, max_steps)
        fills *= unit[:, None]
        fills += middle[varies, None]
        columns[varies] = np.where(gaps[varies], fills, columns[varies])
    return Filling(labeled(filled, table.index, table.columns), used, used < k, converged)


def _with_nan_for_gaps(X: Any) -> tuple[Table, Array]:
    """Check the table, and return it with a copy in float64 whose columns are contiguous."""
    if isinstance(X, list | tuple) and any(hasattr(row, "recordmask") for row in X):
        X = np.ma.array(X)
    masked = hasattr(X, "recordmask")
    table = as_table(X.filled(0) if masked else X)
    n, p = table.shape
    require_memory(n, p, "Filling the table", "Fill a part of it at a time.", copies=7)
    values = np.array(table.values[:], dtype=np.float64, order="F")
    if masked:
        values[np.ma.getmaskarray(X)] = np.nan
    return table, values


def _refuse(table: Table, values: Array, empty: Array) -> None:
    """Name the first infinite cell, or else the first column that has no value."""
    table._replace(values=values).require_finite(allow_gaps=True)
    raise ValueError(
        f"Every value of {column_name(int(empty.argmax()), table.columns)} is missing, so there is "
        'nothing to fill it from. Drop the column: DataFrame.dropna(axis=1, how="all").'
    )


def _supported(Z: Array, seen: Array, k: int, scale: bool) -> int:
    """Halve k until the table has the values to support it. Z is p × n, with 0 in its gaps."""
    fewest = seen.sum(axis=1).min()
    while k and fewest < AMPLE_ROWS * (k + 1) and _loses_to_the_means(Z, seen, k, scale):
        k //= 2
    return k


def _loses_to_the_means(Z: Array, seen: Array, k: int, scale: bool) -> bool:
    """Hide observed cells a fold at a time, and say whether the means fill them better."""
    counts, means = seen.sum(axis=1), _means(Z, seen)
    # Each column's values are dealt out in turn, so that every fold leaves it most of them.
    rng = np.random.default_rng(0)
    places = (rng.random(Z.shape) - seen).argsort(axis=1).argsort(axis=1)
    dealt = (places + rng.integers(FOLDS, size=(len(Z), 1))) % FOLDS
    gaps = Z.shape[1] - counts
    loss, tried = np.zeros(len(Z)), np.zeros(len(Z))
    for fold in range(FOLDS):
        hidden = (dealt == fold) * seen
        rest = seen - hidden
        by_model = _expected(Z * rest, rest, k, scale, TRIAL_STEPS)[0]
        loss += (hidden * ((by_model - Z) ** 2 - (_means(Z, rest) - Z) ** 2)).sum(axis=1)
        tried += hidden.sum(axis=1)
        if tried[gaps > 0].sum() >= TRIAL_CELLS and tried[gaps.argmax()] >= 3:
            break
    # A column counts by how many gaps it has.
    units = (seen * (Z - means) ** 2).sum(axis=1) / counts if scale else 1
    return bool(gaps @ (loss / tried.clip(1) / units) > 0)


def _means(Z: Array, seen: Array) -> Array:
    means: Array = (np.einsum("ji,ji->j", Z, seen) / seen.sum(axis=1))[:, None]
    return means


def _expected(Z: Array, seen: Array, k: int, scale: bool, max_steps: int) -> tuple[Array, bool]:
    """Standardize Z in place, run EM, and return its table in Z's units, and if it converged."""
    mean = _means(Z, seen)
    Z -= mean
    Z *= seen
    variances = np.einsum("ji,ji->j", Z, Z)[:, None] / seen.sum(axis=1, keepdims=True)
    if k == 0 or not variances.any():
        return mean, True
    spread = np.sqrt(variances if scale else variances.mean(keepdims=True))
    spread[spread == 0] = 1  # a trial may hide all that varies in a column
    Z /= spread
    expected, converged = expected_table(Z, seen, k, max_steps)
    expected *= spread
    expected += mean
    return expected, converged
