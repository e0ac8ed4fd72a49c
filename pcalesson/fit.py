"""The result of a PCA, and what it does with rows: scores, the way back, and whitening."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from pcalesson.engine.blocks import block_height, row_to_add, shifted_blocks, slabs
from pcalesson.engine.products import at_a_time
from pcalesson.engine.threads import shared
from pcalesson.inputs.arguments import one_of
from pcalesson.inputs.labels import Array, component_index, component_names, labeled, match_columns
from pcalesson.inputs.memory import require_memory
from pcalesson.inputs.tables import Table, as_rows

WHITENINGS = ("pca", "zca")


@dataclass(frozen=True, eq=False, repr=False)
class PCAFit:
    """The k principal components of a table with p columns, as :func:`pca` returns them.

    A fit never changes. Its results are read-only arrays or, if the table was a DataFrame,
    fresh Series and DataFrames labeled with its columns and with PC1, PC2, …

    Examples
    --------
    >>> from pcalesson import pca
    >>> fit = pca([[6, 8], [-6, -8], [-4, 3], [4, -3]], ddof=0)
    >>> fit
        variance   share cumulative share
    PC1  50.0000  0.8000           0.8000
    PC2  12.5000  0.2000           1.0000
    """

    _spread: Array  # the standard deviation of each component's scores
    _shares: Array
    _directions: Array
    _shift: Array  # the mean is shift + offset, to more digits than one float64 holds
    _offset: Array
    _scale: Array
    _columns: Any
    _rank: int | Callable[[], int]  # put off, when it would cost more than the whole fit

    @property
    def rank(self) -> int:
        """How many components of the table have a variance above rounding, kept or not."""
        rank = self._rank() if callable(self._rank) else self._rank
        object.__setattr__(self, "_rank", rank)
        return rank

    @property
    def explained_variance(self) -> Any:
        """The variance of each component's scores, descending; shape (k,)."""
        return self._result(self._spread**2, self._names)

    @property
    def explained_variance_ratio(self) -> Any:
        """Each component's share of the whole table's variance; shape (k,)."""
        return self._result(self._shares, self._names)

    @property
    def directions(self) -> Any:
        """The orthonormal columns of V, each with its largest entry positive; shape (p, k)."""
        return self._result(self._directions, self._columns, self._names)

    @property
    def loadings(self) -> Any:
        """Each direction times the standard deviation of its scores; shape (p, k)."""
        return self._result(self._directions * self._spread + 0.0, self._columns, self._names)

    @property
    def mean(self) -> Any:
        """The mean of each column; shape (p,)."""
        return self._result(self._shift + self._offset, self._columns)

    @property
    def scale(self) -> Any:
        """Each column's standard deviation if scaled; 1 if unscaled or constant; shape (p,)."""
        return self._result(self._scale, self._columns)

    def transform(self, X: Any) -> Any:
        """Return the scores T = ((X − mean) / scale) V.

        Parameters
        ----------
        X : array, list of rows or DataFrame, shape (m, p); or one row, shape (p,)
            Columns are matched by label if X and the fit both have labels, otherwise by position.

        Returns
        -------
        array or DataFrame, shape (m, k); for one row, array or Series, shape (k,)

        Examples
        --------
        >>> from pcalesson import pca
        >>> pca([[6, 8], [-6, -8], [-4, 3], [4, -3]]).transform([[10, 5]])
        array([[10.,  5.]])
        """
        return self._project(X, self._directions)

    def inverse_transform(self, T: Any) -> Any:
        """Return the rows (T Vᵀ) · scale + mean that the scores T stand for.

        Parameters
        ----------
        T : array, list of rows or DataFrame, shape (m, j); or one row, shape (j,)
            Scores on the first j ≤ k components, or on those that its labels PC1, PC2, … name.
            The other scores are taken as 0.

        Returns
        -------
        array or DataFrame, shape (m, p); for one row, array or Series, shape (p,)

        Examples
        --------
        >>> from pcalesson import pca
        >>> pca([[6, 8], [-6, -8], [-4, 3], [4, -3]]).inverse_transform([[5]])
        array([[3., 4.]])
        """
        table, flat = as_rows(T)
        back = self._directions[:, self._components_in(table)].T * self._scale
        rows = _product(table, np.zeros(len(back)), back, self._shift + self._offset)
        return _like(table, flat, rows, self._columns)

    def whiten(self, X: Any, method: str = "pca") -> Any:
        """Return the scores of X, each divided by its standard deviation in the fit.

        Parameters
        ----------
        X : array, list of rows or DataFrame, shape (m, p); or one row, shape (p,)
        method : {"pca", "zca"}, default "pca"
            "zca" turns the result back to the original axes.

        Returns
        -------
        array or DataFrame, shape (m, min(k, rank)) for "pca" and (m, p) for "zca"

        Examples
        --------
        >>> from pcalesson import pca
        >>> pca([[-2], [0], [2]]).whiten([[6]])
        array([[3.]])
        """
        one_of(method, "method", WHITENINGS)
        k = np.count_nonzero(self._spread)
        V = self._directions[:, :k]
        return self._project(X, V / self._spread[:k], V.T if method == "zca" else None)

    def summary(self) -> Any:
        """Return a DataFrame of each component's variance, share and cumulative share."""
        figures = np.column_stack([self._spread**2, self._shares, self._shares.cumsum().clip(0, 1)])
        names = component_index(len(figures))
        return labeled(figures, names, ["variance", "share", "cumulative share"])

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_rank": self.rank}  # a pickle never holds the table

    def __repr__(self) -> str:
        return self._rounded_summary().to_string(max_rows=20)

    def _repr_html_(self) -> str:
        return self._rounded_summary().to_html(max_rows=20, border=0)

    def _rounded_summary(self) -> Any:
        # The last digits differ between platforms. Rounding twice keeps them from deciding
        # which way an exact half, such as 0.03125, is shown.
        table = self.summary().map(lambda value: float(f"{value:.9g}"))
        shown = table.map("{:.4f}".format)
        variance = table["variance"]
        if not variance[variance > 0].between(1e-3, 1e6).all():
            shown["variance"] = variance.map("{:.3e}".format)
        return shown

    @property
    def _names(self) -> Any:
        return None if self._columns is None else component_index(len(self._spread))

    def _result(self, values: Array, index: Any, columns: Any = None) -> Any:
        if index is not None:
            return labeled(values.copy(), index, columns)
        values.flags.writeable = False
        return values.view()

    def _project(self, X: Any, axes: Array, back: Array | None = None) -> Any:
        """Return ((X − mean) / scale) @ axes, and then @ back if that is given."""
        table, flat = as_rows(X)
        p, k = axes.shape
        order = column_order(self, table)
        matrix, shift = axes / self._scale[:, None], self._shift
        if back is not None and p <= 2 * k:  # one product in place of two, unless p × p is large
            matrix, through = matrix @ back, None
        else:
            through = back
        constant = -self._offset @ matrix
        if order is not None:
            matrix, shift = matrix[order], shift[order]
        result = _product(table, shift, matrix, constant)
        if through is not None:
            require_memory(len(result), p, "The result", "Pass the rows in batches.")
            result = result @ through
        if back is None:
            return _like(table, flat, result, None if table.index is None else component_index(k))
        return _like(table, flat, result, table.columns if self._columns is None else self._columns)

    def _components_in(self, scores: Table) -> list[int] | slice:
        k, width = len(self._spread), scores.shape[1]
        labels = [] if scores.columns is None else scores.columns.tolist()
        if any(isinstance(label, str) for label in labels):
            position = {name: j for j, name in enumerate(component_names(k))}
            for label in labels:
                if position.pop(label, None) is None:
                    raise ValueError(
                        f"The scores have an unknown or repeated column {label!r}. Label them "
                        f"PC1 to PC{k}, as transform does, or pass an array."
                    )
            return [int(label[2:]) - 1 for label in labels]
        if width > k:
            raise ValueError(
                f"The scores have {width} columns, but the fit has only {k} components, so "
                f"column {k} has no direction. Pass at most {k}, as transform returns them."
            )
        return slice(width)


def fitted_columns(fit: PCAFit) -> Any:
    """Return the labels of the columns that were fitted, or None if they had none."""
    return fit._columns


def column_order(fit: PCAFit, table: Table) -> Array | None:
    """Return where each of the table's columns stands in the fit; None if they are in order."""
    return match_columns(table.columns, table.shape[1], fit._columns, len(fit._scale))


def _product(table: Table, shift: Array, matrix: Array, constant: Array) -> Array:
    """Return (X − shift) @ matrix + constant. Shifting first avoids cancellation."""
    n = table.shape[0]
    require_memory(n, matrix.shape[1], "The result", "Pass the rows in batches.")
    result = np.empty((n, matrix.shape[1]))
    height = block_height(max(matrix.shape), table.is_by_columns)
    if not table.is_by_columns:
        height = at_a_time(matrix, height)
    constants = row_to_add(constant, result[:height], n)

    @np.errstate(all="ignore")
    def fill(rows: slice) -> bool:
        is_finite = True
        for where, block in shifted_blocks(table.part(rows), shift, height):
            part = np.matmul(block, matrix, out=result[rows][where])
            part += constants[: len(part)]
            is_finite &= bool(np.isfinite(part).all())
        return is_finite

    if not shared(fill, slabs(n, max(matrix.shape)), all):
        table.require_finite()
        raise ValueError("The result is too large for float64. Rescale the columns.")
    return result


def _like(table: Table, flat: bool, values: Array, columns: Any) -> Any:
    """Give a result the form of the rows that it came from."""
    result = labeled(values, table.index, columns)
    if not flat:
        return result
    return result[0] if table.index is None else result.iloc[0]
