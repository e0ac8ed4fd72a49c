"""The one door for input: whatever the user passes becomes a :class:`Table`, or is refused.

Nothing here copies an array, so a memory map larger than the memory passes through. For the same
reason missing values are not searched for up front. One NaN spoils every sum that it enters, so
the mathematics looks at its sums, and calls :meth:`Table.require_finite` to find the culprit.
"""

import sys
from collections.abc import Iterator
from threading import Lock
from typing import Any, NamedTuple

import numpy as np

from pcalesson.inputs import cells, misread
from pcalesson.inputs.labels import Array, column_name, place

BLOCK_CELLS = 16_384  # 128 kB of float64, which stays in the processor's cache
SLAB_CELLS = 2**20  # how much of a DataFrame is converted, or given to a thread, at a time


class FrameRows:
    """A DataFrame that is sliced like an array, and converted only a slice at a time."""

    def __init__(self, frame: Any, dtype: Any) -> None:
        self.frame, self.dtype, self.shape = frame, dtype, frame.shape
        self.lock = Lock()  # pandas does not promise that two threads may slice one frame

    def __getitem__(self, rows: slice) -> Array:
        with self.lock:
            return cells.frame_values(self.frame.iloc[rows], self.dtype)


class Table(NamedTuple):
    """An n × p table of real numbers, with its labels if it has any."""

    values: Array | FrameRows  # the user's own, in their own dtype: never to be written to
    precision: Array | float  # the relative rounding of each column's dtype; 0 for integers
    index: Any = None
    columns: Any = None

    @property
    def shape(self) -> tuple[int, ...]:
        """The numbers of rows and of columns."""
        return self.values.shape

    @property
    def is_by_columns(self) -> bool:
        """Whether each column lies in one run of memory, as in a DataFrame."""
        return isinstance(self.values, FrameRows) or self.values.flags.f_contiguous

    def whole(self) -> Array:
        """Return all the rows as one array, for reading only, and refuse any that is not finite."""
        self.require_finite()
        return self.values[:]

    def part(self, which: slice) -> Table:
        """Return some rows as a table of their own, without labels."""
        whole = which.stop - which.start == self.shape[0]
        return Table(self.values if whole else self.values[which], self.precision)

    def blocks(self, height: int = 0) -> Iterator[tuple[slice, Array]]:
        """Yield the rows a block at a time, each with its position."""
        n, p = self.shape
        height = height or max(1, BLOCK_CELLS // p)
        # Slicing a DataFrame is slow, so it is converted many blocks at a time.
        stride = height * max(1, SLAB_CELLS // (height * p))
        for start in range(0, n, stride):
            slab = self.values[start : start + stride]
            for first in range(0, len(slab), height):
                block = slab[first : first + height]
                yield slice(start + first, start + first + len(block)), block

    def require_finite(self, allow_gaps: bool = False) -> None:
        """Refuse the table if it has a missing or infinite cell, and name the first."""
        for where, block in self.blocks():
            finite = ~np.isinf(block) if allow_gaps else np.isfinite(block)
            if finite.all():
                continue
            i, j = np.argwhere(~finite)[0].tolist()
            cell = place(where.start + i, j, self.index, self.columns)
            if np.isinf(block[i, j]):
                raise ValueError(
                    f"The table has an infinite value at {cell}. Correct it or drop the row; "
                    "a division by zero or the logarithm of zero is the usual cause."
                )
            if self.shape[0] > 1 and all(np.isnan(rows[:, j]).all() for _, rows in self.blocks()):
                raise ValueError(
                    f"Every value of {column_name(j, self.columns)} is missing (NaN), starting "
                    f"at {cell}. Drop the column."
                )
            raise cells.missing(cell)


def as_table(X: Any) -> Table:
    """Check a table that is to be analyzed: two rows or more, and no column of row numbers."""
    table, flat = _convert(X, flat_is_row=False)
    if flat:
        raise ValueError(
            f"Got a 1-D sequence of {table.shape[0]} values, but a 2-D table of rows and columns "
            "is needed. For a single variable, pass X.reshape(-1, 1) or X.to_frame()."
        )
    if table.columns is not None:
        misread.refuse_row_numbers(X, table.values[:1][0])
    return _with_two_rows(table)


def as_variables(X: Any) -> tuple[Table, bool]:
    """Check a table or a single variable, and say whether it was a single variable."""
    table, flat = _convert(X, flat_is_row=False)
    if table.columns is not None and not flat:
        misread.refuse_row_numbers(X, table.values[:1][0])
    return _with_two_rows(table), flat


def as_rows(X: Any) -> tuple[Table, bool]:
    """Check new rows for an existing fit, and say whether they were a single 1-D row."""
    return _convert(X, flat_is_row=True)


def _with_two_rows(table: Table) -> Table:
    if table.shape[0] == 1:
        raise ValueError(
            f"Got 1 row (shape {table.shape}), but at least 2 rows are needed to measure "
            "variation. Rows are observations and columns are variables."
        )
    return table


def _convert(X: Any, flat_is_row: bool) -> tuple[Table, bool]:
    # Whoever holds a DataFrame has imported pandas already; nobody else should wait for it.
    pandas = sys.modules.get("pandas")
    if pandas and isinstance(X, pandas.DataFrame):
        return _from_frame(X), False
    if pandas and isinstance(X, pandas.Series):
        frame = X.to_frame(X.name)
        return _from_frame(frame.T if flat_is_row else frame), True
    values = cells.as_array(X)
    flat = values.ndim == 1
    _require_cells(values.shape)
    if flat:
        values = values[None, :] if flat_is_row else values[:, None]
    values, precision = cells.real_numbers(values)
    return Table(values, precision), flat


def _require_cells(shape: tuple[int, ...]) -> None:
    if 0 in shape:
        raise ValueError(
            f"Got an empty table with no {'rows' if shape[0] == 0 else 'columns'} (shape {shape}). "
            "An analysis needs at least 2 rows and 1 column."
        )


def _from_frame(frame: Any) -> Table:
    _require_cells(frame.shape)
    misread.refuse_wrong_separator(frame)
    dtypes = frame.dtypes.tolist()
    dtype = dtypes[0]
    if len(set(dtypes)) == 1 and isinstance(dtype, np.dtype) and dtype.kind == "f":
        precision: Array | float = cells.precision_of(dtype)
    else:
        dtype = np.float64
        frame, precision = cells.real_columns(frame, dtypes)
    n, p = frame.shape
    is_large = n > p and n * p > SLAB_CELLS
    values = FrameRows(frame, dtype) if is_large else cells.frame_values(frame, dtype)
    return Table(values, precision, frame.index, frame.columns)
