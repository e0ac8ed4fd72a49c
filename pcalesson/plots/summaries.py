"""Charts of a few numbers for each component or variable."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.text import Text
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from pcalesson import ParallelAnalysis, PCAFit
from pcalesson.plots.annotation import label
from pcalesson.plots.fonts import with_fonts
from pcalesson.plots.naming import positions, values_and_names, variable_names
from pcalesson.plots.style import DATA, INK, axes_for, component_color

_MOST_BARS = 60
_MOST_NAMES = 20
_MOST_PRINTED = 7
_MOST_BESIDE_KEY = 4


def scree(fit: PCAFit, *, noise: ParallelAnalysis | None = None, ax: Axes | None = None) -> Axes:
    """Plot each component's share of the variance as a bar, and the cumulative share as a line.

    Parameters
    ----------
    fit : PCAFit
    noise : ParallelAnalysis, optional
        The result of :func:`pcalesson.parallel_analysis` for the same table and ``scale``. The
        line then shows the share that each component has to exceed, and not the cumulative share.
    ax : Axes, optional

    Examples
    --------
    >>> from pcalesson import datasets, pca
    >>> ax = scree(pca(datasets.iris(), scale=True))
    >>> print(f"{ax.patches[0].get_height():.3f}")
    0.730
    """
    shares = np.asarray(fit.explained_variance_ratio)
    numbers = np.arange(1, len(shares) + 1)
    if noise is None:
        line, name, style, top = shares.cumsum(), "cumulative", "-", 1.0
    else:
        line, name, style = _threshold_shares(fit, noise), "noise threshold", "--"
        top = max(shares[0], line[0])
    ax = axes_for(ax, height=3.2)
    if len(shares) <= _MOST_BARS:
        ax.bar(numbers, shares, color=list(map(component_color, numbers.tolist())))
    else:
        ax.fill_between(numbers, shares, step="mid", color=DATA)
    marker = "o" if len(shares) <= _MOST_NAMES else ""
    ax.plot(numbers, line, color=INK, linestyle=style, marker=marker)
    middle = len(shares) // 2
    spot = (float(numbers[middle]), line[middle])
    label(ax, spot, name, away_from=(spot[0], 2 if noise is None else -1))
    ax.set(xlabel="component", ylabel="share of variance")
    ax.set(xlim=(0.4, len(shares) + 0.6), ylim=(0, 1.05 * top))
    ax.xaxis.set_major_locator(MaxNLocator("auto", integer=True, min_n_ticks=1))
    ax.yaxis.set_major_formatter(lambda share, _: f"{100 * share:g}%")
    return ax


def _threshold_shares(fit: PCAFit, noise: ParallelAnalysis) -> Any:
    if not isinstance(noise, ParallelAnalysis):
        raise TypeError(
            f"noise must be the result of parallel_analysis(X), but got a {type(noise).__name__}."
        )
    k, tested = len(fit.explained_variance), np.asarray(noise.variances)
    # Shares are compared, so that the divisor of the variances does not matter.
    shares = tested[:k] / tested.sum()
    if k > len(tested) or not np.allclose(fit.explained_variance_ratio, shares, atol=1e-6):
        raise ValueError(
            "The fit and the parallel analysis are of different components. Make both from the "
            f"same table, and pass scale={noise.scale} to pca."
        )
    return np.asarray(noise.thresholds)[:k] / tested.sum()


def loadings(
    fit: PCAFit, component: int = 1, *, n_variables: int = 20, ax: Axes | None = None
) -> Axes:
    """Plot one component's loadings, with a bar for each variable.

    Parameters
    ----------
    fit : PCAFit
    component : int
        Which component, counting from 1.
    n_variables : int
        The most bars to draw. With more variables than this, the largest loadings are shown, and
        the axis says so.
    ax : Axes, optional

    Examples
    --------
    >>> from pcalesson import datasets, pca
    >>> loadings(pca(datasets.iris(), scale=True), 2).get_xlabel()
    'loading on PC2'
    """
    if n_variables < 1:
        raise ValueError(f"n_variables must be 1 or more, not {n_variables}.")
    [position] = positions(fit, [component])
    values, names = np.asarray(fit.loadings)[:, position], variable_names(fit)
    shown = np.sort(np.argsort(-np.abs(values), kind="stable")[:n_variables])
    ax = axes_for(ax, height=1.2 + 0.24 * len(shown))
    ax.barh(range(len(shown)), values[shown], color=component_color(component))
    ax.axvline(0, color=INK, linewidth=0.8)
    ax.set_yticks(range(len(shown)), [names[j] for j in shown])
    ax.set_ylim(len(shown) - 0.4, -0.6)
    ax.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    note = f" (the largest {len(shown)} of {len(values)})" if len(shown) < len(values) else ""
    ax.set_xlabel(f"loading on PC{component}{note}")
    return with_fonts(ax)


def correlation_heatmap(R: ArrayLike, *, ax: Axes | None = None) -> Axes:
    """Plot a correlation matrix as colored cells. The entries are written in if they fit.

    Parameters
    ----------
    R : table of shape (p, p)
        The result of :func:`pcalesson.correlation`.
    ax : Axes, optional

    Examples
    --------
    >>> from pcalesson import correlation, datasets
    >>> ax = correlation_heatmap(correlation(datasets.exam_scores()))
    >>> [note.get_text() for note in ax.texts]
    ['1.00', '0.31', '0.31', '1.00']
    """
    values, names = values_and_names(R)
    p = len(names)
    if len(values) != p or np.abs(values).max() > 1 + 1e-6:
        raise ValueError(
            "R must be a correlation matrix: square, with entries from -1 to 1. "
            "Pass correlation(X), not X or its covariance matrix."
        )
    crowded = _MOST_BESIDE_KEY < p <= _MOST_PRINTED  # the entries need the whole width
    ax = axes_for(ax, height=5.4 if crowded else 3.8 if p <= _MOST_PRINTED else 4.6)
    look: dict[str, Any] = {"cmap": "PuOr_r", "vmin": -1, "vmax": 1}
    if p <= _MOST_BARS:  # cells as shapes stay sharp at any zoom
        cells: Any = ax.pcolormesh(range(p), range(p), values, **look)
        ax.set(aspect="equal", ylim=(p - 0.5, -0.5))
    else:
        cells = ax.imshow(values, **look)
    key: dict[str, Any] = {"location": "top" if crowded else "right", "shrink": 0.7}
    ax.figure.colorbar(cells, ax=ax, label="correlation", ticks=[-1, 0, 1], **key)
    named = range(0, p, -(-p // _MOST_NAMES))
    slant: dict[str, Any] = {"rotation": 40 if p <= _MOST_PRINTED else 90}
    ax.set_xticks(named, names[:: named.step], ha="right", rotation_mode="anchor", **slant)
    ax.set_yticks(named, names[:: named.step])
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    if p <= _MOST_PRINTED:
        for (i, j), r in np.ndenumerate(values):
            entry = f"{r:z.2f}".replace("-", "−")
            color = INK if -0.55 < r < 0.7 else "white"  # purple darkens sooner than orange
            ax.add_artist(_Entry(j, i, entry, ha="center", va="center", color=color))
    return with_fonts(ax)


class _Entry(Text):
    """A number in a cell. Long names can leave the cells too narrow, and then none is drawn."""

    def draw(self, renderer: Any) -> None:
        font = self.get_fontproperties()
        widest, _, _ = renderer.get_text_width_height_descent("−0.00", font, ismath=False)
        left, right = self.get_transform().transform([(0, 0), (1, 0)])[:, 0]
        if widest < abs(right - left):
            super().draw(renderer)
