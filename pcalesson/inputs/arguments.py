"""Checks of the plain arguments that several functions take."""

from typing import Any

import numpy as np


def is_whole(value: Any) -> bool:
    """Say whether a value is an integer. True and False do not count."""
    return isinstance(value, int | np.integer) and not isinstance(value, bool)


def whole_number(
    value: Any, name: str, least: int, most: int | None = None, advice: str = ""
) -> int:
    """Return a whole number from ``least`` to ``most``, or refuse it by name.

    >>> whole_number(0, "resamples", 1)
    Traceback (most recent call last):
    ValueError: resamples must be a whole number of at least 1, but got 0.
    """
    if is_whole(value) and least <= value and (most is None or value <= most):
        return int(value)
    allowed = f"of at least {least}" if most is None else f"from {least} to {most:,}"
    raise ValueError(f"{name} must be a whole number {allowed}, but got {value!r}.{advice}")


def divisor(n: int, ddof: Any) -> int:
    """Return n − ddof, the divisor of a variance."""
    advice = " Use 1 to divide by n - 1, or 0 to divide by n."
    return n - whole_number(ddof, "ddof", 0, n - 1, advice)


def proportion(value: Any, name: str) -> float:
    """Return a number strictly between 0 and 1, or refuse it by name."""
    if isinstance(value, float | np.floating) and 0 < value < 1:
        return float(value)
    raise ValueError(f"{name} must be a number strictly between 0 and 1, but got {value!r}.")


def true_or_false(value: Any, name: str) -> bool:
    """Return a bool, or refuse it by name."""
    if isinstance(value, bool | np.bool_):
        return bool(value)
    raise TypeError(f"{name} must be True or False, but got {value!r}.")


def one_of(value: Any, name: str, choices: tuple[str, ...]) -> str:
    """Return one of a few words, or refuse it by name.

    >>> one_of("PCA", "method", ("pca", "zca"))
    Traceback (most recent call last):
    ValueError: method must be "pca" or "zca", but got 'PCA'.
    """
    if isinstance(value, str) and value in choices:
        return value
    allowed = " or ".join(f'"{choice}"' for choice in choices)
    raise ValueError(f"{name} must be {allowed}, but got {value!r}.")


def generator(seed: Any) -> np.random.Generator:
    """Return a seed's random numbers. There is no unseeded run, so every result can be repeated."""
    return np.random.default_rng(whole_number(seed, "seed", 0))
