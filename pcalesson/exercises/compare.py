"""Ways to decide that two results are the same answer.

Each takes ``(got, expected)``. It returns a bool, or raises :class:`Unreadable` when ``got`` is not
even the right kind of thing. Shapes must agree exactly, so nothing passes by broadcasting. A NaN
equals only a NaN: no reference solution returns one, but some known mistakes do.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .lazy import sp

type Compare = Callable[[Any, Any], bool]

TOLERANCE = 1e-6


class Unreadable(Exception):
    """The answer has the wrong type or shape. The message says which."""


def numbers(value: Any, shape: tuple[int | None, ...] | None = None) -> NDArray[np.float64]:
    """Read a number, list, tuple, array, Series, DataFrame or SymPy matrix as an array of floats.

    None in ``shape`` allows any length. One row or one column may stand for a vector.

    >>> numbers([[1], [2]], shape=(2,))
    array([1., 2.])
    """
    try:
        if isinstance(value, tuple | list) and {np.shape(each) for each in value} == {(), (1,)}:
            value = [np.ravel(each)[0] for each in value]  # `predict` puts one number in an array
        array = np.asarray(np.ma.filled(value, np.nan) if np.ma.is_masked(value) else value)
        if value is None or array.dtype.kind in "SU":
            raise TypeError
        array = array.astype(complex)
    except TypeError, ValueError:
        raise Unreadable(f"I need numbers, and cannot read this {type(value).__name__}.") from None
    # `np.linalg.eig` may give real results a complex type.
    if np.abs(array.imag).max(initial=0) > 1e-12 * np.abs(array).max(initial=0):
        raise Unreadable("I need real numbers, and these are complex.")
    real = array.real
    if shape is None:
        return real
    if len(shape) < 2 and real.squeeze().ndim <= len(shape):
        real = real.reshape([-1] * len(shape))
    if real.ndim != len(shape) or any(
        wanted not in (None, found) for wanted, found in zip(shape, real.shape, strict=True)
    ):
        raise Unreadable(f"I need {_describe(shape)}, and this is {_describe(array.shape)}.")
    return real


def finite(value: Any, shape: tuple[int | None, ...]) -> NDArray[np.float64]:
    """Like :func:`numbers`, but refuse NaN and infinity, which slip through inequalities."""
    array = numbers(value, shape)
    if not np.isfinite(array).all():
        raise Unreadable("It holds a NaN or an infinity. Look for a division by zero.")
    return array


def within(tolerance: float) -> Compare:
    """Allow each entry to be off by a fixed amount."""
    return lambda got, expected: _near(*_pair(got, expected), tolerance)


def relative(tolerance: float) -> Compare:
    """Allow each entry to be off by a fraction of its size."""
    return lambda got, expected: _near(*_pair(got, expected), tolerance * np.abs(expected))


def close(got: Any, expected: Any) -> bool:
    """Allow for rounding error, relative to the largest entry.

    >>> close([1, 2], np.array([1.0, 2.0 + 1e-12])), close([1, 2], [1, 2.01])
    (True, False)
    """
    got, expected = _pair(got, expected)
    largest = np.abs(expected[np.isfinite(expected)]).max(initial=0)
    return _near(got, expected, TOLERANCE * max(largest, 1e-3))


def up_to_sign(got: Any, expected: Any) -> bool:
    """Allow a vector, or each column of a matrix, to point the opposite way."""
    return close(_aligned(*_pair(got, expected)), expected)


def typed(got: Any, expected: Any) -> bool:
    """Allow numbers that were read off the screen: they may be 1 off in the third digit.

    >>> typed(0.679, 0.67937), typed(0.7, 0.67937), typed(106, 106.31)
    (True, False, True)
    """
    got, expected = _pair(got, expected)
    third_digit = 10 ** (np.floor(np.log10(np.maximum(np.abs(expected), 1e-6))) - 2)
    return _near(got, expected, third_digit)


def typed_direction(got: Any, expected: Any) -> bool:
    """Allow a unit vector to be rounded to three decimals, and to point the opposite way."""
    return within(1e-3)(_aligned(*_pair(got, expected)), expected)


def same_axis(tolerance: float) -> Compare:
    """Compare angles in degrees, where 180° more or less gives the same axis."""

    def compare(got: Any, expected: Any) -> bool:
        got, expected = _pair(got, expected)
        return bool(np.all(np.abs((got - expected + 90) % 180 - 90) <= tolerance))

    return compare


def truth(got: Any, expected: Any) -> bool:
    """Compare two answers to a question of yes or no."""
    if not isinstance(got, bool | np.bool_):
        raise Unreadable(f"I need one True or False, and this is of type {type(got).__name__}.")
    return bool(got) == bool(expected)


def parts(value: Any, count: int) -> list[Any]:
    """Read a result that has several parts, such as the variances and the directions."""
    if not isinstance(value, tuple | list) or len(value) != count:
        raise Unreadable(f"I need {count} results, separated by commas.")
    return list(value)


def part_by_part(*compares: Compare) -> Compare:
    """Compare each part of a result in its own way."""

    def compare_all(got: Any, expected: Any) -> bool:
        trios = zip(compares, parts(got, len(compares)), expected, strict=True)
        # Every part is read, so that an unreadable one is reported even after a wrong one.
        return False not in [bool(compare(ours, theirs)) for compare, ours, theirs in trios]

    return compare_all


def formula(got: Any, expected: Any) -> bool:
    """Compare SymPy expressions, or lists or matrices of them, by their values.

    Symbols are matched by name, whatever their assumptions. The two are evaluated at several
    points between 0 and 1, which is quick, and does not rely on `simplify` to find an identity.
    A symbol that ``expected`` allows to be negative is negated at every other point.
    """
    ours, theirs = _expressions(expected), _expressions(got)
    if len(theirs) != len(ours):
        raise Unreadable(f"I need {len(ours)} expression(s), and this has {len(theirs)}.")
    symbols = {symbol for each in ours + theirs for symbol in each.free_symbols}
    names = sorted({symbol.name for symbol in symbols})
    signed = {
        symbol.name for each in ours for symbol in each.free_symbols if not symbol.is_positive
    }
    points = np.random.RandomState(0).uniform(0.05, 0.95, (6, len(names)))
    points[::2] *= [-1 if name in signed else 1 for name in names]
    for point in points:
        at = {symbol: sp.Float(point[names.index(symbol.name)], 30) for symbol in symbols}
        values = [[each.xreplace(at).evalf() for each in side] for side in (theirs, ours)]
        if not all(each.is_real for each in values[0]) or not close(*values):
            return False
    return True


def _expressions(value: Any) -> list[Any]:
    many = isinstance(value, list | tuple | np.ndarray | sp.MatrixBase | sp.NDimArray | sp.Tuple)
    try:
        found = [sp.sympify(each, strict=True) for each in sp.flatten(value if many else [value])]
    except sp.SympifyError:
        found = [None]
    if not all(isinstance(each, sp.Expr) for each in found):
        raise Unreadable(f"I need a SymPy expression, and cannot read this {type(value).__name__}.")
    return [each.doit().removeO() for each in found]


def _pair(got: Any, expected: Any) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    expected = numbers(expected)
    return numbers(got, expected.shape), expected


def _near(got: NDArray[np.float64], expected: NDArray[np.float64], tolerance: Any) -> bool:
    both_undefined = ~np.isfinite(got) & ~np.isfinite(expected)
    return bool(np.all(both_undefined | (np.abs(got - expected) <= tolerance)))


def _aligned(got: NDArray[np.float64], expected: NDArray[np.float64]) -> NDArray[np.float64]:
    return got * np.where((got * expected).sum(axis=0) < 0, -1, 1)


def _describe(shape: tuple[int | None, ...]) -> str:
    lengths = ["n" if length is None else str(length) for length in shape]
    if not lengths:
        return "one number"
    if len(lengths) == 1:
        return f"a vector of length {lengths[0]}"
    return f"an array of shape {' × '.join(lengths)}"
