"""Captioned figures, and sliders that work without a running kernel.

A slider is drawn once for each of its values, in advance. Moving it only changes which drawing
is shown, so it works as well on a static page as in JupyterLab.
"""

import re
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterable, Sequence
from io import BytesIO
from typing import Any

import matplotlib.pyplot as plt
from matplotlib.figure import Figure
from PIL import Image

from pcalesson.plots.illustration import Frame, Illustration, building_book

MOST_FRAMES = 200
_DPI = 220  # for the parts that are stored as pixels: sharp on a dense screen


def captioned(caption: str, *, alt: str) -> Illustration:
    """Give the current figure a caption and alt text. Make this the last line of its cell.

    Parameters
    ----------
    caption : str
        What to see in the figure, in plain text.
    alt : str
        What is in the figure, for readers who cannot see it.

    Examples
    --------
    >>> _ = plt.plot([0, 1], [0, 1])
    >>> captioned("The line rises.", alt="A straight line from (0, 0) to (1, 1).")
    <Figure: The line rises.>
    """
    if not plt.get_fignums():
        raise ValueError("There is no figure to caption. Draw it first, in the same cell.")
    figure = plt.gcf()
    plt.close(figure)
    _hold_still([figure], figure)
    return _illustrate([figure], [""], 0, caption, alt, label="")


def slider(
    draw: Callable[[Any], str],
    values: Iterable[Any],
    *,
    label: str,
    caption: str,
    alt: str,
    start: Any = None,
) -> Illustration:
    """Turn a drawing function into a figure with a slider. Make this the last line of its cell.

    The axes stay still: every frame gets the same layout, and limits wide enough for all frames.

    Parameters
    ----------
    draw : function
        Takes one value, draws a new matplotlib figure, and returns the line of live numbers to
        show under it.
    values : iterable
        The slider's stops, from left to right: at least 2 and at most 200.
    label : str
        What the slider controls.
    caption, alt : str
        As for :func:`captioned`.
    start : optional
        The stop to show first, which is also the still for print and for readers without
        JavaScript. By default the middle one.

    Examples
    --------
    >>> def draw(slope):
    ...     plt.subplots()[1].plot([0, 1], [0, slope])
    ...     return f"slope {slope}"
    >>> slider(draw, [1, 2, 3], label="Slope", caption="Tilt the line.", alt="A rising line.")
    <Figure with a slider: Tilt the line.>
    slope 2
    """
    stops = list(values)
    if not 2 <= len(stops) <= MOST_FRAMES:
        raise ValueError(f"A slider needs from 2 to {MOST_FRAMES} values, not {len(stops)}.")
    still = len(stops) // 2 if start is None else _position(start, stops)
    figures, readouts = zip(*(_draw_one(draw, stop) for stop in stops), strict=True)
    _hold_still(figures, figures[still])
    return _illustrate(figures, readouts, still, caption, alt, label)


def _position(start: Any, stops: list[Any]) -> int:
    for position, stop in enumerate(stops):
        if stop == start or (isinstance(stop, float) and abs(stop - start) < 1e-9):
            return position
    raise ValueError(f"start={start!r} is not one of the slider's values.")


def _draw_one(draw: Callable[[Any], str], value: Any) -> tuple[Figure, str]:
    before = set(plt.get_fignums())
    try:
        readout = draw(value)
    finally:
        made = [plt.figure(number) for number in set(plt.get_fignums()) - before]
        for figure in made:
            plt.close(figure)
    if len(made) != 1:
        raise ValueError(f"draw must start exactly one new figure, but it started {len(made)}.")
    if not isinstance(readout, str):
        raise TypeError("draw must return the text to show under the figure, such as f'x = {x}'.")
    return made[0], readout


def _hold_still(figures: Sequence[Figure], still: Figure) -> None:
    """Give every frame the same limits, and the layout of the still."""
    if any(len(figure.axes) != len(still.axes) for figure in figures):
        raise ValueError("draw must make the same panels for every value.")
    for panel in zip(*(figure.axes for figure in figures), strict=True):
        for axis in "xyz" if panel[0].name == "3d" else "xy":
            limits = [getattr(ax, f"get_{axis}lim")() for ax in panel]
            low, high = min(map(min, limits)), max(map(max, limits))
            widest = (low, high) if limits[0][0] < limits[0][1] else (high, low)
            for ax in panel:
                ax.set(**{f"{axis}lim": widest})
    for _ in range(2):  # with equal scales, the layout needs a second pass to settle
        still.draw_without_rendering()
    for figure in figures:
        figure.set_layout_engine(None if figure.get_layout_engine() is None else "none")
        for ax, model in zip(figure.axes, still.axes, strict=True):
            ax.set_position(model.get_position(original=True))


def _illustrate(
    figures: Sequence[Figure],
    readouts: Sequence[str],
    still: int,
    caption: str,
    alt: str,
    label: str,
) -> Illustration:
    frames = tuple(map(Frame, map(_svg, figures), readouts, strict=True))
    width, height = map(float, figures[still].get_size_inches())
    pdf = b64encode(_saved(figures[still], "pdf")).decode() if building_book() else ""
    return Illustration(frames, still, caption, alt, label, width, height, pdf)


def _saved(figure: Figure, kind: str) -> bytes:
    """Save a figure at its exact size, and with no date, so that equal drawings are equal files."""
    file = BytesIO()
    undated: dict[str, Any] = {"Creator": None, "Date" if kind == "svg" else "CreationDate": None}
    with plt.rc_context({"svg.hashsalt": "pca", "svg.fonttype": "path", "savefig.bbox": None}):
        figure.savefig(file, format=kind, dpi=_DPI, facecolor="white", metadata=undated)
    return file.getvalue()


def _svg(figure: Figure) -> str:
    """Return a figure as SVG, without the bytes that no reader could see."""
    svg = _saved(figure, "svg").decode()
    svg = re.sub(r' (?:d|x|y)="[^"]*"', lambda m: re.sub(r"(\.\d\d)\d+", r"\1", m[0]), svg)
    svg = re.sub(r"data:image/png;base64,([^\"]{20000,})", _as_webp, svg)
    return re.sub(r"\s*\n\s*", " ", svg)


def _as_webp(match: re.Match[str]) -> str:
    """Store a large embedded image as WebP: a photograph as PNG is ten times the size."""
    file = BytesIO()
    Image.open(BytesIO(b64decode(match[1]))).save(file, "webp", quality=85)
    return f"data:image/webp;base64,{b64encode(file.getvalue()).decode()}"
