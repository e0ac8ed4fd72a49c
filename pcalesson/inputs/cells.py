"""Which cells count as real numbers, and how finely each kind is stored."""

import sys
from decimal import Decimal
from numbers import Complex, Integral, Real
from typing import Any

import numpy as np

from pcalesson.inputs import misread
from pcalesson.inputs.labels import Array, column_name, place

EPSILON = float(np.finfo(np.float64).eps)
EXACT_INTEGERS = 2**53  # float64 holds every integer up to here, and only some beyond


def precision_of(dtype: Any) -> float:
    """Return the relative spacing of a dtype's values once they are in float64.

    >>> precision_of(np.dtype("float32")) == 2.0**-23, precision_of(np.dtype("int8"))
    (True, 0.0)
    """
    if dtype.kind != "f":
        return 0.0
    return {2: 2.0**-10, 4: 2.0**-23}.get(_size(dtype), EPSILON)


def missing(cell: str, how: str = "NaN or NA") -> ValueError:
    """Return the error for a missing value."""
    return ValueError(
        f"The table has a missing value ({how}) at {cell}. Drop the incomplete rows "
        "(DataFrame.dropna), or fill the gaps with pcalesson.fill_missing(X, n_components)."
    )


def as_array(X: Any) -> Array:
    """Return X as a 1-D or 2-D array of any dtype, without copying one that is."""
    sparse = sys.modules.get("scipy.sparse")
    if sparse and sparse.issparse(X):
        raise TypeError(
            f"Got a sparse matrix of shape {X.shape}, but a dense table is needed, because "
            "centering fills in the zeros. Pass X.toarray()."
        )
    try:
        values = np.asarray(X)
    except ValueError as error:
        raise _ragged(X) from error
    if values.ndim == 0:
        raise TypeError(
            f"Got a single {type(X).__name__}, but a table is needed: an array, a list of rows or "
            "a DataFrame. Read a file with pandas.read_csv; pass a dict to pandas.DataFrame."
        )
    if values.ndim > 2:
        raise ValueError(
            f"Got a {values.ndim}-D array of shape {values.shape}, but a 2-D table is needed. "
            "Put one observation in each row, for example with X.reshape(len(X), -1)."
        )
    if values.dtype.names:
        raise TypeError("Got a structured array, but a table is needed: pass pandas.DataFrame(X).")
    if values.dtype == object and values.ndim == 1 and any(map(np.ndim, values)):
        return as_array(values.tolist())
    if isinstance(X, list | tuple) and any(hasattr(row, "recordmask") for row in X[:1]):
        X = np.ma.array(X)
    if hasattr(X, "recordmask") and np.ma.is_masked(X):
        cell = np.argwhere(np.ma.getmaskarray(X))[0]
        raise missing(place(*cell) if len(cell) == 2 else f"position {cell[0]}", "masked")
    # In a list, one text cell turns all to text, and one float rounds the large integers.
    if isinstance(X, list | tuple) and (
        values.dtype.kind in "US"
        or (values.dtype == float and (np.abs(values) >= EXACT_INTEGERS).any())
    ):
        return np.array(X, dtype=object)
    return values


def real_numbers(values: Array) -> tuple[Array, Array | float]:
    """Return a 2-D array in a real dtype, and the precision of its columns."""
    kind = values.dtype.kind
    if kind in "iu":
        _require_exact(values)
    if kind in "biuf":
        return values, precision_of(values.dtype)
    converted = [_from_objects(column, j) for j, column in enumerate(values.T)]
    columns, precision = zip(*converted, strict=True)
    return np.array(columns).T, np.array(precision)


def real_columns(frame: Any, dtypes: list[Any]) -> tuple[Any, Array]:
    """Return a DataFrame with real columns only, and the precision of each."""
    known = {dtype: precision_of(dtype) for dtype in set(dtypes)}
    precision = np.array([known[dtype] for dtype in dtypes])
    long = {dtype for dtype in known if dtype.kind in "iu" and _size(dtype) == 8}
    _require_exact_columns(frame, [j for j, dtype in enumerate(dtypes) if dtype in long])
    others = [j for j, dtype in enumerate(dtypes) if dtype.kind not in "biuf"]
    if others:
        frame = frame.copy(deep=False)
    for j in others:
        if dtypes[j].name == "category":
            raise misread.not_a_measurement(column_name(j, frame.columns), "categories")
        if dtypes[j].kind in "mM":
            raise misread.not_a_measurement(column_name(j, frame.columns), "dates or times")
        column = frame.iloc[:, j].to_numpy(dtype=object, na_value=None)
        numbers, precision[j] = _from_objects(column, j, frame)
        frame.isetitem(j, numbers)
    return frame, precision


def frame_values(frame: Any, dtype: Any = np.float64) -> Array:
    """Return the cells of a DataFrame of real columns, with NaN for a missing one."""
    try:
        return frame.to_numpy(dtype)
    except TypeError, ValueError:  # pd.NA; naming a stand-in from the start would cost a copy
        return frame.to_numpy(dtype, na_value=np.nan)


def _size(dtype: Any) -> int:
    return getattr(dtype, "subtype", dtype).itemsize  # a sparse column wraps its dtype


def _require_exact_columns(frame: Any, integers: list[int]) -> None:
    """Refuse a DataFrame if float64 would change a cell in one of these columns."""
    height = max(256, 2**20 // frame.shape[1])
    for start in range(0, len(frame) if integers else 0, height):
        slab = frame if len(frame) <= height else frame.iloc[start : start + height]
        if len(integers) < frame.shape[1]:
            slab = slab.take(integers, axis=1)
        large = (np.abs(frame_values(slab)) >= EXACT_INTEGERS).any(axis=0)
        for j in np.flatnonzero(large):
            column = slab.iloc[:, j].dropna().to_numpy()
            _require_exact(column[:, None], integers[j], frame.columns)


def _from_objects(column: Array, j: int, frame: Any = None) -> tuple[Array, float]:
    """Convert a column of Python objects, if each is a real number or is missing."""
    index, columns = (None, None) if frame is None else (frame.index, frame.columns)
    name = column_name(j, columns)
    kinds = set(map(type, column))
    gaps = {kind for kind in kinds if kind.__name__ in ("NoneType", "NAType")}
    for kind in sorted(kinds - gaps, key=lambda kind: (not issubclass(kind, str), kind.__name__)):
        if issubclass(kind, str):
            raise misread.text_column(column, j, index, columns)
        if any(word in kind.__name__.lower() for word in ("date", "time", "period", "nattype")):
            raise misread.not_a_measurement(name, "dates or times")
        if issubclass(kind, Complex) and not issubclass(kind, Real):
            raise TypeError(
                f"Got complex numbers in {name}, but real numbers are needed. "
                "Pass the real and imaginary parts as separate columns."
            )
        if not issubclass(kind, Real | Decimal | np.bool_):
            raise misread.not_a_measurement(name, f"values of type {kind.__name__}")
    if any(issubclass(kind, Integral) for kind in kinds):
        for cell in column:
            if isinstance(cell, Integral) and not _survives(int(cell)):
                raise _inexact(int(cell), name)
    numbers = np.array([np.nan if type(cell) in gaps else cell for cell in column], np.float64)
    inexact = [kind for kind in kinds if not issubclass(kind, Integral | np.bool_)]
    precision = [precision_of(np.dtype(kind)) or EPSILON for kind in inexact]
    return numbers, max(precision, default=0.0)


def _require_exact(integers: Array, first_column: int = 0, columns: Any = None) -> None:
    """Refuse integers that would change on the way to float64."""
    if integers.itemsize < 8 or max(int(integers.max()), -int(integers.min())) <= EXACT_INTEGERS:
        return
    for j, column in enumerate(integers.T, first_column):
        rounded = column.astype(np.float64)
        overflows = rounded >= float(np.iinfo(column.dtype).max)
        changed = overflows | (np.where(overflows, 0, rounded).astype(column.dtype) != column)
        if changed.any():
            raise _inexact(int(column[changed.argmax()]), column_name(j, columns))


def _survives(integer: int) -> bool:
    return integer.bit_length() < 1024 and float(integer) == integer


def _inexact(integer: int, name: str) -> ValueError:
    return ValueError(
        f"The integer {Decimal(integer):.25g} in {name} is too large for float64 to hold exactly. "
        "Shift the column first (subtract its minimum), or rescale it to a coarser unit."
    )


def _ragged(rows: Any) -> ValueError:
    lengths = [len(row) if hasattr(row, "__len__") else 1 for row in rows]
    odd = next((i for i, length in enumerate(lengths) if length != lengths[0]), None)
    detail = (
        "some cells hold sequences"
        if odd is None
        else f"row 0 has length {lengths[0]} and row {odd} has length {lengths[odd]}"
    )
    return ValueError(
        f"Got a ragged table: {detail}. Every row needs the same length, one number a column."
    )
