"""From a table as it was read to one that PCA can take, with a sentence for every change."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from pcalesson.checklist import charts
from pcalesson.checklist.measurements import measurements
from pcalesson.checklist.step import Step, listing, names, quoted, signed
from pcalesson.inputs.arguments import one_of
from pcalesson.inputs.labels import count
from pcalesson.methods.filling import fill
from pcalesson.methods.parallel import parallel_analysis
from pcalesson.moments import standardize
from pcalesson.plots import Illustration

FEWEST_ROWS = 5
LONG_TAIL = 2  # the skewness of an exponential distribution
MANY_DROPPED, MANY_FILLED = 0.1, 0.05  # of the rows, and of the cells


@dataclass(frozen=True, eq=False, repr=False)
class Data:
    """A table on its way to PCA. A notebook displays the last thing that was done to it.

    Attributes
    ----------
    X : DataFrame
        The measurements, in float64. Each row has a label of its own.
    groups : Series or None
        The group of each row of X, as text.
    steps : tuple of Step
        All that has been done so far.
    """

    X: pd.DataFrame
    groups: pd.Series | None
    steps: tuple[Step, ...]

    def figure(self) -> Illustration | None:
        """Return histograms of the columns, or of the six most skewed."""
        return Step(chart=charts.histograms(self.X)).figure()

    def __repr__(self) -> str:
        return repr(self.steps[-1])

    def _repr_html_(self) -> str:
        return self.steps[-1]._repr_html_()

    def _then(self, X: pd.DataFrame, methods: list[str], cautions: Iterable[str] = ()) -> Data:
        if len(X) < FEWEST_ROWS or X.shape[1] < 2:
            raise ValueError(
                f"{' '.join(methods)} That leaves {_size(X)}, but the checklist needs at least "
                f"{FEWEST_ROWS} rows and 2 columns. {' '.join(cautions)}".strip()
            )
        groups = None if self.groups is None else self.groups.loc[X.index]
        step = Step(tuple(methods), cautions=tuple(cautions))
        return replace(self, X=X, groups=groups, steps=(*self.steps, step))


def select(
    table: pd.DataFrame,
    group: Any = None,
    labels: Iterable[Any] = (),
    bad_rows: Iterable[Any] = (),
) -> Data:
    """Set aside what is named, and require all the rest to be numbers or gaps.

    A column of text is never guessed to be a label, since it may be numbers that were misread.
    A column that numbers the rows is refused until it is named in ``labels``.

    Parameters
    ----------
    table : DataFrame
    group : column name, optional
        The column, or the level of the index, that says which group each row belongs to.
    labels : list of column names
        Other columns that are not measurements.
    bad_rows : list of row labels
        Rows to leave out. If the table's row labels repeat, give positions, counting from 0.

    Examples
    --------
    >>> table = pd.DataFrame({"site": [*"aabbb"], "x": [1, 2, 4, 3, 5], "y": [2, 1, 3, 5, 4]})
    >>> select(table, group="site")
    The table had 5 rows and 3 columns. We left “site” out of the analysis.
    Rows are numbered from 0.
    """
    if not isinstance(table, pd.DataFrame):
        raise TypeError(
            f"table must be a DataFrame, but got a {type(table).__name__}. "
            "Read a file with pandas.read_csv, or pass an array to pandas.DataFrame."
        )
    if not table.columns.is_unique:
        twice = table.columns[table.columns.duplicated()][0]
        raise ValueError(f"Two columns are called {twice!r}. Rename one of them.")
    in_index = group is not None and group not in table and group in table.index.names
    aside = list(dict.fromkeys([*([] if group is None or in_index else [group]), *_list(labels)]))
    said = [f"The table had {_size(table)}."]
    X = measurements(table, None if in_index else group, _list(labels))
    if aside:
        said += [f"We left {names(aside, 12)} out of the analysis."]

    # Blank lines at the foot of a sheet have no labels, and must not cost the others theirs.
    keep = X.index.notna() if X.index.nlevels == 1 else np.ones(len(X), bool)
    keep |= X.notna().any(axis=1).to_numpy()
    if not keep.all():
        said += [f"We dropped {count(int((~keep).sum()), 'blank row')}."]
    if X.index.name is None and X.index.equals(pd.RangeIndex(len(X))):
        said += ["Rows are numbered from 0."]
    elif not X.index[keep].is_unique:
        X = X.reset_index(drop=True)
        said += ["Row labels repeated, so we numbered the rows from 0."]
    groups = None
    if group is not None:
        given = table.index.get_level_values(group) if in_index else table[group]
        text = pd.Series(given).convert_dtypes().astype("string").fillna("(not given)")
        groups = text.set_axis(X.index).rename(group)[keep]
    X = X[keep]

    if bad := _list(bad_rows):
        if unknown := [row for row in bad if row not in X.index]:
            raise ValueError(
                f"bad_rows names {unknown[0]!r}, but no row has that label. "
                f"The labels begin {X.index[:3].tolist()}."
            )
        X = X.drop(index=bad)
        said += [f"We removed {'the row' if len(bad) == 1 else 'the rows'} {names(bad, 12)}."]
    return Data(X, groups, ())._then(X, said)


def take_logs(data: Data, logs: Iterable[Any]) -> Data:
    """Replace the named columns by their logarithms, and point out long tails that remain.

    A column of counts with zeros in it gets log(1 + x). Any other must be positive.
    """
    X, logs = data.X, list(dict.fromkeys(_list(logs)))
    if unknown := [name for name in logs if name not in X]:
        raise ValueError(
            f"logs names {unknown[0]!r}, which is not among the measurements: "
            f"{listing(map(repr, X.columns), 12)}."
        )
    chosen = X[logs]
    lowest = chosen.min()
    counts = (lowest == 0) & (chosen.fillna(0) % 1 == 0).all()
    for name in lowest.index[(lowest <= 0) & ~counts]:
        raise ValueError(
            f"Column {name!r} goes down to {lowest[name]:g}, which has no logarithm. Take it out "
            "of logs, or shift it first by an amount that makes sense for what it measures."
        )
    said = [
        f"We took {what} of {names(lowest.index[which], 12)}."
        for what, which in [("the natural logarithm", ~counts), ("log(1 + x)", counts)]
        if which.any()
    ]
    could_log = X.columns[X.min() >= 0].difference(logs, sort=False)
    if logs:
        X = X.copy()
        X[logs] = np.log(chosen + counts.astype(float))
        X = X.rename(columns={n: f"log({'1 + ' if counts[n] else ''}{n})" for n in logs})
    return data._then(X, said or ["No column was transformed."], _on_tails(X, could_log))


def close_gaps(data: Data, gaps: str, scale: bool = True) -> Data:
    """Drop the rows that have a missing cell (``gaps="drop"``), or fill the cells (``"fill"``).

    Columns and rows with no measurement at all are dropped either way. The fills come from
    :func:`pcalesson.fill_missing`, with as many components as parallel analysis finds once the
    gaps hold their columns' means. If it finds none, the means stay.
    """
    one_of(gaps, "gaps", ("drop", "fill"))
    X, said, cautions = data.X.dropna(axis=1, how="all").dropna(how="all"), [], []
    if len(empty := data.X.columns.difference(X.columns, sort=False)):
        said += [f"We dropped {count(len(empty), 'empty column')}, {names(empty)}."]
    if blank := len(data.X) - len(X):
        said += [f"We dropped {count(blank, 'row')} with no measurements."]
    missing = X.isna()
    cells, rows = int(missing.to_numpy().sum()), int(missing.any(axis=1).sum())
    if cells == 0:
        return data._then(X, [*said, f"No {'other ' if said else ''}cell was missing."])

    by_column = missing.sum()
    worst = f"The column with most gaps is {quoted(by_column.idxmax())}, with {by_column.max():,}."
    if gaps == "drop":
        said += [f"We dropped {count(rows, 'row')} with a missing cell."]
        if rows > MANY_DROPPED * len(X):
            cautions += [
                f"Gaps cost {rows / len(X):.0%} of the rows, and those may differ from the rest. "
                f"{worst} Try filling the gaps, or setting aside a column that has many."
            ]
        return data._then(X.dropna(), said, cautions)

    filled, k, cautions = _fill(X, scale)
    how = f"probabilistic PCA with {count(k, 'component')}" if k else "the column's mean"
    said += [f"We filled {count(cells, 'missing cell')} of {X.size:,} by {how}."]
    if cells > MANY_FILLED * X.size:
        cautions += [
            f"The analysis treats the filled cells, {cells / X.size:.0%} of the table, as if they "
            f"had been measured. So the components look more certain than they are. {worst}"
        ]
    return data._then(filled, said, cautions)


def drop_constants(data: Data) -> Data:
    """Drop the columns that do not vary, and point out any that the others determine."""
    Z = standardize(data.X)
    varies = (Z != 0).any()
    X, constant = data.X.loc[:, varies], data.X.columns[~varies]
    said = ["No column was constant."]
    if len(constant):
        said = [f"We dropped {count(len(constant), 'constant column')}, {names(constant)}."]
    cautions = []
    totals = X.sum(axis=1)
    steady = totals.std() < min(0.1 * X.var().sum() ** 0.5, 0.02 * totals.mean())
    if steady and (X >= 0).all(axis=None):
        cautions += [
            f"Every row adds up to about {float(f'{totals.mean():.3g}'):,g}, so one part can rise "
            "only if others fall. That alone makes correlations, and components that beat chance. "
            "Consider analyzing the logarithms of ratios between the parts."
        ]
    elif len(tied := _determined(Z.loc[:, varies])):
        cautions += [
            f"Each of {names(tied)} can be computed almost exactly from other columns. If one is "
            "a total or a copy, set it aside: it counts the same thing twice. "
            "If they are points along a smooth curve, all is well."
        ]
    return data._then(X, said, cautions)


def _fill(X: pd.DataFrame, scale: bool) -> tuple[pd.DataFrame, int, list[str]]:
    """Return the filled table, the number of components that were really used, and any cautions."""
    by_means = X.fillna(X.mean())
    if not (k := parallel_analysis(by_means, scale=scale).n_components):
        return by_means, 0, []
    found = fill(X, k, scale)
    unsettled = "The filling had not converged when it stopped, so the fills are rough."
    return found.table, found.n_components, [] if found.converged else [unsettled]


def _on_tails(X: pd.DataFrame, could_log: pd.Index) -> Iterator[str]:
    skews = charts.skewness(X)
    skews = skews[skews.abs() > LONG_TAIL]
    two_valued = X[skews.index].nunique() <= 2  # no function changes the skewness of these
    if tails := [f"{quoted(name)} ({signed(s, 1)})" for name, s in skews[~two_valued].items()]:
        helps = ((skews > 0) & ~two_valued & skews.index.isin(could_log)).any()
        yield (
            f"Skewness is beyond ±{LONG_TAIL} in {listing(tails, 4)}, so a few rows weigh heavily "
            f"there. Look for a wrong value{', or consider a logarithm' if helps else ''}."
        )
    if two_valued.any():
        yield (
            f"There are only two values in {names(skews.index[two_valued], 4)}, and one is rare. "
            "The rows that have it may be flagged as outliers, or make a component of their own."
        )


def _determined(Z: pd.DataFrame) -> pd.Index:
    """Return the columns of which a regression on the others leaves under 1e-4 of the variance."""
    n, p = Z.shape
    if p < 2 or n < p + 5:  # with so few rows, any column can be fitted
        return Z.columns[:0]
    variances, V = np.linalg.eigh(Z.T @ Z / (n - 1))
    # The diagonal of R⁻¹ holds one over those fractions.
    return Z.columns[(V**2 / variances.clip(1e-12)).sum(axis=1) > 1e4]


def _list(given: Any) -> list[Any]:
    """Take one name, or none, where a list of them was asked for."""
    if given is None:
        return []
    return list(given) if pd.api.types.is_list_like(given) else [given]


def _size(X: pd.DataFrame) -> str:
    return f"{count(len(X), 'row')} and {count(X.shape[1], 'column')}"
